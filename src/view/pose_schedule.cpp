#include "bunshin/pose_schedule.h"

#include <algorithm>
#include <bit>

#include "world/shown_view.h"

namespace bunshin {

std::span<const CloneId> PoseSchedule::due(const World& world, Vec3 viewer) {
    using detail::Shown;
    ++frame_;
    due_.clear();
    // Intervals are powers of two, so a clone's turns at a long one are also its turns at every shorter one.
    const std::uint32_t longest = std::bit_floor(std::clamp(rates_.longest_interval, 1u, 1024u));
    const float near_square = rates_.full_rate_distance * rates_.full_rate_distance;
    const detail::WorldData& data = world.data();
    for (std::size_t index = 0; index < data.state.groups.size(); ++index) {
        const detail::Group& group = data.state.groups[index];
        if (!group.controller) continue;
        const Shown& shown = data.shown[index];
        for (auto clone = detail::CloneView::in(data.state, group, 0); clone.row < group.size(); ++clone.row) {
            const Vec3 place = rough_position(clone);
            const Vec3 offset{place.x - viewer.x, place.y - viewer.y, place.z - viewer.z};
            const float square = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
            // The longest interval at which this frame is the clone's turn.
            const std::uint32_t turn = 1u << std::countr_zero((frame_ + clone.id().slot) | longest);
            const bool lacks_pose = !shown.has(clone.row, Shown::has_palette) ||
                                    shown.has(clone.row, Shown::carries) != shown.has(clone.row, Shown::has_sockets);
            if (turn == longest || square < near_square * static_cast<float>(turn * turn) || lacks_pose) {
                due_.push_back(clone.id());
            }
        }
    }
    return due_;
}

}  // namespace bunshin
