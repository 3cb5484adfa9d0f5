#include "c/structs.h"

#include <algorithm>

#include "base/text.h"

namespace bunshin::c {

void check_struct_size(std::size_t size) {
    if (size > 0 && size <= 4096 && size % 4 == 0) return;
    refuse("a struct's size",
           detail::concat("is given as ", size, "; pass its sizeof, and start a definition from its ",
                          "bunshin_default_ or bunshin_init_ function"));
}

void overlay_def(void* ours, std::size_t our_size, const void* theirs) {
    std::size_t size = 0;
    std::memcpy(&size, theirs, sizeof size);
    check_struct_size(size);
    if (size % sizeof(void*) != 0) refuse("a definition's size", "ends within a field");
    const std::span bytes(static_cast<const std::byte*>(theirs), size);
    const std::size_t known = std::min(size, our_size);
    if (std::ranges::any_of(bytes.subspan(known), [](std::byte byte) { return byte != std::byte{0}; })) {
        refuse("a definition", "sets a field that only a later release of the library has", ErrorCode::unsupported);
    }
    std::memcpy(ours, theirs, known);
}

void copy_out(const void* ours, std::size_t our_size, void* theirs, std::size_t their_size) {
    std::memset(theirs, 0, their_size);
    std::memcpy(theirs, ours, std::min(our_size, their_size));
}

Limits to_limits(const bunshin_limits_def* def) {
    const bunshin_limits_def limits = read_def(def);
    return {.file_bytes = limits.file_bytes,
            .expanded_bytes = limits.expanded_bytes,
            .nodes = limits.nodes,
            .nesting = limits.nesting,
            .working_bytes = limits.working_bytes};
}

Convention to_convention(const bunshin_convention& convention) {
    return {convention.left_handed != 0 ? Handedness::left : Handedness::right,
            choice(convention.up, Axis::minus_z, "up"), choice(convention.front, Axis::minus_z, "front"),
            convention.metres_per_unit};
}

JointQuery to_query(const bunshin_query_def* def) {
    const bunshin_query_def query = read_def(def);
    return {choice(query.space, Space::model, "space"), query.fraction, query.before_ik != 0};
}

bunshin_track_def from_track(const Track& track) {
    return {.position = track.position,
            .clip = track.clip.index(),
            .playback = static_cast<std::uint32_t>(track.playback),
            .layer = track.layer.index(),
            .weight = track.weight,
            .speed = track.speed,
            .enabled = track.enabled,
            .high_priority = track.priority == Priority::high};
}

}  // namespace bunshin::c
