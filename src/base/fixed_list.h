#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace bunshin::detail {

/// A vector that lives in place and costs nothing to make. The caller keeps within `Capacity`.
template <class T, std::size_t Capacity>
class FixedList {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    FixedList() {}  // leaves the items uninitialised

    T& push_back(const T& item) { return *std::construct_at(items_ + size_++, item); }
    /// For large items in hot loops: filled in place, they are not first built on the stack and then copied.
    T& emplace_back() { return *std::construct_at(items_ + size_++); }
    void clear() { size_ = 0; }

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T* begin() { return items_; }
    T* end() { return items_ + size_; }
    const T* begin() const { return items_; }
    const T* end() const { return items_ + size_; }
    const T& operator[](std::size_t index) const { return items_[index]; }

private:
    std::size_t size_ = 0;
    union {
        T items_[Capacity];
    };
};

}  // namespace bunshin::detail
