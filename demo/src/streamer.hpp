#pragma once

#include "faults.hpp"
#include "jobs.hpp"
#include "stutter.hpp"
#include "terrain.hpp"

#include <array>

namespace demo {

inline constexpr std::size_t CHUNKS = 7;

struct Chunk {
    int index = 0;
    Mesh mesh{};
};

/// Keeps the chunks ahead of the player built. They are only ever looked at, so when a worker
/// finishes one makes no difference to the game.
class Streamer {
public:
    Streamer(const Terrain& terrain, Jobs& jobs, std::size_t trees);
    ~Streamer() { jobs_.wait_for(batch_); }
    Streamer(const Streamer&) = delete;
    Streamer& operator=(const Streamer&) = delete;

    void update(float player_z, Stutters& stutters);
    /// Nearest first.
    [[nodiscard]] const std::array<Chunk, CHUNKS>& chunks() const noexcept { return chunks_; }

private:
    const Terrain& terrain_;
    Jobs& jobs_;
    std::size_t trees_;
    std::array<Chunk, CHUNKS> chunks_{};
    Chunk next_{};
    bool building_ = false;
    Jobs::Batch batch_{};
    PackFile pack_;
};

} // namespace demo
