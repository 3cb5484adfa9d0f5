#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "bake/samples.h"
#include "bake/skins.h"

namespace bunshin::bake {

/// Finds the size of a pose from a few dozen vertices that lie far apart. It is never above the true bounding diagonal,
/// so errors that are divided by it are never too small.
class Gauge {
public:
    /// The skins must outlive it.
    Gauge(const scene::Scene& scene, std::span<const Skin> skins, std::span<const TakeSamples> takes);

    bool has_mesh() const { return !witnesses_.empty(); }
    std::span<const Matrix> rest_worlds() const { return rest_worlds_; }
    std::span<const float> rest_morph_weights() const { return rest_morph_weights_; }
    double rest_size() const { return rest_size_; }

    /// The diagonal around the skin or, where there is none, the skeleton. Always positive.
    double size(std::span<const Matrix> worlds, std::span<const float> morph_weights) const;

private:
    struct Witness {
        const Skin* skin = nullptr;
        std::uint32_t vertex = 0;
        Vector at_rest{0};
        std::vector<std::pair<const MorphTarget*, Vector>> morph_offsets;
    };

    std::vector<Witness> candidates(std::span<const Skin> skins) const;
    void choose_witnesses(std::vector<Witness> from);
    void find_morph_offsets(const Skin& skin);

    std::vector<Matrix> rest_worlds_;
    std::vector<float> rest_morph_weights_;
    std::vector<Witness> witnesses_;
    std::vector<std::uint32_t> skeleton_;  ///< The nodes that stand in for a mesh.
    double rest_size_ = 0;
};

}  // namespace bunshin::bake
