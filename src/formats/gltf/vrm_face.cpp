// VRM 0's blend shape groups and first person, VRM 1's expressions and lookAt, and a VRM animation's tracks for both.

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "formats/gltf/vrm.h"
#include "scene/colors.h"
#include "scene/evaluate.h"

namespace bunshin::gltf {
namespace {

/// VRM 1's name for a preset of VRM 0, or empty.
std::string_view preset_name(std::string_view old) {
    constexpr std::pair<std::string_view, std::string_view> presets[] = {{"neutral", "neutral"},
                                                                         {"a", "aa"},
                                                                         {"i", "ih"},
                                                                         {"u", "ou"},
                                                                         {"e", "ee"},
                                                                         {"o", "oh"},
                                                                         {"blink", "blink"},
                                                                         {"blink_l", "blinkLeft"},
                                                                         {"blink_r", "blinkRight"},
                                                                         {"joy", "happy"},
                                                                         {"angry", "angry"},
                                                                         {"sorrow", "sad"},
                                                                         {"fun", "relaxed"},
                                                                         {"lookup", "lookUp"},
                                                                         {"lookdown", "lookDown"},
                                                                         {"lookleft", "lookLeft"},
                                                                         {"lookright", "lookRight"}};
    for (const auto& [from, to] : presets) {
        if (detail::equal_ignoring_case(from, old)) return to;
    }
    return {};
}

ExpressionOverride override_of(const Value& json) {
    const std::string kind = json.text("none");
    return kind == "block"   ? ExpressionOverride::block
           : kind == "blend" ? ExpressionOverride::blend
                             : ExpressionOverride::none;
}

Color target_color(const Value& json, bool srgb) {
    const std::vector<double> parts = json.numbers({1, 1, 1, 1});
    const auto part = [&](std::size_t index) {
        const double value = std::clamp(parts[index], 0.0, 1e4);
        return srgb && index < 3 ? scene::srgb_to_linear(std::min(value, 100.0)) : static_cast<float>(value);
    };
    return {part(0), part(1), part(2), part(3)};
}

GazeRange range_of(const Value& angle, const Value& output, GazeKind kind) {
    const bool turns = kind == GazeKind::joints;
    const double most = std::clamp(output.number(turns ? 10 : 1), -180.0, 180.0);
    return {static_cast<float>(std::clamp(angle.number(90), 0.0, 180.0) * scene::radians_per_degree),
            static_cast<float>(turns ? most * scene::radians_per_degree : most)};
}

/// The two versions differ only in these names.
Gaze with_ranges(Gaze gaze, const Value& json, std::string_view prefix, std::string_view angle,
                 std::string_view output) {
    const std::pair<GazeRange*, std::string_view> ranges[] = {{&gaze.inward, "HorizontalInner"},
                                                              {&gaze.outward, "HorizontalOuter"},
                                                              {&gaze.downward, "VerticalDown"},
                                                              {&gaze.upward, "VerticalUp"}};
    for (const auto& [range, suffix] : ranges) {
        const std::string name = detail::concat(prefix, suffix);
        *range = range_of(json[name][angle], json[name][output], gaze.kind);
    }
    return gaze;
}

/// Calls `visit(name, json)` for the presets and then the author's own.
template <class Visit>
void for_each_expression(const Value& expressions, const Visit& visit) {
    for (const std::string_view kind : {"preset", "custom"}) {
        for (const std::string_view name : expressions[kind].keys()) visit(name, expressions[kind][name]);
    }
}

class FaceReader {
public:
    FaceReader(const Document& document, std::span<const NodeLink> links, scene::Scene& scene)
        : document_(document), links_(links), scene_(scene) {}

    void read_groups(const Value& groups) {
        std::multimap<std::size_t, const NodeLink*> users;  // of each mesh
        for (std::size_t node = 0; node < links_.size(); ++node) {
            if (links_[node].morph_count > 0)
                users.emplace(document_.root["nodes"].at(node)["mesh"].whole(), &links_[node]);
        }
        std::multimap<std::string_view, std::uint32_t> materials;
        for (std::uint32_t index = 0; index < scene_.surfaces.size(); ++index)
            materials.emplace(scene_.surfaces[index].material.name, index);
        for (const Value& group : groups.items()) {
            Expression expression{.name = std::string(preset_name(group["presetName"].text(""))),
                                  .label = group["name"].text(""),
                                  .binary = group["isBinary"].flag(false)};
            if (expression.name.empty()) expression.name = expression.label;
            for (const Value& bind : group["binds"].items()) {
                if (bind["mesh"].number(-1) < 0) continue;
                const auto [first, last] = users.equal_range(bind["mesh"].whole());
                if (first == last) warn_of(expression, "a morph that does not exist");
                for (auto user = first; user != last; ++user)
                    add_morph(*user->second, bind["index"], bind["weight"].number(100) / 100, expression);
            }
            for (const Value& bind : group["materialValues"].items()) {
                const std::string property = bind["propertyName"].text(""), name = bind["materialName"].text("");
                if (property != "_Color" && property != "_EmissionColor") {
                    warn_of(expression, "a change of " + detail::quote(property) + ", which a clone cannot show");
                    continue;
                }
                const Color color = target_color(bind["targetValue"], property == "_Color");
                for (auto [material, last] = materials.equal_range(name); material != last; ++material) {
                    document_.source.expand(sizeof(ExpressionColor));
                    expression.colors.push_back({material->second, property != "_Color", color});
                }
            }
            add(std::move(expression));
        }
    }

    void read_expression(std::string_view name, const Value& json) {
        Expression expression{.name = std::string(name),
                              .binary = json["isBinary"].flag(false),
                              .blink = override_of(json["overrideBlink"]),
                              .look = override_of(json["overrideLookAt"]),
                              .mouth = override_of(json["overrideMouth"])};
        for (const Value& bind : json["morphTargetBinds"].items())
            add_morph(links_[bind["node"].index(links_.size())], bind["index"], bind["weight"].number(1), expression);
        for (const Value& bind : json["materialColorBinds"].items()) {
            const std::string& type = bind["type"].text();
            if (type == "color" || type == "emissionColor") {
                expression.colors.push_back({bind["material"].index(scene_.surfaces.size()), type != "color",
                                             target_color(bind["targetValue"], false)});
            } else {
                warn_of(expression, "a change of " + detail::quote(type) + ", which a clone cannot show");
            }
        }
        if (json["textureTransformBinds"].size() > 0)
            warn_of(expression, "a moving texture, which a clone cannot show");
        add(std::move(expression));
    }

    /// A character of VRM 0 faces -Z.
    void read_first_person(const Value& json) {
        const Gaze gaze = start_gaze(json["lookAtTypeName"].text("Bone") == "Bone", json["firstPersonBoneOffset"], -1);
        scene_.face.gaze = with_ranges(gaze, json, "lookAt", "xRange", "yRange");
    }

    void read_look_at(const Value& json) {
        const Gaze gaze = start_gaze(json["type"].text("bone") == "bone", json["offsetFromHeadBone"], 1);
        scene_.face.gaze = with_ranges(gaze, json, "rangeMap", "inputMaxValue", "outputScale");
    }

    /// An expression's weight is the x of a node's translation, and the gaze is another's rotation.
    void read_tracks(const Value& json) {
        const auto node_of = [&](const Value& owner) { return links_[owner["node"].index(links_.size())].node; };
        std::multimap<std::uint32_t, std::string_view> names;
        for_each_expression(json["expressions"],
                            [&](std::string_view name, const Value& track) { names.emplace(node_of(track), name); });
        const std::uint32_t gaze = json["lookAt"]["node"] ? node_of(json["lookAt"]) : no_index;
        const auto weight = [](const scene::Trs& local) { return local.translation.x; };
        const auto turn = [](const scene::Trs& local) { return local.rotation; };
        for (scene::Take& take : scene_.takes) {
            for (const scene::NodeMotion& motion : take.nodes) {
                if (motion.node == gaze) take.face.gaze = scene::map_signal(motion.local, turn);
                for (auto [name, last] = names.equal_range(motion.node); name != last; ++name) {
                    document_.source.expand(sizeof(scene::ExpressionMotion) + name->second.size());
                    take.face.expressions.push_back(
                        {std::string(name->second), scene::map_signal(motion.local, weight)});
                }
            }
        }
    }

private:
    void warn_of(const Expression& expression, const std::string& what) const {
        document_.source.warnings.add("expression " + detail::quote(expression.name) + " is read without " + what);
    }

    void add_morph(const NodeLink& link, const Value& index, double weight, Expression& expression) const {
        if (index.number(-1) < 0 || index.whole() >= link.morph_count)
            return warn_of(expression, "a morph that does not exist");
        document_.source.expand(sizeof(ExpressionMorph));
        expression.morphs.push_back(
            {link.first_morph + index.index(link.morph_count), static_cast<float>(std::clamp(weight, 0.0, 1.0))});
    }

    void add(Expression expression) {
        if (names_.insert(expression.name).second) return scene_.face.expressions.push_back(std::move(expression));
        document_.source.warnings.add("a second expression named " + detail::quote(expression.name) + " is left out");
    }

    std::uint32_t joint_of(anatomy::Part part, int side = anatomy::left) const {
        const auto found = std::ranges::find(scene_.roles, anatomy::role_of(part, side), &anatomy::StatedRole::role);
        return found == scene_.roles.end() ? no_index : found->node;
    }

    /// `facing` is the z of the character's front. The kind is none where there is no head, or no eye to turn.
    Gaze start_gaze(bool by_joints, const Value& offset, double facing) const {
        Gaze gaze{.head = joint_of(anatomy::Part::head),
                  .left_eye = joint_of(anatomy::Part::eye, anatomy::left),
                  .right_eye = joint_of(anatomy::Part::eye, anatomy::right),
                  .origin = vrm_vector(offset, {0, 0.06f, 0})};
        if (gaze.head == no_index || (by_joints && gaze.left_eye == no_index && gaze.right_eye == no_index)) return {};
        gaze.kind = by_joints ? GazeKind::joints : GazeKind::expressions;
        const glm::dmat3 to_head = glm::inverse(glm::dmat3(scene::evaluate(scene_).worlds[gaze.head]));
        const auto in_head = [&](double x, double y, double z) {
            const Vec3 way = scene::narrow(glm::normalize(to_head * scene::Vector(x, y, z)));
            if (!(std::abs(length(way) - 1) < 1e-3f)) throw scene::ImportError("the head has no size");
            return way;
        };
        gaze.front = in_head(0, 0, facing);
        gaze.up = in_head(0, 1, 0);
        gaze.left = in_head(facing, 0, 0);
        return gaze;
    }

    const Document& document_;
    std::span<const NodeLink> links_;
    scene::Scene& scene_;
    std::set<std::string> names_;
};

bool has_toon_shading(const Value& materials) {
    return materials.is_array() && std::ranges::any_of(materials.items(), [](const Value& material) {
               return material.member("shader").is_text() && material["shader"].text() == "VRM/MToon";
           });
}

}  // namespace

void read_vrm_face(const Document& document, std::span<const NodeLink> links, scene::Scene& scene) {
    const Value extensions = document.root["extensions"];
    FaceReader reader(document, links, scene);
    if (const Value vrm = extensions.member("VRMC_vrm")) {
        document.read_or_warn("the face", [&] {
            for_each_expression(vrm["expressions"], [&](std::string_view name, const Value& json) {
                document.read_or_warn("an expression", [&] { reader.read_expression(name, json); });
            });
            if (vrm["lookAt"]) reader.read_look_at(vrm["lookAt"]);
        });
    } else if (const Value old = extensions.member("VRM")) {
        document.read_or_warn("part of the face",
                              [&] { reader.read_groups(old["blendShapeMaster"]["blendShapeGroups"]); });
        if (old.member("firstPerson"))
            document.read_or_warn("the gaze", [&] { reader.read_first_person(old["firstPerson"]); });
        if (has_toon_shading(old.member("materialProperties")))
            document.source.warnings.add("its MToon shading is left out; the plain materials stand in");
    }
    if (const Value animation = extensions.member("VRMC_vrm_animation"))
        document.read_or_warn("the motion of the face", [&] { reader.read_tracks(animation); });
}

}  // namespace bunshin::gltf
