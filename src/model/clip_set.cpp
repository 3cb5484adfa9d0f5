#include "bunshin/clip_set.h"

#include <algorithm>
#include <utility>

#include "base/float_mode.h"
#include "base/text.h"
#include "clips/check_tracks.h"
#include "clips/clip_source.h"
#include "clips/layout.h"
#include "model/driven_rig.h"

namespace bunshin {
namespace detail {
namespace {

/// Joins a model's own clips and those of its sets in one PackedSet.
///
/// Lanes go to seats: one for each driver, whether the model has it or not, and then one for each other bone. So models
/// that have the same sets mostly have the same lanes, and then share the unpacked frames too.
class SetJoiner {
public:
    SetJoiner(const ModelData& model, const Pairing& pairing, const DrivenRig& rig)
        : model_(model), pairing_(pairing), rig_(rig), seat_bones_(rig.driver_bones) {
        bone_seats_.assign(rig.skeleton.bones.size(), no_index);
        for (std::uint32_t seat = 0; seat < seat_bones_.size(); ++seat) {
            if (seat_bones_[seat] != no_index) bone_seats_[seat_bones_[seat]] = seat;
        }
        for (std::uint32_t bone = 0; bone < bone_seats_.size(); ++bone) {
            if (bone_seats_[bone] != no_index) continue;
            bone_seats_[bone] = static_cast<std::uint32_t>(seat_bones_.size());
            seat_bones_.push_back(bone);
        }
    }

    /// `own` has been checked, and ends with the rest pose.
    PackedSet join(const Rig& rig, std::span<const ClipTracks> own, std::span<const ModelPtr> sets,
                   std::size_t working_bytes) const {
        PackedSet seats;
        lay_out(seats, needs_of_seats(rig, own, sets));
        PackedSet joined{.rotation_blocks = seats.rotation_blocks, .scalar_blocks = seats.scalar_blocks};
        joined.working = std::make_shared<WorkingMemory>(working_bytes);
        joined.clips.reserve(model_.clips.size() + sets.back()->clips().size() + 1);
        joined.lanes.reserve(bone_seats_.size());
        for (const std::uint32_t seat : bone_seats_) joined.lanes.push_back(seats.lanes[seat]);

        const auto own_clips = seat(own_source(make_compact(own), model_.morphs.size()), joined, joined.lanes,
                                    pack_clip(seats, seats_at_rest(), {.frame_count = 1}));
        add_clips(joined, own_clips, 0, own.size() - 1);
        for (std::size_t set = 0; set < sets.size(); ++set) {
            add_clips(joined, source_for(sets[set]->data(), pairing_.sets[set], seats, joined), 0,
                      sets[set]->clips().size());
        }
        add_clips(joined, own_clips, own.size() - 1, own.size());
        return joined;
    }

private:
    std::vector<LaneNeeds> needs_of_seats(const Rig& rig, std::span<const ClipTracks> own,
                                          std::span<const ModelPtr> sets) const {
        std::vector<LaneNeeds> needs(seat_bones_.size());
        const auto raise = [&](std::size_t seat, const LaneNeeds& more, bool ranks) {
            for (std::size_t i = 0; i < 3; ++i)
                needs[seat].storage[i] = std::max(needs[seat].storage[i], more.storage[i]);
            if (ranks) needs[seat].levels = std::max(needs[seat].levels, more.levels);
        };
        for (std::size_t index = 0; index < sets.size(); ++index) {
            const ModelData& set = sets[index]->data();
            for (std::size_t driver = 0; driver < pairing_.drivers.size(); ++driver) {
                const std::uint32_t joint = pairing_.sets[index].joints[driver].joint;
                if (joint != no_index) raise(driver, set.binding.set->needs[set.placements[joint].bone], true);
            }
        }
        const std::vector<LaneNeeds> of_bones = needs_of(rig, own);
        for (std::size_t bone = 0; bone < of_bones.size(); ++bone)
            raise(bone_seats_[bone], of_bones[bone], bone_seats_[bone] >= pairing_.drivers.size());
        return needs;
    }

    Skeleton seats_at_rest() const {
        Skeleton seats;
        seats.bones.reserve(seat_bones_.size());
        for (const std::uint32_t bone : seat_bones_)
            seats.bones.push_back(bone == no_index ? Bone{} : rig_.skeleton.bones[bone]);
        return seats;
    }

    /// The hips and what is above them go where the set says, scaled. Other joints move as far from their own rest.
    BoneFit fit_of(std::uint32_t driver, const PairedSet& set, const Transform& from, const Transform& own) const {
        const SetJoint& joint = set.joints[driver];
        const float gain = set.stride * joint.unit;
        const Vec3 bias = joint.travels ? joint.origin * set.stride - rig_.driver_shifts[driver]
                                        : own.position - from.position * gain;
        const auto ratio = [](float a, float b) { return b != 0 ? a / b : 1; };
        return {
            rig_.driver_bones[driver],
            {{gain, gain, gain}, bias},
            {{ratio(own.scale.x, from.scale.x), ratio(own.scale.y, from.scale.y), ratio(own.scale.z, from.scale.z)}}};
    }

    std::shared_ptr<const ClipSource> source_for(const ModelData& set, const PairedSet& paired, const PackedSet& seats,
                                                 const PackedSet& joined) const {
        const std::vector<Bone>& bones = set.binding.rig->bones;
        ClipSource source{set.binding.set->sources[0]->compact, std::vector<BoneFit>(bones.size()),
                          pair_morphs(set, model_)};
        std::vector<BoneLanes> lanes(bones.size());
        Skeleton blank = seats_at_rest();
        for (std::uint32_t driver = 0; driver < paired.joints.size(); ++driver) {
            if (paired.joints[driver].joint == no_index) continue;
            const std::uint32_t bone = set.placements[paired.joints[driver].joint].bone;
            Transform& rest = blank.bones[driver].rest;
            const BoneFit& fit = source.fits[bone] = fit_of(driver, paired, bones[bone].rest, rest);
            lanes[bone] = seats.lanes[driver];
            rest.rotation = bones[bone].rest.rotation;
            if (paired.joints[driver].travels) rest.position = fit.translation.value(bones[bone].rest.position);
            if (fit.bone == no_index) continue;
            const auto own = static_cast<std::uint16_t>(fit.bone);
            const auto [x, y, z] = rest.position;
            if (lanes[bone].rotation != no_index) source.defaults.push_back({own, Channel::rotation, 0, rest.rotation});
            if (lanes[bone].translation != no_index)
                source.defaults.push_back({own, Channel::translation, 0, {x, y, z, 0}});
        }
        return seat(std::move(source), joined, std::move(lanes), pack_clip(seats, blank, {.frame_count = 1}));
    }

    const ModelData& model_;
    const Pairing& pairing_;
    const DrivenRig& rig_;
    std::vector<std::uint32_t> seat_bones_, bone_seats_;
};

/// The clips that are from no set, then the rest pose.
std::vector<ClipTracks> own_clips_on(const DrivenRig& rig, const ModelData& model) {
    auto count = static_cast<std::uint32_t>(model.clips.size());
    for (const ModelPtr& set : model.clip_sets) count -= static_cast<std::uint32_t>(set->clips().size());
    const PackedSet& packed = *model.binding.set;
    std::vector<ClipTracks> clips;
    clips.reserve(count + 1);
    for (std::uint32_t clip = 0; clip <= count; ++clip)
        clips.push_back(on_driven_rig(model, rig, unpack(packed, clip < count ? clip : packed.rest_clip())));
    return clips;
}

Result<ModelPtr> join_sets(const ModelData& model, ModelData data, const Pairing& pairing, const Limits& limits) {
    for (std::size_t bone = 0; model.clip_sets.empty() && bone < model.bone_joints.size(); ++bone) {
        if (model.bone_joints[bone] == no_index && model.binding.set->lanes[bone] != BoneLanes{}) {
            return Error{ErrorCode::unsupported,
                         "the model was stored with a set whose joints it lacks; add both sets to the original"};
        }
    }
    const Result<DrivenRig> rig = make_driven_rig(model, pairing, data.meshes);
    if (!rig) return rig.error();
    if (rig->skeleton.bones.size() > most_compact_bones)
        return Error{ErrorCode::limit_exceeded, concat("together they have more than ", most_compact_bones, " bones")};
    const std::vector<ClipTracks> own = own_clips_on(*rig, model);
    const auto morphs = static_cast<std::uint32_t>(model.morphs.size());
    if (const Status sound = check_tracks(rig->skeleton, own, morphs); !sound) return sound.error();

    PackedSet joined =
        SetJoiner(model, pairing, *rig).join(make_rig(rig->skeleton), own, data.clip_sets, limits.working_bytes);
    data.placements = rig->placements;
    return seal_model(std::move(data), rig->skeleton, std::move(joined), limits.expanded_bytes);
}

}  // namespace
}  // namespace detail

Result<ModelPtr> with_clips(const ModelPtr& model, const ModelPtr& set, const Limits& limits) {
    const detail::DefaultFloats default_floats;
    using detail::concat;
    using detail::quote;
    if (!model || !set) return Error{ErrorCode::invalid_argument, "there is no model, or no clip set"};
    if (!is_clip_set(set->data())) {
        return Error{ErrorCode::invalid_argument,
                     concat(quote(set->name()), " is not a clip set: convert its source with --clips-only")};
    }
    if (set->convention() != model->convention()) {
        return Error{ErrorCode::invalid_argument,
                     concat("the clip set ", quote(set->name()), " and ", quote(model->name()),
                            " have different axes or units; see in_convention")};
    }
    detail::ModelData data = model->data();
    data.clip_sets.push_back(set);
    data.clips.insert(data.clips.end(), set->clips().begin(), set->clips().end());
    const Result<detail::Pairing> pairing = pair_joints(model->data(), data.clip_sets);
    if (!pairing) return pairing.error();
    const Result<ModelPtr> joined = detail::join_sets(model->data(), std::move(data), *pairing, limits);
    if (joined) return {*joined, pairing.warnings()};
    return Error{joined.error().code, concat("the clip set ", quote(set->name()), " does not fit ",
                                             quote(model->name()), ": ", joined.error().message)};
}

}  // namespace bunshin
