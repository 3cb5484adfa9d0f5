#include "retarget/rigs.h"

#include <sstream>

#include "base/text.h"
#include "bind/bind.h"
#include "formats/gltf/reader.h"
#include "formats/gltf/writer.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

scene::Quaternion random_turn(Random& random, double most) {
    const Vector axis(random.between(-1, 1), random.between(-1, 1), random.between(-1, 1));
    return bind::turn_about(bind::unit(axis), most * random.between(0, 1));
}

template <class T>
void shuffle(std::vector<T>& items, Random& random) {
    for (std::size_t i = items.size(); i > 1; --i)
        std::swap(items[i - 1], items[random.below(static_cast<std::uint32_t>(i))]);
}

void rename(const Scene& original, Disguised& result, Disguise::Names how, Random& random) {
    std::vector<std::string> names;
    names.reserve(original.nodes.size());
    for (const scene::Node& node : original.nodes) names.push_back(how == Disguise::Names::none ? "" : node.name);
    if (how == Disguise::Names::shuffled) shuffle(names, random);
    if (how == Disguise::Names::crossed) {
        const bind::Roles roles = bind::find_figure(original).roles;
        for (const int side : bind::sides) {
            for (const int slot : {0, 1, 2})
                std::swap(names[roles(bind::Part::upper_arm + slot, side)],
                          names[roles(bind::Part::upper_leg + slot, 1 - side)]);
        }
    }
    for (std::size_t node = 0; node < names.size(); ++node) result.scene.nodes[result.nodes[node]].name = names[node];
}

std::string on_side(std::string text, std::string_view word) {
    for (std::size_t at = 0; (at = text.find('*')) != std::string::npos;) text.replace(at, 1, word);
    return text;
}

class Sketcher {
public:
    std::uint32_t add(const std::string& name, std::uint32_t parent, const Vector& place) {
        places_.push_back(place);
        return result.scene.add_node({name, parent, {place - (parent == no_index ? Vector(0) : places_[parent])}});
    }

    /// With 4 joints a finger ends in a marker, and with 5 it also starts inside the palm.
    void add_fingers(const std::string& pattern, std::uint32_t hand, int side, int joints) {
        constexpr std::string_view fingers[] = {"Thumb", "Index", "Middle", "Ring", "Pinky"};
        const Vector out = bind::unit(places_[hand] - places_[result.scene.nodes[hand].parent]);
        for (int finger = 0; finger < 5; ++finger) {
            const Vector row = bind::z_axis * (0.055 - 0.022 * finger);
            std::uint32_t parent = hand;
            if (joints == 5 && finger > 0)
                parent = add(detail::concat(pattern, fingers[finger], "Metacarpal"), hand,
                             places_[hand] + out * 0.03 + row * 0.6);
            for (int part = 0; part < std::min(joints, 4); ++part) {
                const Vector offset = finger == 0 ? out * (0.025 + 0.025 * part) + bind::z_axis * (0.03 + 0.02 * part)
                                                  : out * (0.095 + 0.03 * part) + row;
                parent = add(detail::concat(pattern, fingers[finger], part + 1), parent, places_[hand] + offset);
                if (part < 3) result.roles(anatomy::finger_part(finger, part), side) = parent;
            }
        }
    }

    Sketch result;

private:
    std::vector<Vector> places_;
};

}  // namespace

const Scene& asset(const std::string& name) {
    static std::map<std::string, Scene> scenes;
    if (!scenes.contains(name)) {
        const std::string file = read_file(project_file("assets/" + name + ".glb"));
        scene::Source source{.bytes = bytes_of(file), .name = name};
        scenes[name] = gltf::read(source);
    }
    return scenes[name];
}

Scene ninja_with(std::initializer_list<std::string_view> clips) {
    Scene ninja = asset("ninja");
    ninja.takes.clear();
    for (const std::string_view clip : clips) ninja.takes.push_back(take_named(asset("ninja"), clip));
    return ninja;
}

std::string file_of(const Scene& scene) {
    Scene plain = scene;
    for (scene::Image& image : plain.images) image.bytes.clear();
    scene::Warnings warnings;
    const std::vector<std::byte> bytes = gltf::write(std::move(plain), 1e-6, warnings);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::uint32_t node_named(const Scene& scene, std::string_view name) {
    return value_of(bind::find_joint(scene, name, "the scene"));
}

const scene::Take& take_named(const Scene& scene, std::string_view name) {
    return scene::find_take(scene, name, "in a test");
}

Disguised disguise(const Scene& original, std::uint64_t seed, const Disguise& how) {
    Random random(seed);
    Disguised result{original, std::vector<std::uint32_t>(original.nodes.size())};
    result.scene.nodes.clear();
    result.scene.takes.clear();
    std::vector<scene::Quaternion> axes(original.nodes.size());
    for (std::vector<std::uint32_t> waiting = {no_index}; !waiting.empty();) {
        const std::uint32_t node = waiting.back();
        waiting.pop_back();
        for (std::uint32_t child = 0; child < original.nodes.size(); ++child) {
            if (original.nodes[child].parent == node) waiting.push_back(child);
        }
        shuffle(waiting, random);
        if (node == no_index) continue;
        const std::string& name = original.nodes[node].name;
        const std::uint32_t parent = original.nodes[node].parent;
        const auto& local = original.nodes[node].local;
        axes[node] = random_turn(random, 3.14);
        const scene::Quaternion above = parent == no_index ? how.stance : bind::undo(axes[parent]);
        const scene::Quaternion bent = parent == no_index ? bind::no_turn : random_turn(random, how.unrest);
        result.nodes[node] =
            result.scene.add_node({name,
                                   parent == no_index ? no_index : result.nodes[parent],
                                   {above * local.translation * how.unit, above * local.rotation * bent * axes[node]}});
    }
    for (scene::Instance& instance : result.scene.instances) {
        instance.node = result.nodes[instance.node];
        for (scene::SkinJoint& joint : instance.skin) {
            joint.inverse_bind =
                scene::to_matrix({.rotation = bind::undo(axes[joint.node]), .scale = Vector(how.unit)}) *
                joint.inverse_bind;
            joint.node = result.nodes[joint.node];
        }
    }
    rename(original, result, how.names, random);
    return result;
}

Sketch sketch(std::string_view lines, std::array<std::string_view, 2> side_words) {
    Sketcher sketcher;
    std::istringstream text{std::string(lines)};
    std::string name, parent, role;
    for (Vector place; text >> name >> parent >> place.x >> place.y >> place.z >> role;) {
        const bool sided = name.find('*') != std::string::npos;
        for (int side = 0; side <= static_cast<int>(sided); ++side) {
            const std::uint32_t above =
                parent == "-" ? no_index : node_named(sketcher.result.scene, on_side(parent, side_words[side]));
            if (role.starts_with("fingers:")) {
                sketcher.add_fingers(on_side(name, side_words[side]), above, side, role.back() - '0');
                continue;
            }
            const std::uint32_t node =
                sketcher.add(on_side(name, side_words[side]), above, place * Vector(1 - 2 * side, 1, 1));
            if (const auto known = anatomy::find_role((sided ? (side == 0 ? "left_" : "right_") : "") + role))
                sketcher.result.roles.joints[*known] = node;
        }
    }
    return sketcher.result;
}

Scene retargeted(Scene character, const Scene& motion, const RetargetOptions& options, std::string_view map) {
    scene::Source source{.name = "motion"};
    bind::Retargeter(character, options, bind::MapFile(map, "map.toml")).add_motion(motion, "motion.glb", source);
    return character;
}

double skin_gap(const Scene& want, const scene::Take& wanted, const Scene& got, const scene::Take& take, double unit) {
    double gap = 0;
    for (const double share : {0.13, 0.48, 1.0}) {
        const auto skin = [&](const Scene& scene, const scene::Take& played) {
            return scene::posed_vertices(scene, scene.instances[0],
                                         scene::evaluate(scene, played, share * wanted.duration));
        };
        const std::vector<Vector> a = skin(want, wanted), b = skin(got, take);
        for (std::size_t vertex = 0; vertex < a.size(); ++vertex)
            gap = std::max(gap, glm::distance(a[vertex], b[vertex] / unit));
    }
    return gap;
}

}  // namespace bunshin::test
