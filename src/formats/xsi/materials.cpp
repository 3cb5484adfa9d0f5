#include "formats/xsi/materials.h"

#include <cmath>

#include "base/text.h"
#include "scene/encoding.h"

namespace bunshin::xsi {
namespace {

Color read_color(Values& values) {
    const Vec3 rgb = scene::narrow(values.vector("a colour"));
    return {rgb.x, rgb.y, rgb.z, 1};
}

/// What an XSI_Shader lists after its header, three values at a time.
struct Shader {
    std::map<std::string_view, float> numbers;
    std::map<std::string_view, std::string_view> shaders;  ///< By the port that each feeds.
    std::string_view image;

    explicit Shader(const Block& block) {
        const auto bare = [](std::string_view word) {
            return word.front() == '"' ? word.substr(1, word.size() - 2) : word;
        };
        for (std::size_t at = 4; at + 2 < block.values.size(); at += 3) {
            const std::string_view name = bare(block.values[at]), second = bare(block.values[at + 1]),
                                   third = bare(block.values[at + 2]);
            if (second == "FLOAT") numbers[name] = static_cast<float>(scene::parse_number(third).value_or(0));
            if (third == "SHADER") shaders[name] = second;
            if (third == "IMAGE") image = second;
        }
    }

    float number(std::string_view name, float otherwise) const {
        const auto found = numbers.find(name);
        return found != numbers.end() && std::isfinite(found->second) ? found->second : otherwise;
    }
    Color color(const std::string& name, float otherwise) const {
        return {number(name + ".red", otherwise), number(name + ".green", otherwise), number(name + ".blue", otherwise),
                1};
    }
};

std::string_view surface_shader_of(const Block& material) {
    Values values(material);
    for (std::uint32_t left = values.left() > 0 ? values.count("the count of connections", 2) : 0; left > 0; --left) {
        const std::string_view port = values.text("a port's name"), shader = values.text("a shader's name");
        if (port == "surface") return shader;
    }
    return {};
}

}  // namespace

bool is_material(const Block& block) {
    return block.type == "SI_Material" || block.type == "XSI_Material" || block.type == "Material";
}

Materials::Materials(const std::deque<Block>& blocks, scene::Scene& scene, scene::Warnings& warnings)
    : scene_(scene), warnings_(warnings) {
    for (const Block& block : blocks) {
        if (is_material(block)) materials_.emplace(block.name, &block);
        if (block.type == "XSI_Image") image_blocks_.emplace(block.name, &block);
    }
}

std::uint32_t Materials::named(std::string_view name) {
    if (name.empty()) return no_index;
    for (const std::string_view spelling : {name, name.substr(name.rfind('.') + 1)}) {
        if (const auto found = materials_.find(spelling); found != materials_.end()) return of(*found->second);
    }
    warnings_.add(detail::concat("material ", detail::quote(name), " is not in the file; a plain one is used"));
    return no_index;
}

std::uint32_t Materials::of(const Block& material) {
    const auto [found, is_new] = surfaces_.try_emplace(&material, scene_.surfaces.size());
    if (is_new) {
        scene::Surface surface;
        surface.material.name = material.name;
        if (material.type == "XSI_Material") {
            read_shaders(material, surface);
        } else {
            read_plain(material, surface);
        }
        if (surface.image != no_index) surface.material.diffuse = {1, 1, 1, surface.material.diffuse.a};
        if (surface.material.diffuse.a < 1) surface.material.alpha_mode = AlphaMode::blend;
        scene_.surfaces.push_back(std::move(surface));
    }
    return found->second;
}

void Materials::read_plain(const Block& block, scene::Surface& surface) {
    Values values(block);
    Material& material = surface.material;
    material.diffuse = read_color(values);
    material.diffuse.a = static_cast<float>(values.number("a colour's alpha"));
    material.shininess = static_cast<float>(values.number("a specular exponent"));
    const Color specular = read_color(values);
    material.emissive = read_color(values);
    constexpr double constant = 0, lambert = 1, phong = 2;
    const double shading = values.left() > 0 ? values.number("a shading model") : phong;
    material.unlit = shading == constant;
    if (shading != constant && shading != lambert) material.specular = specular;
    for (const std::string_view type : {"SI_Texture2D", "TextureFilename"}) {
        if (const Block* texture = block.child(type))
            surface.image = image_at(Values(*texture).text("an image's path"));
    }
}

/// Takes the colours of the surface shader, and the nearest image upstream of its colour.
void Materials::read_shaders(const Block& block, scene::Surface& surface) {
    std::map<std::string_view, const Block*> unvisited;
    for (const Block* child : block.children) {
        if (child->type == "XSI_Shader") unvisited.emplace(child->name, child);
    }
    std::vector<std::string_view> queue = {surface_shader_of(block)};
    for (std::size_t next = 0; next < queue.size() && surface.image == no_index; ++next) {
        const auto found = unvisited.extract(queue[next]);
        if (found.empty()) continue;
        const Shader shader(*found.mapped());
        if (next == 0) {
            surface.material.unlit = shader.numbers.contains("color.red") && !shader.numbers.contains("diffuse.red");
            surface.material.diffuse = shader.color(surface.material.unlit ? "color" : "diffuse", 0.7f);
            surface.material.diffuse.a = 1 - shader.number("transparency.red", 0);
            surface.material.specular = shader.color("specular", 0);
            surface.material.emissive = shader.color("incandescence", 0);
            surface.material.shininess = shader.number("shiny", 50);
        }
        for (const auto& [port, name] : shader.shaders) {
            if (next > 0 || port == "diffuse" || port == "color") queue.push_back(name);
        }
        if (const auto image = image_blocks_.find(shader.image);
            image != image_blocks_.end() && !shader.image.empty()) {
            surface.image = image_at(Values(*image->second).text("an image's path"));
        }
    }
}

std::uint32_t Materials::image_at(std::string_view path) {
    if (path.empty()) return no_index;
    const auto [found, is_new] = images_.try_emplace(path, scene_.images.size());
    if (is_new) scene_.images.push_back({std::string(path.substr(path.find_last_of("/\\") + 1)), std::string(path)});
    return found->second;
}

}  // namespace bunshin::xsi
