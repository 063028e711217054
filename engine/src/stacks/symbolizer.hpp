#pragma once

#include <perfring/stack.hpp>

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

namespace perfring::detail::stacks {

/// A function, and a line in it. Its node has no time or depth yet.
struct Location {
    StackNode node{};
    std::uint64_t function_offset = 0; ///< tells functions apart when they have no names
    bool is_bundled = false;           ///< in a well-known library that is compiled into the game
};
/// What is at one address: a function, and then those that were inlined into it.
using Locations = std::shared_ptr<const std::vector<Location>>;

/// Finds the function names and source lines of one module (the program or a library). It works
/// from offsets in the module, which are the same in every run, so it can be made from a file.
class Symbolizer {
public:
    virtual ~Symbolizer() = default;
    /// There is at least one location, though it may have no name.
    [[nodiscard]] Locations locations_at(std::uint64_t offset);
    /// The name of the function that a pointer in the module is meant for, or empty. The pointer is
    /// one that the loader fills in, or an OpenGL loader's.
    [[nodiscard]] std::string_view function_behind(std::uint64_t pointer_offset);

protected:
    /// These two tidy a name as the debug information has it, which may be null, and see from it
    /// whether the code is a library's.
    static void set_function(StackNode& node, const char* symbol);
    static void set_source(StackNode& node, const char* file, std::uint64_t line);

private:
    /// Each system implements these two. Their results are cached.
    [[nodiscard]] virtual std::vector<Location> look_up(std::uint64_t offset) = 0;
    [[nodiscard]] virtual std::string_view look_up_pointer(std::uint64_t pointer_offset) = 0;

    std::unordered_map<std::uint64_t, Locations> locations_;
    std::unordered_map<std::uint64_t, std::string_view> pointers_;
};

} // namespace perfring::detail::stacks
