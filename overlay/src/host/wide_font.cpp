#include "host/wide_font.hpp"

#include "os/own_allocations.hpp"
#include "os/owned_file.hpp"
#include "report/fonts.hpp"

namespace perfring::detail {

std::optional<std::string> WideFontReader::take() {
    if (!bytes_) {
        bytes_ = std::make_shared<std::string>();
        // With no thread for it, the result is as if there were no font.
        static_cast<void>(reader_.start([bytes = bytes_](os::Worker::Control&) {
            const OwnAllocations own;
            *bytes = os::read_whole_file(find_wide_font()).value_or("");
        }));
    }
    return reader_.is_running() ? std::nullopt : std::optional(std::move(*bytes_));
}

} // namespace perfring::detail
