#include "recorder/history.hpp"

#include "base/arithmetic.hpp"
#include "base/utc_text.hpp"
#include "os/system.hpp"

// CMake defines these three.
#ifndef PERFRING_COMPILER
#define PERFRING_COMPILER ""
#define PERFRING_BUILD_TYPE ""
#define PERFRING_FLAGS ""
#endif

namespace perfring::detail {

RunDetails describe_run(const Config& config) {
    const os::Machine machine = os::describe_machine();
    RunDetails details{.program = os::program_name(),
                       .build = config.build,
                       .workload = config.workload,
                       .cpu = machine.cpu,
                       .cores = machine.cores,
                       .os = machine.system,
                       .started_unix_s = unix_seconds_now(),
                       .budget_ns = from_ms(config.budget_ms),
                       .hitch_factor = config.hitch_factor,
                       .compiler = PERFRING_COMPILER,
                       .build_type = PERFRING_BUILD_TYPE,
                       .flags = PERFRING_FLAGS,
                       .build_id = os::program_build_id()};
    details.gpu.reserve(MAX_GPU_NAME_BYTES);
    return details;
}

} // namespace perfring::detail
