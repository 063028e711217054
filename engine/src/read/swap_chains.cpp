#include "read/swap_chains.hpp"

#include "read/cells.hpp"

#include <algorithm>
#include <ranges>

namespace perfring::detail {
namespace {

constexpr std::size_t MOST_CHAINS_LISTED = 20;

std::string list_of(std::span<SwapChain* const> chains) {
    std::string list;
    for (const SwapChain* const chain : std::views::take(chains, MOST_CHAINS_LISTED)) {
        list += Line(list.empty() ? "" : ", ", Printable{utf8_prefix(chain->application, 80)},
                     " (process ", Printable{utf8_prefix(chain->process_id, 20)}, ", ",
                     Count{chain->rows.size(), "frame", "frames"}, ')');
    }
    const std::uint64_t more = excess(chains.size(), MOST_CHAINS_LISTED);
    return more != 0 ? list + " and " + std::to_string(more) + " more" : list;
}

} // namespace

void SwapChain::allow_for_generated_frames() noexcept {
    for (std::size_t index = 0; generated_frames != 0 && index < rows.size(); ++index) {
        // A generated frame may have a present of its own, between two of the game's.
        if (between_starts_ms[index] > 0) {
            rows[index].frame_ms = between_starts_ms[index];
        }
        rows[index].shown_ms = NAN;
    }
}

bool is_generated(std::string_view frame_type) {
    // These are what PresentMon writes when nothing has told it the type.
    constexpr std::array<std::string_view, 5> UNKNOWN = {"", "na", "unknown", "notset",
                                                         "unspecified"};
    const std::string type = simplified(frame_type);
    return type != "application" && std::ranges::find(UNKNOWN, type) == UNKNOWN.end();
}

SwapChain& choose_swap_chain(SwapChains& chains, bool has_processes, const Reading& reading) {
    const std::string& wanted = reading.options.process;
    const auto merit = [&](const SwapChain* chain) {
        const std::string name = simplified(chain->application);
        const bool fits = wanted.empty()
                              ? name != "dwmexe"
                              : chain->process_id == wanted || chain->application == wanted ||
                                    (!name.empty() && (name == simplified(wanted) ||
                                                       name == simplified(wanted + ".exe")));
        return std::pair(fits, chain->rows.size());
    };
    std::vector<SwapChain*> ranked(chains.size());
    std::ranges::transform(chains, ranked.begin(), [](auto& entry) { return &entry.second; });
    std::ranges::stable_sort(ranked, std::greater{}, merit);
    if (!wanted.empty() && has_processes && !merit(ranked[0]).first) {
        throw Refusal("it has no process " + in_quotes(wanted) + ", only " + list_of(ranked));
    }
    if (ranked.size() > 1) {
        reading.warn("took ", list_of(std::span(ranked).first(1)), "; --process picks another of ",
                     list_of(std::span(ranked).subspan(1)));
    }
    return *ranked[0];
}

} // namespace perfring::detail
