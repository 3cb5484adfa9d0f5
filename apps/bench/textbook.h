#pragma once

#include <memory>
#include <span>

#include "bench/workload.h"

namespace bunshin::bench {

/// The baseline that most engines start with: float keys, a binary search for each track, slerp, and 4x4 matrices down
/// the hierarchy, one clone at a time. It evaluates only the joints that the palette depends on.
class TextbookCrowd {
public:
    TextbookCrowd(const Model& model, std::span<const Blend> blends);
    ~TextbookCrowd();

    void run_frame();
    Mat3x4 palette_entry(std::size_t clone, std::uint32_t entry) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace bunshin::bench
