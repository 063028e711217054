// Running other programs.
#pragma once

#include <string>
#include <vector>

namespace perfring::cli {

/// A folder of its own among the temporary files, which goes with it.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    [[nodiscard]] const std::string& path() const noexcept { return path_; }
    [[nodiscard]] std::string file(const char* name) const { return path_ + "/" + name; }

private:
    std::string path_;
};

/// Waits for it, and returns its exit status as a shell would. It has no input. Its two outputs go
/// to the named files, or nowhere for an empty name.
int run_program(std::vector<std::string> words, const std::string& output,
                const std::string& errors);
/// The end of a file, as printable lines.
std::string tail_of(const std::string& path);

} // namespace perfring::cli
