#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace perfring::detail {

/// Finds where each event of a Chrome trace starts and ends, and no more. They are parsed one at a
/// time, so that damage to one does not cost those before it.
class EventList {
public:
    /// Throws Refusal if the text has no list of events.
    explicit EventList(std::string_view text);

    /// None at the end of the list or of the text. Throws Damage for what is not an object.
    [[nodiscard]] std::optional<std::string_view> next();
    /// Whether the text ended before the list did, as when its writer was killed.
    [[nodiscard]] bool is_torn() const noexcept { return torn_; }
    /// Where the last event starts, from 1. It counts them afresh.
    [[nodiscard]] std::uint64_t line_number() const noexcept;

private:
    void skip(std::string_view letters) noexcept;
    /// Moves past one string, object, array or word. False if the text ends first.
    [[nodiscard]] bool skip_value() noexcept;

    std::string_view text_;
    std::size_t at_ = 0;
    std::size_t event_at_ = 0;
    bool torn_ = false;
};

} // namespace perfring::detail
