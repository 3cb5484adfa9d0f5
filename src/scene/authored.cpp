#include "scene/authored.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace bunshin::scene {
namespace {

/// Scales that went through a matrix differ by about this much when they are meant to be equal.
constexpr double rounding_noise = 2e-6;

bool is_uneven(const Vector& v) {
    return std::max(std::abs(v.y - v.x), std::abs(v.z - v.x)) > rounding_noise * std::abs(v.x);
}

/// Between keys a curve is a cubic, which its ends and two points inside settle.
template <class Test>
bool ever(const Triple& triple, const KeyRange& range, Test test) {
    if (test(triple.value)) return true;
    if (!triple.driven()) return false;
    KeyTimes times{{range.start, range.stop}, {}};
    triple.list_keys(range.start, range.stop, times);
    std::sort(times.keys.begin(), times.keys.end());
    times.keys.erase(std::unique(times.keys.begin(), times.keys.end()), times.keys.end());
    double last = times.keys.front();
    for (const double time : times.keys) {
        for (const double share : {0.0, 1.0 / 3, 2.0 / 3}) {
            if (test(triple.at(time + (last - time) * share))) return true;
        }
        last = time;
    }
    return false;
}

Matrix shear_matrix(const Vector& shear) {
    Matrix matrix(1);
    matrix[1][0] = shear.x;
    matrix[2][0] = shear.y;
    matrix[2][1] = shear.z;
    return matrix;
}

/// A scale of zero cannot be cancelled, and is let through.
Vector cancellable(Vector scale) {
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(scale[axis]) < 1e-12) scale[axis] = 1;
    }
    return scale;
}

/// The locals of a node and its helpers, from the top down. A helper that the node lacks is the identity.
struct Chain {
    Trs scale_helper, shear_helper, node;
};

/// `get` gives a triple's numbers at the time in question.
template <class Get>
Chain solve(const AuthoredTransform& transform, const Trs& offset, Helpers helpers, const Quaternion& turn, Get get) {
    const auto fixed_turn = [&](const Triple& triple) {
        const Vector angles = get(triple);
        return angles == Vector(0) ? Quaternion(1, 0, 0, 0) : from_euler(angles, EulerOrder::xyz);
    };
    const Quaternion rotation = fixed_turn(transform.orient) * turn * fixed_turn(transform.axis);
    const Vector scale = get(transform.scale), cancelled = cancellable(get(transform.cancelled_scale));
    const Vector rotate_pivot = get(transform.rotate_pivot), scale_pivot = get(transform.scale_pivot);
    const Matrix shear = shear_matrix(get(transform.shear));
    const Vector lever =
        get(transform.scale_shift) + scale_pivot - rotate_pivot - transform_point(shear, scale * scale_pivot);
    const Vector translation =
        get(transform.translate) + get(transform.rotate_shift) + rotate_pivot + rotation * lever / cancelled;

    Chain chain;
    Trs& turned = helpers.shear ? chain.shear_helper : chain.node;
    turned = {translation, rotation, scale};
    if (helpers.shear) {
        const ShearedTrs parts = decompose_exactly(shear);
        turned.rotation = rotation * parts.outer.rotation;
        turned.scale = parts.outer.scale;
        chain.node = {Vector(0), parts.inner, scale};
    }
    if (helpers.scale) {
        chain.scale_helper.scale = 1.0 / cancelled;
        turned.translation *= cancelled;
    } else {
        turned.scale /= cancelled;
    }
    Trs& top = helpers.scale ? chain.scale_helper : turned;
    top = {offset.translation + offset.rotation * (offset.scale * top.translation), offset.rotation * top.rotation,
           offset.scale * top.scale};
    return chain;
}

Chain solve_stored(const AuthoredTransform& transform, const Trs& offset, Helpers helpers) {
    return solve(transform, offset, helpers, from_euler(transform.rotate.value, transform.order),
                 [](const Triple& triple) { return triple.value; });
}

class ChainSignal final : public Signal<Chain> {
public:
    ChainSignal(AuthoredTransform transform, const AuthoredNode& node)
        : transform_(std::move(transform)),
          offset_(node.offset),
          helpers_{node.scale_helper != no_index, node.shear_helper != no_index} {}

    Chain at(double seconds) const override {
        const Quaternion turn = transform_.turn ? transform_.turn->at(seconds)
                                                : from_euler(transform_.rotate.at(seconds), transform_.order);
        return solve(transform_, offset_, helpers_, turn,
                     [seconds](const Triple& triple) { return triple.at(seconds); });
    }
    void list_keys(double start, double stop, KeyTimes& out) const override {
        for (const auto triple : AuthoredTransform::triples()) (transform_.*triple).list_keys(start, stop, out);
        if (transform_.turn) transform_.turn->list_keys(start, stop, out);
    }

private:
    AuthoredTransform transform_;
    Trs offset_;
    Helpers helpers_;
};

}  // namespace

void KeyRange::include(double seconds) {
    start = empty ? seconds : std::min(start, seconds);
    stop = empty ? seconds : std::max(stop, seconds);
    empty = false;
}

Vector Triple::at(double seconds) const {
    Vector result = value;
    for (int axis = 0; axis < 3; ++axis) {
        if (curves[axis]) result[axis] = curves[axis]->at(seconds);
    }
    return result;
}

void Triple::list_keys(double start, double stop, KeyTimes& out) const {
    for (const SignalPtr<double>& curve : curves) {
        if (curve) curve->list_keys(start, stop, out);
    }
}

bool Triple::uneven(const KeyRange& range) const { return ever(*this, range, is_uneven); }

bool AuthoredTransform::driven() const {
    constexpr auto all = triples();
    return turn || std::any_of(all.begin(), all.end(), [this](auto triple) { return (this->*triple).driven(); });
}

Matrix AuthoredTransform::matrix() const {
    const Chain chain = solve_stored(*this, {}, {true, shear.value != Vector(0)});
    return offset * to_matrix(chain.scale_helper) * to_matrix(chain.shear_helper) * to_matrix(chain.node);
}

void Helpers::allow_for(const AuthoredTransform& transform, const KeyRange& range) {
    scale = scale || transform.cancelled_scale.uneven(range);
    shear = shear || ever(transform.shear, range, [](const Vector& v) { return glm::length(v) > rounding_noise; });
}

AuthoredNode add_authored_node(Scene& scene, const std::string& name, std::uint32_t parent,
                               const AuthoredTransform& transform, Helpers helpers) {
    const auto add_helper = [&](const char* suffix, const Trs& local) {
        return parent = scene.add_node({name + suffix, parent, local, true});
    };
    AuthoredNode added;
    if (transform.offset != Matrix(1)) {
        const ShearedTrs offset = decompose_exactly(transform.offset);
        if (offset.sheared || is_uneven(offset.outer.scale)) {
            add_helper("$offset", offset.outer);
            added.offset.rotation = offset.inner;
        } else {
            added.offset = offset.outer;
        }
    }
    const Chain chain = solve_stored(transform, added.offset, helpers);
    if (helpers.scale) added.scale_helper = add_helper("$scale", chain.scale_helper);
    if (helpers.shear) added.shear_helper = add_helper("$shear", chain.shear_helper);
    added.node = scene.add_node({name, parent, chain.node});
    return added;
}

void add_motion(const AuthoredNode& node, const AuthoredTransform& transform, std::vector<NodeMotion>& out) {
    const SignalPtr<Chain> chain = std::make_shared<ChainSignal>(transform, node);
    const auto add = [&](std::uint32_t index, Trs Chain::*link) {
        if (index != no_index) out.push_back({index, map_signal(chain, [link](const Chain& c) { return c.*link; })});
    };
    add(node.scale_helper, &Chain::scale_helper);
    add(node.shear_helper, &Chain::shear_helper);
    add(node.node, &Chain::node);
}

}  // namespace bunshin::scene
