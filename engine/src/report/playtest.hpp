#pragma once

#include <perfring/capture.hpp>

#include "trace/json.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace perfring::detail {

/// The fields of one run's `report --json`, into an object that is open.
void write_run_fields(Json& json, const Capture& capture);

/// The stutters of many runs, by suspect. It keeps little of each, so there may be any number.
class Playtest {
public:
    void add(const std::string& name, const Capture& capture);

    [[nodiscard]] std::string text() const;
    /// The field "suspects", into an object that is open.
    void write_suspects(Json& json) const;

private:
    struct Suspect {
        std::string path{};
        std::string function{};
        std::string text{};
        std::uint64_t count = 0;
        std::uint64_t lost_ns = 0;
        std::uint64_t runs = 0;
        std::uint64_t worst_ns = 0;
        std::string worst_run{};
        std::uint64_t worst_frame = 0;
        std::string cause{}; ///< the commonest in the run that had the worst
    };

    [[nodiscard]] std::vector<Suspect> ranked() const;

    std::map<std::string, Suspect> suspects_;
    std::vector<std::string> findings_;
};

} // namespace perfring::detail
