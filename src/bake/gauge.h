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

    /// The nodes that stand in for a mesh, where there is none.
    std::span<const std::uint32_t> skeleton() const { return skeleton_; }

    /// The diagonal around the skin and `box`, which is around the origins of those nodes. Always positive.
    double size(std::span<const Matrix> worlds, std::span<const float> morph_weights, Box box) const;

private:
    /// One influence's part of a vertex, in its node's space.
    struct Pull {
        std::uint32_t node = 0;
        double weight = 0;
        Vector point{0};
    };
    struct Witness {
        const Skin* skin = nullptr;
        std::uint32_t vertex = 0;
        Vector at_rest{0};
        std::vector<std::pair<const MorphTarget*, Vector>> morph_offsets;
        std::vector<Pull> pulls;  ///< Unless it has those.
    };

    std::vector<Witness> candidates(std::span<const Skin> skins) const;
    void choose_witnesses(std::vector<Witness> from);
    void find_morph_offsets(const Skin& skin);
    static void find_pulls(Witness& witness);

    std::vector<Matrix> rest_worlds_;
    std::vector<float> rest_morph_weights_;
    std::vector<Witness> witnesses_;
    std::vector<std::uint32_t> skeleton_;
    double rest_size_ = 0;
};

}  // namespace bunshin::bake
