#pragma once

// The floating-point modes that a host may have set.

#include <cfenv>
#include <limits>
#include <string>
#include <vector>

#include "base/float_mode.h"

namespace bunshin::test {

struct HostMode {
    std::string name;
    int rounding = FE_TONEAREST;
    bool flushes = false;
};

inline std::vector<HostMode> other_float_modes() {
    return {{"flush to zero", FE_TONEAREST, true},
            {"round up", FE_UPWARD},
            {"round down", FE_DOWNWARD},
            {"round to zero and flush", FE_TOWARDZERO, true}};
}

/// This thread is in that mode for as long as it lasts.
class InFloatMode {
public:
    explicit InFloatMode(const HostMode& mode) : mode_(mode) {
        std::fesetround(mode.rounding);
        if (mode.flushes) detail::FloatControl::write(detail::FloatControl::read() | detail::FloatControl::flushing);
    }
    InFloatMode(const InFloatMode&) = delete;
    ~InFloatMode() {
        std::fesetround(rounding_);
        detail::FloatControl::write(control_);
    }

    /// Whether arithmetic still behaves so.
    bool holds() const {
        const volatile float least = std::numeric_limits<float>::min(), tiny = 1e-30f, one = 1;
        const volatile float half = least / 2, above = one + tiny, below = -one - tiny, inside = one - tiny;
        const int rounding = above > 1    ? FE_UPWARD
                             : below < -1 ? FE_DOWNWARD
                             : inside < 1 ? FE_TOWARDZERO
                                          : FE_TONEAREST;
        return (half == 0) == mode_.flushes && rounding == mode_.rounding && std::fegetround() == mode_.rounding;
    }

private:
    const HostMode& mode_;
    int rounding_ = std::fegetround();
    std::uint64_t control_ = detail::FloatControl::read();
};

}  // namespace bunshin::test
