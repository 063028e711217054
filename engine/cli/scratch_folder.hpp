// Where the output of another program is kept, and how it is read back.
#pragma once

#include "base/non_copyable.hpp"

#include <string>

namespace perfring::cli {

/// A new, private folder among the temporary files. The destructor removes it and its contents.
class ScratchFolder : detail::NonCopyable {
public:
    ScratchFolder();
    ~ScratchFolder();

    [[nodiscard]] const std::string& path() const noexcept { return path_; }
    [[nodiscard]] std::string file(const char* name) const { return path_ + "/" + name; }

private:
    std::string path_;
};

/// The end of a file, as printable lines.
std::string tail_of(const std::string& path);

} // namespace perfring::cli
