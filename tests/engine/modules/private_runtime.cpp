// A module with a C++ library of its own, whose new and delete know nothing of perfring.
#include <string>

namespace {

struct alignas(256) Aligned {
    char letter = 'a';
};

} // namespace

extern "C" void* make_text() {
    return new std::string(1000, 'm');
}

extern "C" bool take_text(void* given) {
    auto* const text = static_cast<std::string*>(given);
    const bool is_whole = *text == std::string(1000, 'g');
    // This frees the game's block, and takes one of its own.
    text->append(5000, 'm');
    delete text;
    return is_whole;
}

extern "C" void* swap_aligned(void* given) {
    delete static_cast<Aligned*>(given);
    return new Aligned;
}
