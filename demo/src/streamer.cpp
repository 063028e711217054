#include "streamer.hpp"

#include <perfring/span.hpp>

#include <algorithm>
#include <utility>

namespace demo {

Streamer::Streamer(const Terrain& terrain, Jobs& jobs, std::size_t trees)
    : terrain_(terrain), jobs_(jobs), trees_(trees) {
    int index = -1;
    for (Chunk& chunk : chunks_) {
        chunk = {index, terrain_.build_chunk(index, trees_)};
        ++index;
    }
}

void Streamer::update(float player_z, Stutters& stutters) {
    PERFRING_SPAN("stream");
    if (building_ && jobs_.is_done(batch_)) {
        PERFRING_MARK("chunk arrived");
        std::shift_left(chunks_.begin(), chunks_.end(), 1);
        chunks_.back() = std::move(next_);
        building_ = false;
    }
    const float behind = player_z - static_cast<float>(chunks_.front().index + 1) * CHUNK_METRES;
    if (!building_ && behind > 0) {
        building_ = true;
        next_.index = chunks_.back().index + 1;
        jobs_.start(batch_, [this] { next_.mesh = terrain_.build_chunk(next_.index, trees_); });
    }

    if (stutters.take(Fault::io)) {
        overdo([&] {
            PERFRING_SPAN("load_chunk");
            pack_.read_cold();
        });
    }
    if (stutters.take(Fault::faults)) {
        PERFRING_SPAN("unpack_texture");
        overdo(touch_fresh_memory);
    }
}

} // namespace demo
