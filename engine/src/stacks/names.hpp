#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace perfring::detail::stacks {

/// What a person would call a function, from its demangled name: "game::Level::load", with no
/// return type, parameters, template arguments or compiler's suffix.
[[nodiscard]] std::string short_function_name(std::string_view name);
/// "glFinish" for an OpenGL loader's variable, such as glad_glFinish or __glewFinish. Else empty.
[[nodiscard]] std::string gl_function_of_variable(std::string_view variable);

/// Each pool has a limit of its own, so that a flood of files, threads, processes or a stripped
/// game's allocation sites cannot crowd out functions.
enum class StackNames : std::uint8_t { code, files, sites };

/// Any thread. Returns a copy that lasts as long as the program, or "(overflow)" past the limit.
[[nodiscard]] std::string_view keep_stack_name(std::string_view name,
                                               StackNames pool = StackNames::code);

} // namespace perfring::detail::stacks
