#pragma once

// Small scenes, and ways to ask a picture about places in them.

#include <functional>
#include <memory>
#include <vector>

#include "bunshin/render.h"
#include "support/expect.h"
#include "support/rigs.h"
#include "window/screen.h"

namespace bunshin::test {

/// Each face has vertices of its own, so every edge is a seam. `faces` below 6 leaves holes.
Mesh box_mesh(const Bounds& box, std::uint16_t entry = 0, std::uint32_t material = 0, int faces = 6);
ModelPtr static_model(const Mesh& mesh, const Material& material = {});
/// One metre wide, around the origin.
ModelPtr cube_model(const Material& material = {});

/// A body on joint 0, and on joint 1 an arm that lacks a face. Each has its own material.
struct Figure {
    static constexpr Bounds body{{-0.2f, 0, -0.15f}, {0.2f, 1.6f, 0.15f}};
    static constexpr Bounds arm{{0.25f, 0.5f, -0.12f}, {0.5f, 1.5f, 0.12f}};
    static ModelPtr model();
    /// Raised, the arm points along +X.
    static std::vector<Mat3x4> palette(bool raised);
};

Mat3x4 translation(Vec3 by);
/// Adds one object; an empty palette stands for identities.
void add_object(DrawList& list, const ModelPtr& model, const Mat3x4& transform = {}, Color tint = {},
                std::vector<Mat3x4> palette = {}, const DrawOptions& options = {});

struct Rgb {
    int r = 0, g = 0, b = 0;
    int sum() const { return r + g + b; }
};

Rgb pixel(const Texture& picture, std::size_t index);
/// The pixel that shows a place.
Rgb pixel(const Texture& picture, const Camera& camera, Vec3 place);
testing::AssertionResult near(Rgb got, Rgb want, int tolerance = 2);
/// The share of pixels that differ by more than a little.
double difference(const Texture& a, const Texture& b);

/// A black sky with no ground, haze or shadow, and a white ambient light alone: surfaces show their own colours.
Stage flat_stage();

/// A square picture in a context of its own.
class Canvas {
public:
    explicit Canvas(std::uint32_t size = 64, std::uint32_t samples = 1);

    Texture draw(const Camera& camera, const Stage& stage, const std::function<void(DrawList&)>& fill,
                 std::span<const DebugLine> lines = {});
    Renderer& renderer() { return screen_->renderer(); }

private:
    std::unique_ptr<app::Screen> screen_;
};

}  // namespace bunshin::test
