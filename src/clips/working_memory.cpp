#include "clips/working_memory.h"

#include <algorithm>

#include "clips/clip_source.h"

namespace bunshin::detail {
namespace {

std::size_t shelved_bytes(const PackedSet& set, std::size_t frame_count) {
    return round_up(frame_count * set.frame_size() * sizeof(std::int16_t), cache_line);
}

}  // namespace

Arena::~Arena() {
    if (memory_ != nullptr) free_aligned(memory_, size_);
}

void Arena::reserve(std::size_t bytes, std::mutex& mutex) {
    if (bytes == 0 || size_ != 0) return;
    void* const memory = allocate_aligned(bytes);
    const std::scoped_lock lock(mutex);
    if (size_ != 0) return free_aligned(memory, bytes);
    memory_ = static_cast<std::byte*>(memory);
    size_ = bytes;
}

void reserve_working_memory(const PackedSet& set) {
    WorkingMemory& memory = *set.working;
    if (memory.reserved) return;
    bool shelves_hold_all = true;
    for (const std::shared_ptr<const ClipSource>& source : set.sources) {
        std::size_t bytes = 0;
        for (const CompactClip& clip : source->compact->clips) bytes += shelved_bytes(set, clip.frame_count);
        source->shelf->arena.reserve(std::min(bytes, memory.limit), source->compact->mutex);
        shelves_hold_all &= bytes <= memory.limit;
    }
    const std::size_t constants = set.constants_size() * sizeof(float);
    const std::size_t most_clips = memory.limit / std::max<std::size_t>(set.unpacked_bytes(2), 1);
    memory.constants.reserve(std::min(set.clips.size(), most_clips) * constants, memory.mutex);
    std::size_t all = 0;
    for (const PackedClip& clip : set.clips) all += shelved_bytes(set, clip.frame_count) + constants;
    memory.holds_all = shelves_hold_all && all <= memory.limit;
    memory.reserved = true;
}

bool try_to_unpack(const PackedSet& set, const PackedClip& clip) {
    WorkingMemory& memory = *set.working;
    FrameShelf& shelf = *clip.source->shelf;
    const std::size_t bytes = set.unpacked_bytes(clip.frame_count);
    const auto has_room = [&] {
        return bytes <= memory.limit - memory.used.load() && memory.reserved &&
               (shelf.frames[clip.source_index].get() != nullptr ||
                shelf.arena.has_room(shelved_bytes(set, clip.frame_count)));
    };
    if (!has_room()) return clip.first_frame.get() != nullptr;  // another thread may just have used the room for it
    const std::scoped_lock lock(memory.mutex, clip.source->compact->mutex);
    if (clip.first_frame.get() != nullptr) return true;
    if (!has_room()) return false;
    auto* const constants = static_cast<float*>(memory.constants.take(set.constants_size() * sizeof(float)));
    FirstFrame& shared = shelf.frames[clip.source_index];
    if (shared.get() != nullptr) {
        unpack_still(set, clip, 0, nullptr, constants);
    } else {
        auto* const frames = static_cast<std::int16_t*>(shelf.arena.take(shelved_bytes(set, clip.frame_count)));
        unpack_still(set, clip, clip.frame_count, frames, constants);
        unpack_moving(set, clip, frames);
        shared.publish(frames);
    }
    memory.used += bytes;
    clip.constants = constants;
    clip.first_frame.publish(shared.get());
    return true;
}

}  // namespace bunshin::detail
