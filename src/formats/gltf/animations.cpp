#include "formats/gltf/animations.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "base/text.h"
#include "formats/gltf/transforms.h"
#include "scene/keys.h"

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

/// KHR_animation_pointer can spell the usual targets too, as in "/nodes/3/rotation".
std::optional<Target> target_of(const Value& json, std::size_t nodes) {
    const Value pointer = json.extension("KHR_animation_pointer")["pointer"];
    if (!pointer)
        return json["node"] ? std::optional(Target{json["node"].index(nodes), json["path"].text()}) : std::nullopt;
    constexpr std::string_view prefix = "/nodes/";
    const std::string& text = pointer.text();
    if (!text.starts_with(prefix)) return std::nullopt;
    std::uint32_t node = 0;
    const auto [slash, error] = std::from_chars(text.data() + prefix.size(), text.data() + text.size(), node);
    if (error != std::errc{} || node >= nodes || *slash != '/') pointer.fail("does not lead to a node");
    return Target{node, slash + 1};
}

class TakeReader {
public:
    TakeReader(Document& document, std::span<const NodeLink> links) : document_(document), links_(links) {}

    scene::Take read(const Value& json, const scene::Scene& scene) && {
        scene::Take take;
        for (const Value& channel : json["channels"].items()) {
            const Value sampler = json["samplers"].item(channel["sampler"]);
            const ArrayPtr times = document_.accessors.array(sampler["input"], 1);
            if (times->size() > 0) take.duration = std::max<double>(take.duration, times->numbers.back());
            const std::optional<Target> target = target_of(channel["target"], links_.size());
            if (!target || !add_channel(*target, sampler)) {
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
        return take;
    }

private:
    struct Parts {
        SignalPtr<scene::Vector> translation, scale;
        SignalPtr<scene::Quaternion> rotation;
    };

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
                morphs_[link.first_morph + slot] = sampler.signal([](const float* at) -> double { return *at; }, slot);
            }
        } else {
            return false;
        }
        return true;
    }

    Document& document_;
    std::span<const NodeLink> links_;
    std::map<std::uint32_t, Parts> nodes_;
    std::map<std::uint32_t, SignalPtr<double>> morphs_;
};

}  // namespace

void read_animations(Document& document, std::span<const NodeLink> links, scene::Scene& scene) {
    const Value animations = document.root["animations"];
    for (std::size_t index = 0; index < animations.size(); ++index) {
        scene::Take take = TakeReader(document, links).read(animations.at(index), scene);
        take.name = animations.at(index)["name"].text("");
        if (take.name.empty()) {
            take.name = animations.size() == 1 ? document.source.name : concat(document.source.name, '.', index);
        }
        scene.takes.push_back(std::move(take));
    }
}

}  // namespace bunshin::gltf
