// Stands in for a graphics driver, by its file's name. It allocates in the ways that drivers do.
#include <array>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

/// It allocates inside dlopen and dlclose, and inside the start and the end of a thread.
struct Busy {
    Busy() = default;
    ~Busy() { text += std::string(500, 'y'); }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;

    std::string text = std::string(500, 'x');
};

const Busy while_loaded;

} // namespace

/// 1,000 bytes each. The second is for `delete[]`, and the others for `free`.
extern "C" void driver_allocate(std::array<void*, 4>& blocks) {
    std::array<char, 1000> text{};
    std::memset(text.data(), 'x', text.size() - 1);
    blocks = {std::malloc(1000), new char[1000], strdup(text.data()), std::calloc(10, 100)};
}
