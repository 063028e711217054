#include "read/run_storage.hpp"

#include "read/line_source.hpp"
#include "trace/packing.hpp"

namespace perfring::detail {
namespace {

constexpr std::size_t BATCH_BYTES = std::size_t{1} << 20U;

/// Measures what `pack` needs, adds that to `bytes`, and packs it into `memory`.
template <class Pack>
auto pack_into(std::pmr::memory_resource& memory, std::size_t& bytes, Pack pack) {
    Packer measure;
    pack(measure);
    const std::size_t size = measure.words() * sizeof(std::uint64_t);
    bytes += size;
    Packer packer(static_cast<std::uint64_t*>(memory.allocate(size + 1, alignof(std::uint64_t))));
    return pack(packer);
}

} // namespace

std::string_view RunStorage::keep(std::string_view name) {
    if (const auto known = names_.find(name); known != names_.end()) {
        return *known;
    }
    if (name.size() > MAX_NAME_BYTES || names_.size() == MAX_NAMES) {
        throw Damage("it is past the limit of a million names, of 4,096 bytes each");
    }
    std::size_t bytes = 0;
    return *names_
                .insert(
                    pack_into(lasting_, bytes, [&](Packer& packer) { return packer.put(name); }))
                .first;
}

Hitch RunStorage::keep(const Hitch& hitch) {
    std::size_t bytes = 0;
    return pack_into(lasting_, bytes, [&](Packer& packer) { return pack(packer, hitch); });
}

void RunStorage::add(const FrameRecord& frame) {
    if (batches_.empty() || batches_.back().bytes >= BATCH_BYTES) {
        batches_.emplace_back();
    }
    Batch& batch = batches_.back();
    std::size_t bytes = sizeof(FrameRecord);
    frames_.push_back(pack_into(batch.memory, bytes, [&](Packer& packer) {
        return pack(packer, frame, storage_of(frame.spans).names);
    }));
    ++batch.frames;
    batch.bytes += bytes;
    for (frame_bytes_ += bytes; frame_bytes_ > FRAME_BYTES && batches_.size() > 1;
         batches_.pop_front()) {
        frames_.erase(frames_.begin(),
                      frames_.begin() + static_cast<std::ptrdiff_t>(batches_.front().frames));
        frame_bytes_ -= batches_.front().bytes;
    }
}

std::vector<FrameRecord> RunStorage::take_frames() {
    std::vector<FrameRecord> frames;
    frames.reserve(frames_.size());
    for (; !frames_.empty(); frames_.pop_front()) {
        frames.push_back(frames_.front());
    }
    return frames;
}

} // namespace perfring::detail
