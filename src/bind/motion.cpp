#include "bind/motion.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "bind/helpers.h"
#include "scene/keys.h"

namespace bunshin::scene {
namespace {

bool nearly_equal(const Matrix& a, const Matrix& b, double tolerance) {
    for (int column = 0; column < 4; ++column) {
        const Vector ours(a[column]), theirs(b[column]);
        if (!(glm::distance(ours, theirs) <= tolerance * (glm::length(theirs) + 0.01))) return false;
    }
    return true;
}

/// Nothing under a node of no size can be placed, whatever is done; the identity keeps the numbers finite.
Matrix undo(const Matrix& matrix) { return std::isnormal(glm::determinant(matrix)) ? glm::inverse(matrix) : Matrix(1); }

/// A product of constant matrices and signals.
class ProductSignal final : public Signal<Trs> {
public:
    struct Factor {
        SignalPtr<Trs> signal;
        bool inverted;
        Matrix after;
    };

    /// A mirror can be put in any axis. It goes where `stored_scale` has it, so that clips blend.
    ProductSignal(const Matrix& before, std::vector<Factor> factors, const Vector& stored_scale)
        : before_(before), factors_(std::move(factors)) {
        for (int axis = 0; axis < 3; ++axis) signs_[axis] = stored_scale[axis] < 0 ? -1 : 1;
    }

    Trs at(double seconds) const override {
        Matrix product = before_;
        for (const Factor& factor : factors_) {
            const Matrix local = to_matrix(factor.signal->at(seconds));
            product = product * (factor.inverted ? undo(local) : local) * factor.after;
        }
        for (int axis = 0; axis < 3; ++axis) product[axis] *= signs_[axis];
        Trs local = decompose(product);
        local.scale *= signs_;
        return local;
    }

    void list_keys(double start, double stop, KeyTimes& out) const override {
        for (const Factor& factor : factors_) factor.signal->list_keys(start, stop, out);
    }

private:
    Matrix before_;
    std::vector<Factor> factors_;
    Vector signs_{1};
};

}  // namespace

MotionBinder::MotionBinder(const Scene& character, const Scene& clips, const Partners& partners, const Frames& frames,
                           const Limits& limits)
    : ours_(character.nodes), theirs_(clips.nodes) {
    // A stretching helper that the clip file lacks would shear its bound child, so it is set aside in these clips.
    std::vector<std::uint32_t> children(ours_.size()), bound_children(ours_.size());
    for (std::size_t node = 0; node < ours_.size(); ++node) {
        if (ours_[node].parent == no_index) continue;
        ++children[ours_[node].parent];
        bound_children[ours_[node].parent] += partners[node] != no_index;
    }

    // A node's world is `frames.world * their world of partner * rest`, without the first two where there is no
    // partner.
    struct Footing {
        std::uint32_t partner = no_index;
        Matrix rest{1};
    };
    std::vector<Footing> footings(ours_.size());
    for (std::uint32_t node = 0; node < ours_.size(); ++node) {
        const Node& own = ours_[node];
        const Footing above = own.parent == no_index ? Footing{} : footings[own.parent];
        if (partners[node] != no_index) {
            const Matrix before = undo(above.rest) * (above.partner == no_index ? frames.world : Matrix(1));
            routes_.push_back({node, before, frames.joints[node], find_steps(above.partner, partners[node], limits)});
            footings[node] = {partners[node], frames.joints[node]};
        } else if (own.helper && stretches(own.local) && children[node] == 1 && bound_children[node] == 1) {
            routes_.push_back({node, Matrix(1), Matrix(1), {}});
            footings[node] = above;
        } else {
            footings[node] = {above.partner, above.rest * to_matrix(own.local)};
        }
    }
}

std::vector<MotionBinder::Step> MotionBinder::find_steps(std::uint32_t from, std::uint32_t to,
                                                         const Limits& limits) const {
    std::vector<Step> up, down;
    while (from != to) {
        // Parents come first, so the later of the two is not above the other.
        const bool upward = to == no_index || (from != no_index && from > to);
        std::uint32_t& node = upward ? from : to;
        (upward ? up : down).push_back({node, upward});
        node = theirs_[node].parent;
        if (up.size() + down.size() > limits.nesting) {
            throw ImportError(detail::concat("the way between two bound joints passes the limit of ", limits.nesting,
                                             " levels of nesting"),
                              ErrorCode::limit_exceeded);
        }
    }
    up.insert(up.end(), down.rbegin(), down.rend());
    return up;
}

SignalPtr<Trs> MotionBinder::follow(const Route& route, const std::vector<SignalPtr<Trs>>& signals) const {
    Matrix before = route.before;
    std::vector<ProductSignal::Factor> factors;
    const auto append = [&](const Matrix& constant) { (factors.empty() ? before : factors.back().after) *= constant; };
    for (const Step& step : route.steps) {
        if (signals[step.node]) {
            factors.push_back({signals[step.node], step.upward, Matrix(1)});
        } else {
            const Matrix local = to_matrix(theirs_[step.node].local);
            append(step.upward ? undo(local) : local);
        }
    }
    append(route.after);

    const Trs& stored = ours_[route.node].local;
    if (factors.empty()) {
        if (nearly_equal(before, to_matrix(stored), 1e-6)) return nullptr;
        return combine(ProductSignal(before, {}, stored.scale).at(0), nullptr, nullptr, nullptr);
    }
    const ProductSignal::Factor& first = factors.front();
    if (factors.size() == 1 && !first.inverted && nearly_equal(before, Matrix(1), 1e-9) &&
        nearly_equal(first.after, Matrix(1), 1e-9)) {
        return first.signal;
    }
    return std::make_shared<ProductSignal>(before, std::move(factors), stored.scale);
}

std::vector<NodeMotion> MotionBinder::bind(const Take& take) const {
    std::vector<SignalPtr<Trs>> signals(theirs_.size());
    for (const NodeMotion& motion : take.nodes) signals[motion.node] = motion.local;
    std::vector<NodeMotion> motions;
    for (const Route& route : routes_) {
        if (SignalPtr<Trs> signal = follow(route, signals)) motions.push_back({route.node, std::move(signal)});
    }
    return motions;
}

}  // namespace bunshin::scene
