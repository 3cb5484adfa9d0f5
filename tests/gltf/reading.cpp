#include "gltf/reading.h"

#include "bunshin/library.h"
#include "formats/gltf/reader.h"
#include "support/files.h"

namespace bunshin::test {

scene::Scene read_gltf(std::string_view file, std::vector<std::string>* warnings) {
    scene::Source source{.bytes = bytes_of(file), .name = "test"};
    scene::Scene scene = gltf::read(source);
    if (warnings != nullptr) *warnings = source.warnings.list();
    return scene;
}

testing::AssertionResult refused(std::string_view file, std::string_view part_of_message, const Limits& limits) {
    return fails_with(Library().load(bytes_of(file), "test.gltf", {.limits = limits}), part_of_message);
}

std::vector<Vec3> vertices_at(const scene::Scene& scene, double seconds, std::size_t instance) {
    const scene::Pose pose = scene.takes.empty() ? evaluate(scene) : evaluate(scene, scene.takes[0], seconds);
    std::vector<Vec3> vertices;
    for (const scene::Vector& vertex : posed_vertices(scene, scene.instances.at(instance), pose)) {
        vertices.push_back(scene::narrow(vertex));
    }
    return vertices;
}

testing::AssertionResult all_near(const std::vector<Vec3>& got, const std::vector<Vec3>& want, float tolerance) {
    if (got.size() != want.size()) return testing::AssertionFailure() << got.size() << " points, not " << want.size();
    for (std::size_t index = 0; index < got.size(); ++index) {
        if (auto same = near(got[index], want[index], tolerance); !same) return same << " at point " << index;
    }
    return testing::AssertionSuccess();
}

Sample bending_arm() {
    GltfFile file = triangle_file();
    file.integers(raw<std::uint8_t>({0, 1, 2}), 5121, "SCALAR");
    file.integers(raw<std::uint8_t>({0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}), 5121, "VEC4");
    file.integers(raw<std::uint8_t>({255, 0, 0, 0, 128, 127, 0, 0, 255, 0, 0, 0}), 5121, "VEC4",
                  R"("normalized":true)");
    file.floats({0, 1}, "SCALAR");
    file.floats({0, 0, 0, 1, 0.6f, 0, 0, 0.8f}, "VEC4");
    file.accessor(R"("componentType":5126,"type":"VEC3","count":3,
        "sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":5}})");
    file.view(plain_tga(200));
    return {file, R"("scenes":[{"nodes":[0,2]}],
        "nodes":[{"name":"upper","children":[1]},{"name":"lower","translation":[0,0.5,0]},{"mesh":0,"skin":0}],
        "skins":[{"joints":[0,1]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3},"indices":1,"material":0,
                                  "targets":[{"POSITION":6}]}]}],
        "materials":[{"emissiveTexture":{"index":0}}],"textures":[{"source":0}],"images":[{"bufferView":6}],
        "animations":[{"samplers":[{"input":4,"output":5},{"input":4,"output":4}],
                       "channels":[{"sampler":0,"target":{"node":1,"path":"rotation"}},
                                   {"sampler":1,"target":{"node":2,"path":"weights"}}]}])"};
}

}  // namespace bunshin::test
