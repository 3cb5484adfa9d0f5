#include "formats/gltf/animations.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "base/text.h"
#include "formats/gltf/transforms.h"
#include "scene/keys.h"
#include "scene/visibility.h"

namespace bunshin::gltf {
namespace {

using detail::concat;
using scene::Interpolation;
using scene::SignalPtr;

Interpolation interpolation_of(const Value& json) {
    const std::string name = json.text("LINEAR");
    if (name == "STEP") return Interpolation::step;
    if (name == "CUBICSPLINE") return Interpolation::hermite;
    if (name != "LINEAR") json.fail("is not LINEAR, STEP or CUBICSPLINE");
    return Interpolation::linear;
}

/// A sampler whose output has `per_key` elements of `width` numbers for each value.
class Sampler {
public:
    Sampler(const Value& json, std::size_t width, std::size_t per_key, Document& document)
        : interpolation_(interpolation_of(json["interpolation"])),
          times_(document.accessors.array(json["input"], 1)),
          output_(document.accessors.array(json["output"], width)),
          per_key_(per_key) {
        if (!std::ranges::is_sorted(times_->numbers)) json["input"].fail("has times that run backwards");
        const std::size_t expected = times_->size() * per_key * (cubic() ? 3 : 1);
        if (output_->size() != expected) {
            json["output"].fail(concat("has ", output_->size(), " elements, and its keys need ", expected));
        }
        document.source.expand(expected, (width + 1) * sizeof(double));
    }

    /// The signal of the `slot`th element of each value. `make` turns an element's numbers into a T.
    template <class Make>
    auto signal(const Make& make, std::size_t slot = 0) const {
        scene::Keys<decltype(make((*output_)[0]))> keys;
        keys.interpolation = interpolation_;
        keys.times.assign(times_->numbers.begin(), times_->numbers.end());
        const auto element = [&](std::size_t value) { return make((*output_)[value * per_key_ + slot]); };
        for (std::size_t key = 0; key < keys.times.size(); ++key) {
            keys.values.push_back(element(cubic() ? 3 * key + 1 : key));
            if (!cubic()) continue;
            keys.in_slopes.push_back(element(3 * key));
            keys.out_slopes.push_back(element(3 * key + 2));
        }
        return scene::make_signal(std::move(keys));
    }

    SignalPtr<scene::Quaternion> rotation() const {
        if (cubic()) return signal(make_quaternion<float>);
        return signal([](const float* xyzw) { return glm::normalize(make_quaternion(xyzw)); });
    }

private:
    bool cubic() const { return interpolation_ == Interpolation::hermite; }

    Interpolation interpolation_;
    ArrayPtr times_, output_;
    std::size_t per_key_;
};

struct Target {
    std::uint32_t node = 0;  ///< The file's index.
    std::string path;
};

/// The number that follows `prefix`, and what follows that. Nothing if the text does not start so.
std::optional<std::pair<std::uint32_t, std::string_view>> numbered(std::string_view text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return std::nullopt;
    std::uint32_t number = no_index;
    const char* const end = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number).ptr;
    return std::pair(number, text.substr(static_cast<std::size_t>(end - text.data())));
}

/// For each mesh, the nodes that take their weights from it.
using MeshUsers = std::multimap<std::size_t, std::uint32_t>;

/// KHR_animation_pointer can spell the usual targets too, as in "/nodes/3/rotation".
std::vector<Target> targets_of(const Value& json, std::size_t nodes, const MeshUsers& users) {
    const Value pointer = json.extension("KHR_animation_pointer")["pointer"];
    std::vector<Target> targets;
    if (!pointer) {
        if (json["node"]) targets.push_back({json["node"].index(nodes), json["path"].text()});
    } else if (const auto node = numbered(pointer.text(), "/nodes/")) {
        if (node->first >= nodes || !node->second.starts_with('/')) pointer.fail("does not lead to a node");
        targets.push_back({node->first, std::string(node->second.substr(1))});
    } else if (const auto mesh = numbered(pointer.text(), "/meshes/"); mesh && mesh->second.starts_with("/weights")) {
        for (auto [user, end] = users.equal_range(mesh->first); user != end; ++user)
            targets.push_back({user->second, std::string(mesh->second.substr(1))});
    }
    return targets;
}

class TakeReader {
public:
    TakeReader(Document& document, std::span<const NodeLink> links) : document_(document), links_(links) {}

    scene::Take read(const Value& json, const MeshUsers& users, scene::Scene& scene) && {
        scene::Take take{.extras = json["extras"].dump()};
        for (const Value& channel : json["channels"].items()) {
            const Value sampler = json["samplers"].item(channel["sampler"]);
            const ArrayPtr times = document_.accessors.array(sampler["input"], 1);
            if (times->size() > 0) take.duration = std::max<double>(take.duration, times->numbers.back());
            bool plays = false;
            for (const Target& target : targets_of(channel["target"], links_.size(), users))
                plays |= add_channel(target, sampler);
            if (!plays) {
                document_.source.warnings.add("channels that move neither a node nor a morph are left out");
            }
        }
        for (const auto& [node, parts] : nodes_) {
            if (!parts.translation && !parts.rotation && !parts.scale) continue;
            take.nodes.push_back(
                {node, scene::combine(scene.nodes[node].local, parts.translation, parts.rotation, parts.scale)});
        }
        for (const auto& [morph, weight] : morphs_) {
            if (weight) take.morphs.push_back({morph, weight});
        }
        for (const auto& [node, curve] : visibility_) scene::key_visibility(scene, node, curve, take);
        return take;
    }

private:
    struct Parts {
        SignalPtr<scene::Vector> translation, scale;
        SignalPtr<scene::Quaternion> rotation;
    };

    static double scalar(const float* at) { return *at; }

    bool add_channel(const Target& target, const Value& json) {
        const NodeLink& link = links_[target.node];
        if (target.path == "translation") {
            nodes_[link.node].translation = Sampler(json, 3, 1, document_).signal(make_vector<float>);
        } else if (target.path == "scale") {
            nodes_[link.node].scale = Sampler(json, 3, 1, document_).signal(make_vector<float>);
        } else if (target.path == "rotation") {
            nodes_[link.node].rotation = Sampler(json, 4, 1, document_).rotation();
        } else if (target.path == "weights" && link.morph_count > 0) {
            const Sampler sampler(json, 1, link.morph_count, document_);
            for (std::uint32_t slot = 0; slot < link.morph_count; ++slot) {
                morphs_[link.first_morph + slot] = sampler.signal(scalar, slot);
            }
        } else if (const auto one = numbered(target.path, "weights/");
                   one && one->second.empty() && one->first < link.morph_count) {
            morphs_[link.first_morph + one->first] = Sampler(json, 1, 1, document_).signal(scalar);
        } else if (target.path == "extensions/KHR_node_visibility/visible") {
            document_.read_or_warn("keyed visibility",
                                   [&] { visibility_[link.node] = Sampler(json, 1, 1, document_).signal(scalar); });
        } else {
            return false;
        }
        return true;
    }

    Document& document_;
    std::span<const NodeLink> links_;
    std::map<std::uint32_t, Parts> nodes_;
    std::map<std::uint32_t, SignalPtr<double>> morphs_, visibility_;
};

}  // namespace

void read_animations(Document& document, std::span<const NodeLink> links, scene::Scene& scene) {
    const Value animations = document.root["animations"];
    MeshUsers users;
    for (std::uint32_t index = 0; index < links.size(); ++index) {
        const Value node = document.root["nodes"].at(index);
        if (links[index].morph_count > 0 && !node["weights"]) users.emplace(node["mesh"].whole(), index);
    }
    for (std::size_t index = 0; index < animations.size(); ++index) {
        scene::Take take = TakeReader(document, links).read(animations.at(index), users, scene);
        take.name = animations.at(index)["name"].text("");
        if (take.name.empty()) {
            take.name = animations.size() == 1 ? document.source.name : concat(document.source.name, '.', index);
        }
        scene.takes.push_back(std::move(take));
    }
}

}  // namespace bunshin::gltf
