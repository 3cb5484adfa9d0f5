#include "render/scenes.h"

#include <cstdlib>
#include <stdexcept>

namespace bunshin::test {

Mesh box_mesh(const Bounds& box, std::uint16_t entry, std::uint32_t material, int faces) {
    Mesh mesh{.name = "box" + std::to_string(entry), .uv_sets = {{}}};
    const Vec3 centre = lerp(box.min, box.max, 0.5f), half = box.max - centre;
    const Vec3 normals[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    for (const Vec3 normal : std::span(normals).first(faces)) {
        const Vec3 up = normal.y == 0 ? Vec3{0, 1, 0} : Vec3{0, 0, 1}, right = cross(up, normal);
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (const Vec2 uv : {Vec2{0, 1}, Vec2{1, 1}, Vec2{1, 0}, Vec2{0, 0}}) {
            const Vec3 corner = normal + right * (2 * uv.x - 1) + up * (1 - 2 * uv.y);
            mesh.positions.push_back(centre + Vec3{corner.x * half.x, corner.y * half.y, corner.z * half.z});
            mesh.normals.push_back(normal);
            mesh.uv_sets[0].push_back(uv);
        }
        mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
    }
    mesh.entries.assign(mesh.positions.size(), entry);
    mesh.weights.assign(mesh.positions.size(), 1);
    mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size()), material}};
    return mesh;
}

ModelPtr static_model(const Mesh& mesh, const Material& material) {
    return build({.joints = {{"root"}}, .meshes = {mesh}, .materials = {material}});
}

ModelPtr cube_model(const Material& material) {
    return static_model(box_mesh({{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}}), material);
}

ModelPtr Figure::model() {
    return build({.joints = {{"body"}, {"arm", 0}},
                  .meshes = {box_mesh(body), box_mesh(arm, 1, 1, 5)},
                  .materials = {{.name = "coat"}, {.name = "sleeve"}}});
}

std::vector<Mat3x4> Figure::palette(bool raised) {
    const Vec3 shoulder{0.375f, 1.4f, 0};
    return {{}, to_matrix({shoulder, axis_angle({0, 0, 1}, raised ? 1.5708f : 0)}) * translation(-shoulder)};
}

Mat3x4 translation(Vec3 by) { return to_matrix({.position = by}); }

void add_object(DrawList& list, const ModelPtr& model, const Mat3x4& transform, Color tint, std::vector<Mat3x4> palette,
                const DrawOptions& options) {
    palette.resize(model->palette_size());
    EXPECT_TRUE(succeeds(list.add(value_of(list.add_pose(model, palette)), transform, tint, options)));
}

Rgb pixel(const Texture& picture, std::size_t index) {
    return {picture.pixels.at(4 * index), picture.pixels.at(4 * index + 1), picture.pixels.at(4 * index + 2)};
}

Rgb pixel(const Texture& picture, const Camera& camera, Vec3 place) {
    const Vec2 at = project(camera, place).value();
    if (at.x < 0 || at.x >= 1 || at.y < 0 || at.y >= 1) throw std::out_of_range("the place is not in the picture");
    return pixel(picture, static_cast<std::size_t>(at.y * picture.height) * picture.width +
                              static_cast<std::size_t>(at.x * picture.width));
}

testing::AssertionResult near(Rgb got, Rgb want, int tolerance) {
    if (std::max({std::abs(got.r - want.r), std::abs(got.g - want.g), std::abs(got.b - want.b)}) <= tolerance) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the pixel is " << got.r << ", " << got.g << ", " << got.b;
}

double difference(const Texture& a, const Texture& b) {
    const std::size_t count = a.pixels.size() / 4;
    std::size_t differing = 0;
    for (std::size_t i = 0; i < count; ++i) differing += near(pixel(a, i), pixel(b, i), 3) ? 0 : 1;
    return static_cast<double>(differing) / static_cast<double>(count);
}

Stage flat_stage() {
    const Color black{0, 0, 0, 1};
    return {.lights = {.sun = {.color = black}, .ambient_above = {}, .ambient_below = {}},
            .sky = {.zenith = black, .horizon = black, .haze_distance = 0},
            .ground = {.visible = false},
            .shadows = {.kind = ShadowKind::none}};
}

Canvas::Canvas(std::uint32_t size, std::uint32_t samples)
    : screen_(value_of(app::Screen::open({.width = size, .height = size, .samples = samples, .headless = true}))) {}

Texture Canvas::draw(const Camera& camera, const Stage& stage, const std::function<void(DrawList&)>& fill,
                     std::span<const DebugLine> lines) {
    DrawList list;
    list.begin(camera, shadow_culling(stage));
    if (fill) fill(list);
    list.finish();
    screen_->begin_frame();
    EXPECT_TRUE(succeeds(screen_->renderer().draw(list, stage, lines)));
    screen_->end_frame();
    return screen_->capture();
}

}  // namespace bunshin::test
