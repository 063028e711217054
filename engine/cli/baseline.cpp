#include "baseline.hpp"

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "report/files.hpp"
#include "report/headline.hpp"
#include "scratch_folder.hpp"
#include "system.hpp"

#include <cstring>
#include <ctime>
#include <filesystem>

namespace perfring::cli {
namespace {

using namespace detail;
namespace fs = std::filesystem;

/// A hidden file whose bytes are safely on the disk, ready to be linked or renamed into place.
/// The destructor removes it.
class TemporaryFile : detail::NonCopyable {
public:
    TemporaryFile(const fs::path& folder, std::string_view bytes)
        : path(folder / (".perfring-" + std::to_string(process_id()) + ".tmp")) {
        remove();
        os::OwnedFile file(utf8_of(path).c_str(), os::OwnedFile::Mode::create);
        if (!file || !file.write(bytes) || !file.sync() || !file.close()) {
            const int error = errno;
            remove();
            throw std::runtime_error(
                cannot_write("in " + utf8_of(folder), std::strerror(error)).error);
        }
    }
    ~TemporaryFile() { remove(); }

    fs::path path;

private:
    void remove() const noexcept {
        std::error_code absent;
        fs::remove(path, absent);
    }
};

std::string commit_in(const fs::path& folder) {
    const ScratchFolder scratch;
    const std::string output = scratch.file("commit");
    const int status = run_program({"git", "-C", utf8_of(folder), "describe", "--always",
                                    "--abbrev=40", "--dirty", "--exclude=*"},
                                   output, "");
    const std::string text = status == 0 ? tail_of(output) : "";
    return text.substr(0, text.find('\n'));
}

} // namespace

std::string add_baseline(const CheckRequest& request, const RunDetails& run, std::uint64_t frames,
                         std::string_view results) {
    const fs::path folder = request.baselines.empty()
                                ? path_of(request.budgets).parent_path() / "baselines"
                                : path_of(request.baselines);
    fs::create_directories(folder);
    const std::uint64_t now_s = to_unsigned(std::time(nullptr));
    std::string text = std::string(results) + '\n';
    for (const auto& [key, value] : std::initializer_list<std::pair<std::string_view, std::string>>{
             {"time", utc_text(now_s) + " UTC"},
             {"machine", request.machine},
             {"cpu", run.cpu},
             {"cores", run.cores != 0 ? std::to_string(run.cores) : ""},
             {"gpu", run.gpu},
             {"os", run.os},
             {"compiler", run.compiler},
             {"build type", run.build_type},
             {"flags", run.flags},
             {"build", run.build},
             {"workload", request.workload.empty() ? run.workload : request.workload},
             {"warm-up", std::to_string(request.warmup)},
             {"frames sampled", std::to_string(frames)},
             {"command", request.command},
             {"commit", commit_in(folder)}}) {
        text.append(key).append(": ").append(value.empty() ? "unknown"
                                                           : Line(Printable{value}).view()) += '\n';
    }
    const TemporaryFile temporary(folder, text);
    for (unsigned copy = 1;; ++copy) {
        const std::string suffix = copy > 1 ? "-" + std::to_string(copy) : "";
        const fs::path path = folder / (utc_text(now_s, TimeStyle::file_name) + suffix + ".txt");
        // A link, unlike a rename, never replaces a file. A file system without links gets a copy.
        std::error_code error;
        fs::create_hard_link(temporary.path, path, error);
        if (error != std::errc::file_exists &&
            (!error || fs::copy_file(temporary.path, path, fs::copy_options::skip_existing))) {
            return utf8_of(path);
        }
    }
}

void replace_atomically(const std::string& path, std::string_view bytes) {
    const fs::path real = fs::canonical(path_of(path));
    const TemporaryFile temporary(real.parent_path(), bytes);
    fs::permissions(temporary.path, fs::status(real).permissions());
    fs::rename(temporary.path, real);
}

} // namespace perfring::cli
