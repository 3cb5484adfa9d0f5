#pragma once

// A character beside the skeleton that its clip was retargeted from, with the roles marked on both.

#include <array>
#include <vector>

#include "bunshin/render.h"
#include "bunshin/world.h"
#include "viewer/document.h"

namespace bunshin::app {

/// The character is performer 0 and the motion performer 1.
inline constexpr std::size_t performer_count = 2;

struct RoleMark {
    std::size_t performer = 0, role = 0;
    Vec3 place{};
};

/// What is picked out.
struct Highlight {
    std::size_t role = no_index;
    std::size_t performer = 0;
    std::uint32_t joint = no_index;
};

/// Both stand upright, at one size and on the spot, whatever their files say. Calls throw cli::Failure where the World
/// refuses them.
class Comparison {
public:
    /// `motion` counts the document's retargeted files. They hold their stored poses unless `clip` came from that one.
    Comparison(const Document& document, std::size_t motion, std::uint32_t clip, const WorldOptions& options);

    void seek(double time);
    /// Around both, at any time.
    Bounds bounds() const { return {{-2 * spacing, 0, -0.5f}, {2 * spacing, 2.1f, 0.5f}}; }
    /// As of the last `seek`.
    const std::vector<RoleMark>& marks() const { return marks_; }
    Status draw(Renderer& renderer, const Camera& camera, Stage stage, const Highlight& highlight);

private:
    static constexpr float spacing = 0.85f;

    struct Performer {
        ModelPtr model;
        Humanoid humanoid;
        std::uint32_t clip = no_index;
        CloneId clone;
        Transform stance;
        std::vector<std::uint32_t> all_joints;
        std::vector<Mat3x4> joints;
    };

    void place(Performer& performer, double time, const Transform& transform);
    void fit(Performer& performer);

    World world_;
    std::array<Performer, performer_count> performers_;
    std::vector<RoleMark> marks_;
    DrawList list_;
    DebugDraw lines_;
};

/// Blue on the left, red on the right and yellow in the middle.
Color role_color(std::size_t role);

}  // namespace bunshin::app
