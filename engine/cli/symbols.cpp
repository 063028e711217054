#include "symbols.hpp"

#include "stacks/late_names.hpp"

#include <stdexcept>

namespace perfring::cli {

Symbols::Symbols(const std::vector<std::string>& folders) {
    if (!folders.empty()) {
#ifdef PERFRING_HAS_STACKS
        archive_ = detail::stacks::SymbolArchive::open(folders);
#else
        throw std::runtime_error("--symbols needs a perfring that was built for x86-64, on Windows "
                                 "or with libdw on Linux");
#endif
    }
}

void Symbols::name([[maybe_unused]] Capture& capture) const {
    if (archive_) {
#ifdef PERFRING_HAS_STACKS
        detail::stacks::add_late_names(capture, *archive_);
#endif
    }
}

std::vector<std::string> Symbols::misses() const {
    return archive_ ? archive_->misses() : std::vector<std::string>();
}

} // namespace perfring::cli
