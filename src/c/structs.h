#pragma once

// How structs cross the border: fixed ones have the layout of their C++ twins, and the others go by their size.
//
// To grow a struct, add fields at or past its present size, never in the padding at its end.

#include <bit>
#include <cstring>

#include "bunshin/capsule.h"
#include "bunshin/clone.h"
#include "bunshin/load_options.h"
#include "c/errors.h"

namespace bunshin::c {

template <class C, class Cpp>
struct Twins {
    static_assert(sizeof(C) == sizeof(Cpp) && alignof(C) == alignof(Cpp));
    static C twin(const Cpp&);
    static Cpp twin(const C&);
};

template <class... Pairs>
struct AllTwins : Pairs... {
    using Pairs::twin...;
};

template <class T>
using TwinOf =
    decltype(AllTwins<Twins<bunshin_clone, CloneId>, Twins<bunshin_vec2, Vec2>, Twins<bunshin_vec3, Vec3>,
                      Twins<bunshin_vec4, Vec4>, Twins<bunshin_quat, Quat>, Twins<bunshin_color, Color>,
                      Twins<bunshin_transform, Transform>, Twins<bunshin_matrix, Mat3x4>, Twins<bunshin_bounds, Bounds>,
                      Twins<bunshin_capsule, Capsule>, Twins<bunshin_mesh_part, MeshPart>>::twin(std::declval<T>()));

/// From C to C++, or back.
template <class T>
TwinOf<T> twin(const T& value) {
    return std::bit_cast<TwinOf<T>>(value);
}

template <class T>
auto twins(std::span<T> values) {
    using Twin = std::conditional_t<std::is_const_v<T>, const TwinOf<T>, TwinOf<T>>;
    return std::span(reinterpret_cast<Twin*>(values.data()), values.size());
}

template <class T>
auto need_twins(T* values, std::size_t count, const char* name) {
    return twins(need_array(values, count, name));
}

template <class T>
std::span<T> optional_array(T* values, std::size_t count) {
    return {values, values != nullptr ? count : 0};
}

/// Null if there are none.
template <class Values>
auto data_or_null(const Values& values) {
    return values.empty() ? nullptr : values.data();
}

template <class Values>
auto twin_data(const Values& values) {
    return data_or_null(twins(std::span(values)));
}

/// The views that World gives are of whole strings, so a zero follows them.
inline const char* c_text(std::string_view name) { return name.empty() ? "" : name.data(); }

inline Ref optional_index(std::uint32_t index) { return index == no_index ? Ref() : Ref(index); }

/// With `size` left 0.
template <class Def>
Def defaults();

/// Copies what both sides know of a caller's definition over ours.
void overlay_def(void* ours, std::size_t our_size, const void* theirs);
/// Refuses a size that no struct could have.
void check_struct_size(std::size_t size);
/// Copies what both sides know, and clears the rest.
void copy_out(const void* ours, std::size_t our_size, void* theirs, std::size_t their_size);

template <class Def>
Def read_def(const Def* theirs) {
    Def ours = defaults<Def>();
    if (theirs != nullptr) overlay_def(&ours, sizeof ours, theirs);
    return ours;
}

template <class Info>
void write_info(const Info& ours, Info* theirs, std::size_t size) {
    check_struct_size(size);
    copy_out(&ours, sizeof ours, &need(theirs, "the struct to fill"), size);
}

template <class Def>
void write_def(Def ours, Def* theirs, std::size_t size) {
    ours.size = size;
    write_info(ours, theirs, size);
}

template <class Items, class Info, class Describe>
void write_list(const Items& items, const Describe& describe, Info* theirs, std::size_t size, std::size_t capacity,
                std::size_t* count) {
    check_struct_size(size);
    auto* bytes = reinterpret_cast<std::byte*>(need_array(theirs, capacity, "the array to fill").data());
    need(count, "count") = items.size();
    for (std::size_t i = 0; i < items.size() && i < capacity; ++i) {
        const Info ours = describe(items[i]);
        copy_out(&ours, sizeof ours, bytes + i * size, size);
    }
}

Limits to_limits(const bunshin_limits_def* def);
Convention to_convention(const bunshin_convention& convention);
JointQuery to_query(const bunshin_query_def* def);
bunshin_track_def from_track(const Track& track);

// clang-format off
template <> bunshin_limits_def defaults();
template <> bunshin_load_def defaults();
template <> bunshin_skin_def defaults();
template <> bunshin_world_def defaults();
template <> bunshin_pose_def defaults();
template <> bunshin_clone_def defaults();
template <> bunshin_play_def defaults();
template <> bunshin_track_def defaults();
template <> bunshin_timing_def defaults();
template <> bunshin_query_def defaults();
template <> bunshin_goals_def defaults();
template <> bunshin_assets_def defaults();
template <> bunshin_volume_def defaults();
template <> bunshin_hit_rig_def defaults();
template <> bunshin_detect_def defaults();
template <> bunshin_filter_def defaults();
// clang-format on

}  // namespace bunshin::c
