#pragma once

#include <cstdint>
#include <random>

namespace bunshin::app {

/// Seeded numbers that are the same on every platform, which the standard's distributions are not.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
    bool chance(std::uint32_t percent) { return below(100) < percent; }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1 << 16)) / (1 << 16); }

private:
    std::mt19937_64 engine_;
};

}  // namespace bunshin::app
