#pragma once

// Dice are thrown in separate statements or inside braces, never in two arguments of one call: compilers differ in the
// order of those.

#include <cstdint>

#include "bunshin/clone.h"

namespace bunshin::synctest {

/// Folds a value into a running hash.
inline std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15u;
    return hash ^ (hash >> 32);
}

class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed) {}

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>((next() * count) >> 32); }
    bool one_in(std::uint32_t count) { return below(count) == 0; }
    float unit() { return static_cast<float>(next() >> 8) / (1 << 24); }
    float around(float reach) { return (2 * unit() - 1) * reach; }
    Vec3 point(float reach) { return {around(reach), around(reach), around(reach)}; }
    Quat rotation() { return normalize(Quat{around(1), around(1), around(1), around(1)}); }
    Ease ease() { return static_cast<Ease>(below(2)); }
    double seconds() { return one_in(3) ? 0 : unit() * 0.4; }
    Timing timing() { return {seconds(), seconds(), ease(), below(3)}; }

private:
    std::uint64_t next() {
        state_ = state_ * 6364136223846793005u + 1442695040888963407u;
        return mix(state_, 0) >> 32;
    }
    std::uint64_t state_;
};

}  // namespace bunshin::synctest
