// Under hierarchical scaling a node's world scale is its parent's times its own, axis by axis, whichever way it is
// turned. That is the same as cancelling the parent's world scale, then multiplying the node's own scale by it.

#include "formats/xsi/clips.h"

namespace bunshin::xsi {
namespace {

using scene::AuthoredTransform;
using scene::SignalPtr;

class Product final : public scene::Signal<double> {
public:
    Product(SignalPtr<double> a, SignalPtr<double> b) : a_(std::move(a)), b_(std::move(b)) {}
    double at(double seconds) const override { return a_->at(seconds) * b_->at(seconds); }
    void list_keys(double start, double stop, scene::KeyTimes& out) const override {
        a_->list_keys(start, stop, out);
        b_->list_keys(start, stop, out);
    }

private:
    SignalPtr<double> a_, b_;
};

void inherit(AuthoredTransform& transform, const scene::Triple& parent) {
    transform.cancelled_scale = parent;
    for (int axis = 0; axis < 3; ++axis) {
        SignalPtr<double>& own = transform.scale.curves[axis];
        const SignalPtr<double>& inherited = parent.curves[axis];
        if (own && inherited) {
            own = std::make_shared<Product>(own, inherited);
        } else if (own || inherited) {
            const double factor = own ? parent.value[axis] : transform.scale.value[axis];
            own = scene::map_signal(own ? own : inherited, [factor](double value) { return value * factor; });
        }
    }
    transform.scale.value *= parent.value;
}

}  // namespace

void apply_hierarchical_scaling(Models& models, std::vector<Clip>& clips, scene::Source& source) {
    // Below an even scale the two kinds of scaling agree, so most characters are left as they are.
    std::vector<bool> uneven(models.list.size());
    for (std::size_t index = 0; index < uneven.size(); ++index)
        uneven[index] = models.list[index].transform.scale.uneven({});
    for (const Clip& clip : clips) {
        for (const auto& [index, transform] : clip.transforms) {
            uneven[index] = uneven[index] || transform.scale.uneven(clip.range);
        }
    }
    for (std::uint32_t index = 0; index < models.list.size(); ++index) {
        Model& model = models.list[index];
        if (!model.scales_by_axis || model.parent == no_index || !uneven[model.parent]) continue;
        uneven[index] = true;
        const scene::Triple& stored = models.list[model.parent].transform.scale;
        source.expand(clips.size(), sizeof(AuthoredTransform));
        for (Clip& clip : clips) {
            const auto parent = clip.transforms.find(model.parent);
            const bool rescaled = parent != clip.transforms.end() && parent->second.scale.driven();
            if (!rescaled && !clip.transforms.contains(index)) continue;
            inherit(clip.transforms.try_emplace(index, model.transform).first->second,
                    rescaled ? parent->second.scale : stored);
        }
        inherit(model.transform, stored);
    }
}

}  // namespace bunshin::xsi
