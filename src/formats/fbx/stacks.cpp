// The takes of 7x00: stacks hold layers, layers hold curve nodes, and curve nodes tie curves to properties.

#include <algorithm>
#include <map>
#include <tuple>

#include "formats/fbx/layers.h"
#include "formats/fbx/takes.h"

namespace bunshin::fbx {
namespace {

constexpr std::string_view component_names[] = {"d|X", "d|Y", "d|Z"};

/// The curve of a scalar property counts as x.
int axis_of(std::string_view component) {
    const bool named = component.size() == 3 && (component[2] == 'Y' || component[2] == 'Z');
    return named ? component[2] - 'X' : 0;
}

/// A curve node's hold on a property.
struct Binding {
    const Object* target;
    std::string_view property;
    std::size_t layer;  ///< Its place in the stack.
    const Object* curve_node;

    bool same_property(const Binding& other) const { return target == other.target && property == other.property; }
};

class StackReader {
public:
    explicit StackReader(File& file)
        : file_(file), reader_(file.settings), slots_(file.objects.all().size(), no_index) {
        for (const Record take : file.document.root()["Takes"]) {
            if (take.name() == "Take") listed_takes_.try_emplace(take.text(), take);
        }
    }

    StoredTake read(const Object& stack) {
        timing_ = {};
        const std::vector<const Object*> layers = stack.children_of(Kind::layer);
        const std::vector<Binding> bindings = find_bindings(layers);
        const std::vector<Channel> weights = read_weights(layers, bindings);

        StoredTake stored;
        stored.motions.reserve(bindings.size());
        for (auto binding = bindings.begin(); binding != bindings.end();) {
            const Binding& first = *binding;
            Channel base = first.layer == 0 ? read_channel(*binding++) : Channel{stored_value(first)};
            std::vector<LayerValue> above;
            for (; binding != bindings.end() && binding->same_property(first); ++binding) {
                above.emplace_back(file_.objects.properties(*layers[binding->layer]), first.property,
                                   read_channel(*binding), weights[binding->layer]);
            }
            if (first.target->kind == Kind::layer) continue;
            stored.motions.push_back({first.target, first.property, apply_layers(std::move(base), std::move(above))});
        }
        stored.take = timing_.make_take(stack.name(), stated_span(stack), file_.settings);
        return stored;
    }

private:
    /// Sorted by property and then by layer, one at most for each.
    std::vector<Binding> find_bindings(const std::vector<const Object*>& layers) const {
        std::vector<Binding> bindings;
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            if (file_.objects.properties(*layers[layer]).flag("Mute", false)) continue;
            for (const Link& node : layers[layer]->children) {
                const Object& curve_node = *node.object;
                if (curve_node.kind != Kind::curve_node) continue;
                // Stacks may share layers, and layers curve nodes, so a small file can ask for a great deal.
                file_.source.expand((1 + curve_node.parents.size()) * (1 + curve_node.children.size()),
                                    sizeof(PropertyMotion));
                for (const Link& target : curve_node.parents) {
                    if (!target.property.empty())
                        bindings.push_back({target.object, target.property, layer, &curve_node});
                }
            }
        }
        std::sort(bindings.begin(), bindings.end(), [](const Binding& a, const Binding& b) {
            return std::tie(a.target, a.property, a.layer, a.curve_node) <
                   std::tie(b.target, b.property, b.layer, b.curve_node);
        });
        const auto repeat = [](const Binding& a, const Binding& b) { return a.same_property(b) && a.layer == b.layer; };
        bindings.erase(std::unique(bindings.begin(), bindings.end(), repeat), bindings.end());
        return bindings;
    }

    std::vector<Channel> read_weights(const std::vector<const Object*>& layers, const std::vector<Binding>& bindings) {
        std::vector<Channel> weights;
        weights.reserve(layers.size());
        for (const Object* layer : layers) {
            const Binding wanted{layer, "Weight", 0, nullptr};
            const auto found = std::partition_point(bindings.begin(), bindings.end(), [&](const Binding& each) {
                return std::tie(each.target, each.property) < std::tie(wanted.target, wanted.property);
            });
            const bool animated = found != bindings.end() && found->same_property(wanted);
            weights.push_back(animated ? read_channel(*found)
                                       : Channel{{file_.objects.properties(*layer).number("Weight", 100), 0, 0}});
        }
        return weights;
    }

    /// 0 for the properties that hold no number. They mean nothing to us, and must not stop the file from loading.
    scene::Vector stored_value(const Binding& binding) const {
        const Properties& properties = file_.objects.properties(*binding.target);
        const scene::Vector neutral(binding.property == "Lcl Scaling" ? 1 : 0);
        return properties.holds_number(binding.property) ? properties.vector(binding.property, neutral) : neutral;
    }

    Channel read_channel(const Binding& binding) {
        scene::Vector still(0);
        std::array<scene::SignalPtr<double>, 3> parts;
        std::array<bool, 3> keyed{};
        for (const Link& link : binding.curve_node->children) {
            const Curve* const curve = link.object->kind == Kind::curve ? read_curve(*link.object) : nullptr;
            const int axis = axis_of(link.property);
            if (!curve || keyed[axis]) continue;
            timing_.add(*curve);
            keyed[axis] = true;
            still[axis] = curve->value;
            parts[axis] = curve->signal;
        }
        if (keyed[0] && keyed[1] && keyed[2]) return Channel::from_parts(still, parts);

        const Properties& defaults = file_.objects.properties(*binding.curve_node);
        const std::string scalar_name = "d|" + std::string(binding.property);
        const scene::Vector stored = stored_value(binding);
        for (int axis = 0; axis < 3; ++axis) {
            if (keyed[axis]) continue;
            const bool scalar = axis == 0 && defaults.holds_number(scalar_name);
            still[axis] = defaults.number(scalar ? scalar_name : component_names[axis], stored[axis]);
        }
        return Channel::from_parts(still, parts);
    }

    /// Valid until the next call; null if the curve has no keys.
    const Curve* read_curve(const Object& object) {
        std::uint32_t& slot = slots_[object.index];
        if (slot == no_index) {
            slot = static_cast<std::uint32_t>(curves_.size());
            curves_.push_back(reader_.read_object(object.record));
        }
        const std::optional<Curve>& curve = curves_[slot];
        return curve ? &*curve : nullptr;
    }

    std::optional<TimeSpan> stated_span(const Object& stack) const {
        const Properties& properties = file_.objects.properties(stack);
        for (const std::string kind : {"Local", "Reference"}) {
            const std::int64_t start = properties.integer(kind + "Start", 0),
                               stop = properties.integer(kind + "Stop", 0);
            const bool single_frame = stop == start && start != 0;
            if (stop > start || single_frame)
                return TimeSpan{file_.settings.seconds(start), file_.settings.seconds(stop)};
        }
        const auto listed = listed_takes_.find(stack.stored_name);
        return listed == listed_takes_.end() ? std::nullopt : span_of_take(listed->second, file_.settings);
    }

    File& file_;
    CurveReader reader_;
    TakeTiming timing_;
    std::vector<std::uint32_t> slots_;  ///< For each object, its place in `curves_` once it has been read.
    std::vector<std::optional<Curve>> curves_;
    std::map<std::string_view, Record> listed_takes_;
};

}  // namespace

std::vector<StoredTake> read_stacks(File& file) {
    StackReader reader(file);
    std::vector<StoredTake> takes;
    for (const Object& object : file.objects.all()) {
        if (object.kind == Kind::stack) takes.push_back(reader.read(object));
    }
    return takes;
}

}  // namespace bunshin::fbx
