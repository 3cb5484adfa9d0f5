// Match: saving and restoring.

#include "base/hash.h"
#include "play/access.h"
#include "play/bullets/bullets_data.h"
#include "play/fighter/match_data.h"

namespace bunshin {

using namespace detail;

namespace {

void make_room_to_copy_fighters(std::span<const Fighter> from, std::span<Fighter> to) {
    for (std::size_t player = 0; player < from.size(); ++player) {
        make_room_to_copy(PlayAccess::progress(PlayAccess::matcher(from[player])),
                          PlayAccess::progress(PlayAccess::matcher(to[player])));
    }
}

}  // namespace

void MatchData::make_room_to_adopt(const MatchParts& parts) {
    PlayAccess::data(hits).state.make_room_to_become(parts.hits);
    missiles.make_room_to_adopt(parts.missiles);
    make_room_to_copy_fighters(parts.fighters, fighters);
}

void MatchData::adopt(const MatchParts& parts) {
    PlayAccess::data(hits).adopt(parts.hits);
    missiles.adopt(parts.missiles);
    fighters = parts.fighters;
    rules = parts.rules;
    state = parts.state;
    blows.clear();
    clashes.clear();
}

MatchSnapshot::MatchSnapshot() = default;
MatchSnapshot::MatchSnapshot(MatchSnapshot&& other) noexcept = default;
MatchSnapshot& MatchSnapshot::operator=(MatchSnapshot&& other) noexcept = default;
MatchSnapshot::~MatchSnapshot() = default;

void Match::save(MatchSnapshot& into) const {
    const MatchData& match = *data_;
    const HitState& hits = PlayAccess::data(match.hits).state;
    const BulletState& missiles = PlayAccess::data(match.missiles.pool()).state;
    if (!into.saved_ || into.saved_->missiles.rules != missiles.rules) {
        into.saved_ = std::make_unique<SavedMatch>(
            SavedMatch{{hits, missiles, match.fighters, match.rules, match.state}, match.world.save()});
        return;
    }
    SavedMatch& saved = *into.saved_;
    saved.hits.make_room_to_become(hits);
    saved.missiles.make_room_to_become(missiles);
    make_room_to_copy_fighters(match.fighters, saved.fighters);
    match.world.save(saved.world);
    saved.hits = hits;
    saved.missiles = missiles;
    saved.fighters = match.fighters;
    saved.rules = match.rules;
    saved.state = match.state;
}

Status Match::restore(const MatchSnapshot& snapshot) {
    if (!snapshot.saved_) return Error{ErrorCode::invalid_argument, "no match has been saved into this snapshot"};
    const SavedMatch& saved = *snapshot.saved_;
    if (Status status = PlayAccess::data(data_->missiles.pool()).check_rules(saved.missiles); !status) return status;
    data_->make_room_to_adopt(saved);
    if (Status status = data_->world.restore(saved.world); !status) return status;
    data_->adopt(saved);
    return {};
}

void Match::begin_step() { save(data_->before_step); }
void Match::undo_step() { restore(data_->before_step); }

std::uint64_t Match::state_hash() const {
    static_assert(sizeof(MatchState) == 40, "it must have no padding");
    std::uint64_t hash = hash_values(
        std::array{data_->world.state_hash(), data_->hits.state_hash(), data_->missiles.pool().state_hash()});
    for (const Fighter& fighter : data_->fighters) hash = fighter.state_hash(hash);
    return hash_values(std::span(&data_->state, 1), hash);
}

}  // namespace bunshin
