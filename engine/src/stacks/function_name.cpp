#include "stacks/names.hpp"

#include <algorithm>
#include <array>

namespace perfring::detail::stacks {
namespace {

constexpr std::string_view OPERATOR = "operator";

bool take_prefix(std::string_view& text, std::string_view prefix) noexcept {
    const bool there = text.starts_with(prefix);
    text.remove_prefix(there ? prefix.size() : 0);
    return there;
}

/// The length of the operator's name that starts the text, or 0. It may have unpaired brackets.
std::size_t operator_length(std::string_view text) noexcept {
    if (!take_prefix(text, OPERATOR)) {
        return 0;
    }
    if (text.starts_with("()") || text.starts_with("[]")) {
        return OPERATOR.size() + 2;
    }
    const std::size_t length =
        text.starts_with(' ') ? text.find_first_of("(<") : text.find_first_not_of("+-*/%^&|~!=<>,");
    return OPERATOR.size() + std::min(length, text.size());
}

/// Removes the opening bracket at the front, and everything up to its closing bracket.
void skip_brackets(std::string_view& text) noexcept {
    std::size_t round = 0;
    std::size_t other = 0;
    do {
        const char letter = text[0];
        round += letter == '(' ? 1U : 0U;
        round -= letter == ')' && round != 0 ? 1U : 0U;
        // Within parentheses, < and > may be comparisons.
        if (round == 0) {
            other += letter == '<' || letter == '[' || letter == '{' ? 1U : 0U;
            other -= (letter == '>' || letter == ']' || letter == '}') && other != 0 ? 1U : 0U;
        }
        text.remove_prefix(std::max<std::size_t>(operator_length(text), 1));
    } while (!text.empty() && round + other != 0);
}

} // namespace

std::string short_function_name(std::string_view name) {
    for (const std::string_view suffix :
         {" [clone ", ".cold", ".part.", ".isra.", ".constprop.", ".lto_priv.", ".llvm."}) {
        name = name.substr(0, name.find(suffix));
    }
    take_prefix(name, "__libc_");
    std::string text;
    while (!name.empty()) {
        if (take_prefix(name, "(anonymous namespace)::") ||
            take_prefix(name, "`anonymous namespace'::") || take_prefix(name, "__cxx11::") ||
            take_prefix(name, "_V2::") || take_prefix(name, "__1::") ||
            take_prefix(name, " const") || take_prefix(name, " volatile") ||
            take_prefix(name, " &&") || take_prefix(name, " &") ||
            (text.ends_with("lambda") && take_prefix(name, "::operator()"))) {
            continue;
        }
        if (const std::size_t length = operator_length(name); length != 0) {
            text += name.substr(0, length);
            name.remove_prefix(length);
        } else if (std::string_view("<([{").find(name[0]) != std::string_view::npos) {
            // Microsoft's compiler writes "<lambda_1>", which may also be a template's argument.
            const bool starts_name = text.empty() || text.ends_with("::");
            text += name.starts_with("{lambda") || (starts_name && name.starts_with("<lambda"))
                        ? "lambda"
                        : "";
            skip_brackets(name);
        } else if (take_prefix(name, "`") || take_prefix(name, "'")) {
            // It also quotes the function and the numbered block that a lambda is in.
            const std::size_t digits = name.find_first_not_of("0123456789");
            name.remove_prefix(
                digits != 0 && digits == name.find("'::") && digits < name.size() ? digits + 3 : 0);
        } else if (take_prefix(name, " ")) {
            // What came before was a return type, unless this only separates "operator<" from "<".
            text.resize(name.starts_with('<') ? text.size() : 0);
        } else {
            text += name[0];
            name.remove_prefix(1);
        }
    }
    return text;
}

std::string gl_function_of_variable(std::string_view variable) {
    static constexpr std::array<std::string_view, 5> PREFIXES = {"glad_gl", "__glew", "epoxy_gl",
                                                                 "qgl", "gl"};
    variable = variable.substr(0, variable.find('@')); // without its version
    for (const std::string_view prefix : PREFIXES) {
        if (variable.starts_with(prefix) && variable.size() > prefix.size() &&
            variable[prefix.size()] >= 'A' && variable[prefix.size()] <= 'Z') {
            return std::string("gl").append(variable.substr(prefix.size()));
        }
    }
    return {};
}

} // namespace perfring::detail::stacks
