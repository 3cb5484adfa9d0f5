#pragma once

// A handle looks like a pointer, but is a slot of one table and a count of that slot's uses. So a handle that was
// destroyed, or is of another kind, is an error and not a crash: garbage collectors and bindings make both mistakes.

#include <memory>
#include <string>
#include <type_traits>

#include "bunshin/hits.h"
#include "bunshin/library.h"
#include "bunshin/world.h"
#include "c/errors.h"

namespace bunshin::c {

/// Its address tells kinds apart.
template <class T>
struct Kind {
    using Object = T;
    const char* name;
};

template <class Handle>
inline constexpr Kind<void> kind_of{};
template <>
inline constexpr Kind<std::string> kind_of<bunshin_buffer>{"the buffer"};
template <>
inline constexpr Kind<Library> kind_of<bunshin_library>{"the library"};
template <>
inline constexpr Kind<ModelPtr> kind_of<bunshin_model>{"the model"};
template <>
inline constexpr Kind<ControllerPtr> kind_of<bunshin_controller>{"the controller"};
template <>
inline constexpr Kind<World> kind_of<bunshin_world>{"the world"};
template <>
inline constexpr Kind<Snapshot> kind_of<bunshin_snapshot>{"the snapshot"};
template <>
inline constexpr Kind<HitRigPtr> kind_of<bunshin_hit_rig>{"the hit rig"};
template <>
inline constexpr Kind<Hits> kind_of<bunshin_hits>{"the hits"};
template <>
inline constexpr Kind<HitSnapshot> kind_of<bunshin_hit_snapshot>{"the hit snapshot"};

template <class Handle>
using ObjectOf = typename std::remove_const_t<decltype(kind_of<Handle>)>::Object;

void* add_handle(void* object, const void* kind);
/// Takes no lock. Null unless the handle is alive and of that kind.
void* find_handle(const void* handle, const void* kind) noexcept;
/// The same, and the handle is stale from then on.
void* remove_handle(const void* handle, const void* kind) noexcept;
[[noreturn]] void refuse_handle(const void* handle, const char* name);

template <class Handle>
ObjectOf<Handle>& object(Handle* handle) requires(!std::is_const_v<Handle>) {
    void* found = find_handle(handle, &kind_of<Handle>);
    if (found == nullptr) refuse_handle(handle, kind_of<Handle>.name);
    return *static_cast<ObjectOf<Handle>*>(found);
}

template <class Handle>
const ObjectOf<Handle>& object(const Handle* handle) {
    return object(const_cast<Handle*>(handle));
}

template <class Handle, class... Arguments>
Handle* make(Arguments&&... arguments) {
    auto made = std::make_unique<ObjectOf<Handle>>(std::forward<Arguments>(arguments)...);
    void* handle = add_handle(made.get(), &kind_of<Handle>);
    [[maybe_unused]] const void* now_in_the_table = made.release();
    return static_cast<Handle*>(handle);
}

template <class Handle>
bunshin_status destroy(Handle* handle) noexcept {
    return guard([&] {
        if (handle == nullptr) return;
        void* found = remove_handle(handle, &kind_of<Handle>);
        if (found == nullptr) refuse_handle(handle, kind_of<Handle>.name);
        delete static_cast<ObjectOf<Handle>*>(found);
    });
}

bunshin_buffer* make_buffer(std::span<const std::byte> bytes);
/// Fails as the status does. Otherwise `warnings`, unless it is null, gets a buffer.
void give_warnings(const Status& status, bunshin_buffer** warnings);

/// Gives both the value and its warnings, or neither.
template <class Handle>
void give(const Result<ObjectOf<Handle>>& result, Handle*& out, bunshin_buffer** warnings = nullptr) {
    check(result);
    std::unique_ptr<Handle, bunshin_status (*)(Handle*)> made(make<Handle>(*result), destroy<Handle>);
    give_warnings(result, warnings);
    out = made.release();
}

}  // namespace bunshin::c
