#pragma once

// Running hashes of what a scene gives, each under a label, and the values that release 1 gave.

#include <gtest/gtest.h>

#include <bit>
#include <concepts>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>

#include "bunshin/clone.h"

namespace bunshin::test {

/// It takes the bits of numbers, so that it tells 0 from -0, and never a struct's padding.
class Pin {
public:
    template <class... Values>
    void add(const Values&... values) {
        (mix(values), ...);
    }
    std::uint64_t value() const { return hash_; }

private:
    template <class Whole>
    requires std::integral<Whole> || std::is_enum_v<Whole>
    void mix(Whole value) { hash_ = std::rotl((hash_ ^ static_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15u, 29); }
    void mix(float value) { mix(std::bit_cast<std::uint32_t>(value)); }
    void mix(double value) { mix(std::bit_cast<std::uint64_t>(value)); }
    void mix(Vec3 v) { add(v.x, v.y, v.z); }
    void mix(Quat q) { add(q.x, q.y, q.z, q.w); }
    void mix(CloneId clone) { add(clone.slot, clone.generation); }
    void mix(const Transform& transform) { add(transform.position, transform.rotation, transform.scale); }
    void mix(const Mat3x4& matrix) {
        for (const auto& row : matrix.m) add(row[0], row[1], row[2], row[3]);
    }
    void mix(std::string_view text) {
        for (const char each : text) mix(static_cast<unsigned char>(each));
    }

    std::uint64_t hash_ = 1;
};

using Pins = std::map<std::string, Pin>;

/// Against files/`name`.txt, which has a value and a label on each line. The message names every label that differs.
testing::AssertionResult same_as_release_1(const Pins& pins, const std::string& name);

}  // namespace bunshin::test
