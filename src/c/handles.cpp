#include "c/handles.h"

#include <atomic>
#include <mutex>

namespace bunshin::c {
namespace {

/// A handle's low bits are its slot, and the rest its generation, which starts at 1.
constexpr std::uintptr_t slot_count = 1 << 20, page_size = 1 << 10;

struct Entry {
    std::atomic<std::uintptr_t> handle = 0;  ///< 0 while the slot is free.
    const void* kind = nullptr;
    void* object = nullptr;
    std::uintptr_t next_free = 0;
};

// Pages never move, so lookups need no lock. The mutex guards the rest.
std::atomic<Entry*> pages[slot_count / page_size];
std::mutex table_mutex;
std::uintptr_t slots_used = 0;
std::uintptr_t first_free = 0;  ///< The handle that a free slot will get next, or 0.

Entry* entry_of(std::uintptr_t handle) {
    Entry* page = pages[handle % slot_count / page_size].load(std::memory_order_acquire);
    return page != nullptr ? page + handle % page_size : nullptr;
}

}  // namespace

void* add_handle(void* object, const void* kind) {
    const std::scoped_lock lock(table_mutex);
    if (first_free == 0) {
        if (slots_used == slot_count) refuse("all 1,048,576 handles", "are in use", ErrorCode::limit_exceeded);
        if (slots_used % page_size == 0) pages[slots_used / page_size] = new Entry[page_size];
        first_free = slot_count + slots_used++;
    }
    const std::uintptr_t handle = first_free;
    Entry& entry = *entry_of(handle);
    first_free = entry.next_free;
    entry.kind = kind;
    entry.object = object;
    entry.handle.store(handle, std::memory_order_release);
    return reinterpret_cast<void*>(handle);
}

void* find_handle(const void* handle, const void* kind) noexcept {
    const auto bits = reinterpret_cast<std::uintptr_t>(handle);
    const Entry* entry = bits != 0 ? entry_of(bits) : nullptr;
    const bool alive = entry != nullptr && entry->handle.load(std::memory_order_acquire) == bits;
    return alive && entry->kind == kind ? entry->object : nullptr;
}

void* remove_handle(const void* handle, const void* kind) noexcept {
    const std::scoped_lock lock(table_mutex);
    void* found = find_handle(handle, kind);
    if (found == nullptr) return nullptr;
    const auto bits = reinterpret_cast<std::uintptr_t>(handle);
    Entry& entry = *entry_of(bits);
    entry.handle = 0;
    entry.object = nullptr;
    // With 32 bits a slot can run out of generations, and is then never used again.
    if (const std::uintptr_t next = bits + slot_count; next > bits) entry.next_free = std::exchange(first_free, next);
    return found;
}

void refuse_handle(const void* handle, const char* name) {
    if (handle == nullptr) refuse(name, "is null");
    refuse(name, "has been destroyed, or is no handle of that kind", ErrorCode::stale_id);
}

bunshin_buffer* make_buffer(std::span<const std::byte> bytes) {
    return make<bunshin_buffer>(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

void give_warnings(const Status& status, bunshin_buffer** warnings) {
    check(status);
    if (warnings == nullptr) return;
    std::string lines;
    for (const std::string& warning : status.warnings()) lines.append(warning).push_back('\n');
    *warnings = make<bunshin_buffer>(std::move(lines));
}

}  // namespace bunshin::c

using namespace bunshin::c;

bunshin_status bunshin_buffer_get(const bunshin_buffer* buffer, const void** bytes, size_t* size) {
    return guard([&] {
        const std::string& content = object(buffer);
        need(bytes, "bytes");
        need(size, "size") = content.size();
        *bytes = content.c_str();
    });
}

bunshin_status bunshin_buffer_destroy(bunshin_buffer* buffer) { return destroy(buffer); }
