#include "library/face_motion.h"

#include <algorithm>
#include <functional>
#include <map>

#include "base/face_mix.h"
#include "base/text.h"

namespace bunshin::library {
namespace {

struct FacePlay {
    Face face;
    std::vector<scene::SignalPtr<double>> weights;  ///< For each expression; null for one that is not keyed.
    scene::SignalPtr<scene::Quaternion> gaze;
};

/// Something that follows from the whole face at a moment.
template <class T>
class FaceSignal final : public scene::Signal<T> {
public:
    using Read = std::function<T(std::span<const float> weights, detail::Glance glance)>;

    FaceSignal(std::shared_ptr<const FacePlay> play, Read read) : play_(std::move(play)), read_(std::move(read)) {}

    T at(double seconds) const override {
        std::vector<float> weights;
        weights.reserve(play_->weights.size());
        for (const auto& weight : play_->weights)
            weights.push_back(weight ? static_cast<float>(weight->at(seconds)) : 0);
        std::optional<detail::Glance> glance;
        if (play_->gaze) glance = detail::glance_along({}, rotate(scene::narrow(play_->gaze->at(seconds)), {0, 0, 1}));
        const detail::Glance left = detail::mix_expressions(play_->face, glance, weights);
        return read_(weights, left);
    }

    void list_keys(double start, double stop, scene::KeyTimes& out) const override {
        for (const auto& weight : play_->weights) {
            if (weight) weight->list_keys(start, stop, out);
        }
        if (play_->gaze) play_->gaze->list_keys(start, stop, out);
    }

private:
    std::shared_ptr<const FacePlay> play_;
    Read read_;
};

void move_morphs(const std::shared_ptr<const FacePlay>& play, scene::Take& take, scene::Warnings& warnings) {
    std::map<std::uint32_t, std::vector<std::pair<std::size_t, float>>> shares;  // of expressions, for each morph
    for (std::size_t index = 0; index < play->weights.size(); ++index) {
        const Expression& expression = play->face.expressions[index];
        const bool looks = play->gaze && play->face.gaze.kind == GazeKind::expressions && detail::is_look(expression);
        if (!play->weights[index] && !looks) continue;
        for (const ExpressionMorph& bind : expression.morphs) shares[bind.morph].emplace_back(index, bind.weight);
        if (!expression.colors.empty())
            warnings.add("a clip cannot change colours, so those of " + detail::quote(expression.name) + " stay");
    }
    std::erase_if(take.morphs, [&](const scene::MorphMotion& motion) { return shares.contains(motion.morph); });
    for (const auto& entry : shares) {
        const auto sum = [parts = entry.second](std::span<const float> weights, detail::Glance) {
            double total = 0;
            for (const auto& [expression, share] : parts) total += weights[expression] * share;
            return total;
        };
        take.morphs.push_back({entry.first, std::make_shared<FaceSignal<double>>(play, sum)});
    }
}

void move_eyes(const scene::Scene& character, const std::shared_ptr<const FacePlay>& play, scene::Take& take) {
    const Gaze& gaze = character.face.gaze;
    for (const bool left : {true, false}) {
        const std::uint32_t eye = left ? gaze.left_eye : gaze.right_eye;
        if (!play->gaze || gaze.kind != GazeKind::joints || eye == no_index) continue;
        const Quat from_head = detail::head_to_parent(
            gaze, eye, [&](std::uint32_t node) { return scene::narrow(character.nodes[node].local.rotation); },
            [&](std::uint32_t node) { return character.nodes[node].parent; });
        const auto turned = [=, rest = character.nodes[eye].local](std::span<const float>, detail::Glance glance) {
            const Quat rotation = detail::eye_rotation(gaze, left, glance, from_head, scene::narrow(rest.rotation));
            return scene::Trs{rest.translation, scene::widen(rotation), rest.scale};
        };
        std::erase_if(take.nodes, [&](const scene::NodeMotion& motion) { return motion.node == eye; });
        take.nodes.push_back({eye, std::make_shared<FaceSignal<scene::Trs>>(play, turned)});
    }
}

}  // namespace

void play_face_motion(const scene::Scene& character, scene::Take& take, scene::Warnings& warnings) {
    if (take.face.expressions.empty() && !take.face.gaze) return;
    const auto play = std::make_shared<FacePlay>(FacePlay{character.face, {}, take.face.gaze});
    std::map<std::string_view, scene::SignalPtr<double>> unplayed;
    for (const scene::ExpressionMotion& motion : take.face.expressions) unplayed[motion.name] = motion.weight;
    for (const Expression& expression : character.face.expressions) {
        const auto found = unplayed.extract(expression.name);
        play->weights.push_back(found.empty() ? nullptr : found.mapped());
    }
    std::vector<std::string_view> names;
    names.reserve(unplayed.size());
    for (const auto& entry : unplayed) names.push_back(entry.first);
    if (!names.empty())
        warnings.add("these expressions are left out, as the character lacks them: " + detail::quote_list(names));
    if (play->gaze && character.face.gaze.kind == GazeKind::none)
        warnings.add("its gaze is left out, as the character does not say how its eyes move");
    move_morphs(play, take, warnings);
    move_eyes(character, play, take);
    take.face = {};
}

}  // namespace bunshin::library
