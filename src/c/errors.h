#pragma once

// Inside the C layer a failure is a thrown Error, which `guard` turns into a status and this thread's message.

#include <span>
#include <string_view>
#include <utility>

#include "bunshin/c.h"
#include "bunshin/result.h"

namespace bunshin::c {

[[noreturn]] void refuse(std::string_view subject, std::string_view fault,
                         ErrorCode code = ErrorCode::invalid_argument);
void check(const Status& status);

template <class T>
T take(Result<T> result) {
    check(result);
    return *std::move(result);
}

bunshin_status run_guarded(void (*call)(const void* body), const void* body) noexcept;

template <class Body>
bunshin_status guard(const Body& body) noexcept {
    return run_guarded([](const void* erased) { (*static_cast<const Body*>(erased))(); }, &body);
}

/// What an argument points to. Take outputs this way before changing anything.
template <class T>
T& need(T* pointer, const char* name) {
    if (pointer == nullptr) refuse(name, "is null");
    return *pointer;
}

inline std::string_view need_text(const char* text, const char* name) { return &need(text, name); }
inline std::string_view optional_text(const char* text) { return text != nullptr ? text : ""; }

template <class T>
std::span<T> need_array(T* items, std::size_t count, const char* name) {
    return {count > 0 ? &need(items, name) : items, count};
}

inline std::span<const std::byte> need_bytes(const void* bytes, std::size_t size) {
    return need_array(static_cast<const std::byte*>(bytes), size, "bytes");
}

void check_index(std::size_t index, std::size_t count, const char* name);
void check_choice(std::uint32_t value, std::uint32_t last, const char* name);

template <class Items>
const auto& item(const Items& items, std::size_t index, const char* name) {
    check_index(index, items.size(), name);
    return items[index];
}

/// The C constants count as the C++ enumerations do.
template <class Enum>
Enum choice(std::uint32_t value, Enum last, const char* name) {
    check_choice(value, static_cast<std::uint32_t>(last), name);
    return static_cast<Enum>(value);
}

}  // namespace bunshin::c
