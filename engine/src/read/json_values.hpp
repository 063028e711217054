// Parses JSON with simdjson, and reports bad syntax or a value of the wrong type as Damage.
#pragma once

#include "base/hints.hpp"
#include "read/readers.hpp"

#include <simdjson.h>

namespace perfring::detail {

static_assert(LineSource::PADDING >= simdjson::SIMDJSON_PADDING);

using Element = simdjson::dom::element;
using JsonArray = simdjson::dom::array;
using JsonObject = simdjson::dom::object;

/// A parser that refuses documents that are nested deeper than `max_nesting`.
inline simdjson::dom::parser json_parser(std::size_t max_nesting) {
    simdjson::dom::parser parser;
    if (parser.allocate(4096, max_nesting) != simdjson::SUCCESS) {
        throw std::bad_alloc();
    }
    return parser;
}

[[noreturn]] inline void refuse_json(simdjson::error_code error, std::size_t max_nesting) {
    throw Damage(error == simdjson::DEPTH_ERROR
                     ? "it is nested past the limit of " + std::to_string(max_nesting)
                     : std::string("it is not JSON: ") + simdjson::error_message(error));
}

[[noreturn, PERFRING_NOINLINE]] inline void refuse_value(Element element, std::string_view key) {
    throw Damage(in_quotes(key) + " cannot be " + in_quotes(simdjson::minify(element)));
}

/// `key` names the value in the error message.
template <class Value>
Value as(Element element, std::string_view key) {
    Value value{};
    bool valid = element.get(value) == simdjson::SUCCESS;
    if constexpr (std::is_same_v<Value, std::uint64_t>) {
        valid = valid && value <= MAX_NS;
    }
    if (!valid) {
        refuse_value(element, key);
    }
    return value;
}

/// Returns nothing if the key is missing or null.
inline std::optional<Element> value_at(JsonObject object, std::string_view key) {
    Element value;
    const bool present = object.at_key(key).get(value) == simdjson::SUCCESS && !value.is_null();
    return present ? std::optional(value) : std::nullopt;
}

/// Empty if the key is missing or null.
inline std::string_view text_at(JsonObject object, std::string_view key) {
    const std::optional<Element> value = value_at(object, key);
    return value ? as<std::string_view>(*value, key) : "";
}

} // namespace perfring::detail
