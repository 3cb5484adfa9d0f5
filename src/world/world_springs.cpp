// What a game sets for springs.

#include "base/text.h"
#include "world/spring_clock.h"

namespace bunshin {

using namespace detail;

namespace {

void move_remembered_place(WorldData& world, const CloneView& clone, const Mat3x4& turn, Vec3 from, Vec3 to) {
    if (clone.rules->springs) {
        float* column = &world.shown_of(clone.id()).spring_memory[clone.row * clone.rules->spring_floats()];
        for (int index = 0; index < 4; ++index, column += 3) {
            const Vec3 old{column[0], column[1], column[2]};
            const Vec3 next = index < 3 ? transform_vector(turn, old) : to + transform_vector(turn, old - from);
            column[0] = next.x, column[1] = next.y, column[2] = next.z;
        }
    }
    for (const Attachment& link : world.state.attachments.list(clone.details().attachments)) {
        if (!link.leads_to_parent())
            move_remembered_place(world, CloneView::at(world.state, link.other_slot), turn, from, to);
    }
}

}  // namespace

void detail::teleport_springs(WorldData& world, const CloneView& clone, const Transform& to) {
    if (!clone.rules->springs && clone.details().attachments == 0) return;
    const Transform& from = clone.transform();
    move_remembered_place(world, clone, to_matrix(to) * inverse(to_matrix(from)), from.position, to.position);
}

Status set_wind(World& world, Vec3 wind) {
    Entry entry(world.data());
    entry.vector("wind", wind);
    if (entry.failed()) return entry.error();
    world.data().wind = wind;
    return {};
}

Status set_springs(World& world, std::span<const CloneId> clones, const SpringValues& values) {
    WorldData& data = world.data();
    Entry entry(data);
    for (const auto& [name, size] :
         {std::pair("winds", values.winds.size()), std::pair("weights", values.weights.size())}) {
        if (size != 0 && size != clones.size())
            entry.fail(concat(clones.size(), " clones need as many ", name, " or none, not ", size));
    }
    for (const Vec3 wind : values.winds) entry.vector("wind", wind);
    for (const float weight : values.weights) entry.number("weight", weight, 0, 1);
    for (const CloneId id : clones) {
        if (!data.alive(id)) return entry.refuse(stale_id(data, id));
    }
    if (entry.failed()) return entry.error();
    for (std::size_t i = 0; i < clones.size(); ++i) {
        OwnedVector<SpringClock>& clocks = data.shown_of(clones[i]).spring_clocks;
        if (clocks.empty()) continue;
        SpringClock& clock = clocks[data.state.slots[clones[i].slot].row];
        if (!values.winds.empty()) clock.wind = values.winds[i];
        if (!values.weights.empty()) clock.weight = values.weights[i];
    }
    return {};
}

}  // namespace bunshin
