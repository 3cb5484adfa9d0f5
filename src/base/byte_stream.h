#pragma once

// The byte form of simulation state: plain values and arrays between a label and a checksum.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "bunshin/result.h"

namespace bunshin::detail {

static_assert(std::endian::native == std::endian::little, "values are stored as they lie in memory");

/// Values must have no padding, or equal states would give different bytes.
class ByteWriter {
public:
    /// `kind` says what the bytes are, as in "Bunshin snapshot".
    ByteWriter(std::string_view kind, std::uint32_t version);

    template <class T>
    requires std::is_trivially_copyable_v<T>
    void write(const T& value) { append(std::as_bytes(std::span(&value, 1))); }
    template <class T, class Allocator>
    requires std::is_trivially_copyable_v<T>
    void write(const std::vector<T, Allocator>& values) {
        write(std::uint64_t{values.size()});
        append(std::as_bytes(std::span(values)));
    }

    /// Adds the checksum and gives up the bytes.
    std::vector<std::byte> finish();

private:
    void append(std::span<const std::byte> bytes);
    std::vector<std::byte> bytes_;
};

/// Reads in the order of writing. Past the end it leaves values alone, and `finish` says so.
class ByteReader {
public:
    /// Checks the kind and the checksum, and takes every version from 1 to `newest`. It does not copy `bytes`.
    static Result<ByteReader> open(std::span<const std::byte> bytes, std::string_view kind, std::uint32_t newest);
    std::uint32_t version() const { return version_; }

    template <class T>
    requires std::is_trivially_copyable_v<T>
    void read(T& value) { take(std::as_writable_bytes(std::span(&value, 1))); }
    template <class T, class Allocator>
    requires std::is_trivially_copyable_v<T>
    void read(std::vector<T, Allocator>& values) {
        values.resize(read_count(sizeof(T)));
        take(std::as_writable_bytes(std::span(values)));
    }
    /// A 64-bit count of things that take at least `bytes_each`, or 0 if the bytes left cannot hold them.
    std::size_t read_count(std::size_t bytes_each);

    /// Whether anything was asked for past the end.
    bool overrun() const { return overrun_; }
    /// An error unless exactly all the bytes were read.
    Status finish() const;

private:
    ByteReader(std::span<const std::byte> bytes, std::string_view kind) : left_(bytes), kind_(kind) {}
    void take(std::span<std::byte> out);

    std::span<const std::byte> left_;
    std::string_view kind_;
    std::uint32_t version_ = 0;
    bool overrun_ = false;
};

}  // namespace bunshin::detail
