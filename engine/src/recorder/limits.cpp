#include "recorder/limits.hpp"

#include "base/arithmetic.hpp"
#include "recorder/recorder.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace perfring::detail {
namespace {

constexpr std::uint64_t KIB = 1024;
constexpr std::uint64_t GIB = KIB * KIB * KIB;
constexpr std::uint32_t MAX_HANG_MS = 3'600'000;

/// The memory that a Recorder takes, apart from that for spans.
std::size_t fixed_bytes(const Config& config) noexcept {
    constexpr std::size_t TABLE_BYTES_PER_PATH = 256; // its name, sums, summary and hitch group
    return sizeof(Recorder) + MAX_LANES * sizeof(LaneReader) + MAX_TAGS * sizeof(GrowthWatch) +
           RiseWatch::heap_bytes() + std::max(config.frames, RECENT_FRAMES) * sizeof(StoredFrame) +
           HitchLog::SLOTS * sizeof(KeptHitch) +
           config.max_paths *
               (Typicals::BYTES_PER_PATH + TABLE_BYTES_PER_PATH + sizeof(HitchGroups::Tally));
}

bool can_allocate(const Config& config) noexcept {
    const DetailShares shares = detail_shares(config);
    // volatile: the compiler would assume that an unused allocation succeeds
    void* volatile const block = std::malloc(
        fixed_bytes(config) + (shares.ring_words + shares.hitch_words) * sizeof(std::uint64_t));
    const bool allocated = block != nullptr;
    std::free(block);
    return allocated;
}

void apply_environment(Config& config, Diagnostics& diagnostics) {
    const auto choose = [&]<class Setting>(Setting& setting, const char* name,
                                           std::string_view zero, std::string_view one) {
        const std::string text = os::environment(name);
        if (text == zero || text == one) {
            setting = static_cast<Setting>(text == one);
        } else if (!text.empty()) {
            diagnostics.say("bad-environment", name, " is \"", Printable{text},
                            "\" and was ignored; set it to ", zero, " or ", one);
        }
    };
    choose(config.debug_tools, "PERFRING", "0", "1");
    // perfring::report reads this one for itself, and a wrong value is named here with the rest.
    bool saves_on_hitch = false;
    choose(saves_on_hitch, "PERFRING_SAVE_ON_HITCH", "0", "1");
    choose(config.stacks, "PERFRING_STACKS", "0", "1");
    choose(config.process_names, "PERFRING_PROCESS_NAMES", "0", "1");
    choose(config.trace_detail, "PERFRING_TRACE_DETAIL", "hitches", "full");
    if (const std::string path = os::environment("PERFRING_TRACE"); !path.empty()) {
        config.trace_path = path;
    }
    if (const std::string text = os::environment("PERFRING_HANG_MS"); !text.empty()) {
        std::uint32_t hang_ms = UINT32_MAX;
        const char* const end = text.data() + text.size();
        if (std::from_chars(text.data(), end, hang_ms).ptr == end && hang_ms <= MAX_HANG_MS) {
            config.hang_ms = hang_ms;
        } else {
            diagnostics.say("bad-environment", "PERFRING_HANG_MS is \"", Printable{text},
                            "\" and was ignored; set it to a whole number up to ", MAX_HANG_MS);
        }
    }
}

} // namespace

Config checked(Config config, Diagnostics& diagnostics) {
    const Config defaults;
    Line wrong;
    const auto check = [&](auto Config::* field, bool valid, std::string_view rule) {
        if (!valid) {
            config.*field = defaults.*field;
            wrong << "Config::" << rule << "; ";
        }
    };
    const auto check_range = [&](std::size_t Config::* field, std::string_view name,
                                 std::uint64_t low, std::uint64_t high) {
        check(field, config.*field >= low && config.*field <= high,
              Line(name, " must be from ", Grouped{low}, " to ", Grouped{high}));
    };
    check(&Config::budget_ms, is_valid_budget(config.budget_ms),
          "budget_ms must be from 0 to 60,000");
    check(&Config::hitch_factor, config.hitch_factor >= 1 && config.hitch_factor <= 1000,
          "hitch_factor must be from 1 to 1,000");
    check(&Config::hang_ms, config.hang_ms >= 0 && config.hang_ms <= MAX_HANG_MS,
          "hang_ms must be from 0 to 3,600,000");
    check_range(&Config::frames, "frames", 0, 100'000);
    check_range(&Config::max_spans, "max_spans", 0, KIB * KIB);
    check_range(&Config::memory_bytes, "memory_bytes", 0, 16 * GIB);
    check_range(&Config::thread_buffer_bytes, "thread_buffer_bytes", 16 * KIB, GIB);
    check_range(&Config::max_paths, "max_paths", 16, 60'000);
    check(&Config::trace_detail, config.trace_detail <= TraceDetail::full,
          "trace_detail must be hitches or full");
    const MemoryScopes& memory = config.memory;
    check(&Config::memory,
          memory.read != nullptr || (memory.tag == nullptr && memory.enter == nullptr),
          "memory needs a read function");
    if (!wrong.view().empty()) {
        diagnostics.say("bad-config", wrong.view(), "the default is used instead");
    }

    const PerfClock& clock = config.clock;
    const bool given = clock.reader() != nullptr || clock.ticks_per_second() != 0;
    if (given && (clock.reader() == nullptr || clock.ticks_per_second() == 0 ||
                  clock.ticks_per_second() > 10'000'000 * NS_PER_SECOND)) {
        config.clock = {};
        diagnostics.say("bad-clock", "Config::clock needs a function, and from 1 to 10^16 ticks a "
                                     "second; the default clock is used instead");
    }
    if (!can_allocate(config)) {
        for (const auto field :
             {&Config::frames, &Config::max_spans, &Config::memory_bytes, &Config::max_paths}) {
            config.*field = std::min(config.*field, defaults.*field);
        }
        diagnostics.say("no-memory", "there is not enough memory for the limits in Config; the "
                                     "defaults are used instead");
    }
    config.max_paths += PathTable::SPARE_PATHS;
    apply_environment(config, diagnostics);
    return config;
}

DetailShares detail_shares(const Config& config) noexcept {
    const std::size_t words =
        excess(config.memory_bytes, fixed_bytes(config)) / sizeof(std::uint64_t);
    const std::size_t least = 2 * detail_words(config.max_spans, config.max_paths);
    return {std::max(words / 5 * 3, least), std::max(words / 5 * 2, least)};
}

} // namespace perfring::detail
