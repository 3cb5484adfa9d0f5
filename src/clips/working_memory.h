#pragma once

// Where compact clips are unpacked to. It is all taken when a model is first posed, and touched only as clips are
// played, so that no later frame allocates.

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "clips/packed_set.h"

namespace bunshin::detail {

/// One block that is handed out from its start. Its owner's mutex guards the calls that change it.
class Arena {
public:
    Arena() = default;
    Arena(const Arena&) = delete;
    ~Arena();

    /// Only the first call counts. It locks the mutex itself, so as not to hold it while it allocates.
    void reserve(std::size_t bytes, std::mutex& mutex);
    bool has_room(std::size_t bytes) const { return bytes <= size_.load() - used_.load(); }
    /// Whole cache lines, for which it has room.
    void* take(std::size_t bytes) { return memory_ + used_.fetch_add(bytes); }

private:
    std::byte* memory_ = nullptr;
    std::atomic<std::size_t> size_ = 0, used_ = 0;
};

/// The unpacked frames of some compact clips, for all the sets that give those the same lanes and limit.
struct FrameShelf {
    std::vector<BoneLanes> lanes;  ///< For each of the clips' bones.
    std::size_t first_scalar_key = 0, limit = 0;
    AlignedVector<std::int16_t> blank_frame;

    std::vector<std::uint32_t> rotation_keys;  ///< For each of those bones, the `rotation_key_index` of its x.
    std::vector<FirstFrame> frames;            ///< For each clip.
    Arena arena;
};

/// Of one PackedSet.
struct WorkingMemory {
    explicit WorkingMemory(std::size_t most) : limit(most) {}

    std::size_t limit;
    std::atomic<std::size_t> used = 0;  ///< With the frames that it shares.
    std::atomic<bool> reserved = false, holds_all = false;
    std::mutex mutex;
    Arena constants;
};

/// Takes the memory that a set of compact clips can come to use. Any thread may call this and the next.
void reserve_working_memory(const PackedSet& set);

/// Gives a compact clip its frames and constants, unless the working memory is full. It allocates nothing.
bool try_to_unpack(const PackedSet& set, const PackedClip& clip);

}  // namespace bunshin::detail
