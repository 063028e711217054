// JSON that people edit, read so that a slip is an error and not a default.
#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

namespace perfring::detail {

struct BadJson : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Is given each number that has a key: that, its depth, and its own letters in the text.
using NumberSink = std::function<void(std::string_view key, int depth, std::string_view letters)>;

/// Throws BadJson with the line, also for a repeated key or nesting past 16.
nlohmann::json parse_strictly(std::string_view text, const NumberSink& sink = {});
/// Throws BadJson, without the file's name.
std::string read_whole(const std::string& path, std::size_t most_mb);

/// One object. Each function throws BadJson, which names `where` and the field.
class JsonObject {
public:
    JsonObject(const nlohmann::json& object, std::string where);

    void allow_only(std::initializer_list<std::string_view> keys) const;
    /// Refuses any but version 1.
    void check_version() const;
    [[nodiscard]] bool contains(const char* key) const { return object_.contains(key); }
    /// Neither missing nor null.
    [[nodiscard]] bool has(const char* key) const;
    [[nodiscard]] std::string text(const char* key) const;
    [[nodiscard]] double number(const char* key) const;
    [[nodiscard]] std::uint64_t whole(const char* key) const;
    [[nodiscard]] bool flag(const char* key) const;
    [[nodiscard]] JsonObject object(const char* key) const;
    /// Every item must be of the kind that `is` tests for.
    [[nodiscard]] const nlohmann::json&
    list(const char* key, bool (nlohmann::json::*is)() const noexcept, const char* items) const;
    [[noreturn]] void refuse(std::string_view key, std::string_view why) const;

private:
    const nlohmann::json& need(const char* key, bool (nlohmann::json::*is)() const noexcept,
                               std::string_view what) const;

    const nlohmann::json& object_;
    std::string where_;
};

} // namespace perfring::detail
