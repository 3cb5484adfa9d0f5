#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/text.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

constexpr std::size_t max_points = 64, max_members = 256, max_space_depth = 4;
constexpr std::uint64_t max_segments = 4096;
/// To match a speed, a space plays at most this many times as fast as its quickest clip.
constexpr double most_haste = 4;
/// A clip whose speed is below this share of the fastest one's stands still.
constexpr double standing_share = 0.01;

/// A clip's sync markers.
struct Markers {
    std::vector<double> times;
    std::size_t first = 0;  ///< The earliest that has the first name.
};

Markers markers_of(Compiler& c, std::span<const std::string> names, std::uint32_t clip) {
    const Motion& motion = c.rules.motions[clip];
    Markers markers;
    std::vector<std::size_t> kinds;
    for (const Cue& cue : motion.cues) {
        const auto name = std::find(names.begin(), names.end(), c.rules.event_names[cue.name]);
        if (name == names.end()) continue;
        markers.times.push_back(cue.position);
        kinds.push_back(name - names.begin());
    }
    const std::size_t count = kinds.size();
    markers.first = count == 0 ? 0 : std::find(kinds.begin(), kinds.end(), std::size_t{0}) - kinds.begin();
    for (std::size_t i = 0; i < count && !c.failed(); ++i) {
        const double next = i + 1 < count ? markers.times[i + 1] : markers.times[0] + c.model.clips[clip].duration;
        if (kinds[(i + 1) % count] != (kinds[i] + 1) % names.size()) {
            const std::vector<std::string_view> listed(names.begin(), names.end());
            c.fail(concat("clip ", quote(motion.name), " must pass the markers ", quote_list(listed), " in turn"));
        } else if (next - markers.times[i] < end_slack) {
            c.fail(concat("clip ", quote(motion.name), " has two markers at the same moment of its loop"));
        }
    }
    return markers;
}

/// Each step counts in the root's own axes, so a clip that curves has the speed along its curve.
void measure_velocity(const RootPath& path, SpaceMember& member) {
    if (path.duration == 0) return;
    for (double i = 0; i < path.intervals; ++i) {
        const Stride step = path.between(path.duration * i / path.intervals, path.duration * (i + 1) / path.intervals);
        member.side += step.side / path.duration;
        member.front += step.front / path.duration;
    }
}

/// One blend space, with all those within it.
class SpaceCompiler {
public:
    explicit SpaceCompiler(Compiler& compiler) : c_(compiler) {}

    void run(std::size_t index, Motion& motion) {
        const std::size_t most_at_once = add_grid(index);
        if (most_at_once > max_space_clips) {
            c_.at(path_of(index) + ".points")
                .fail({ErrorCode::limit_exceeded, concat("a blend space shows at most ", max_space_clips,
                                                         " clips at once, and this one could show ", most_at_once,
                                                         ": a line blends two points, and a plane three")});
        }
        if (!c_.failed()) lay_out_members(motion);
        if (!c_.failed() && space_.speed) match_travel();
        if (c_.failed()) return;
        const Grid& own = space_.grids[0];
        space_.blends_two = space_.grids.size() == 1 && own.y == no_index && own.points.size() >= 2;
        motion.space = std::move(space_);
    }

private:
    static std::string path_of(std::size_t index) { return element("", "blend_spaces", index); }

    /// How many clips it can show at once.
    std::size_t add_grid(std::size_t index) {
        const BlendSpaceDef& def = c_.def.blend_spaces[index];
        const std::string path = path_of(index);
        const std::size_t own = space_.grids.size();
        space_.grids.emplace_back();
        open_.push_back(index);
        Grid grid{.x = c_.at(path + ".x").parameter(def.x),
                  .y = def.y.empty() ? no_index : c_.at(path + ".y").parameter(def.y)};
        take_markers(def, path);
        take_speed(def, grid, path);
        c_.at(path + ".points").number("count of points", static_cast<double>(def.points.size()), 1, max_points);
        std::vector<std::size_t> at_once;
        for (std::size_t i = 0; i < def.points.size() && !c_.failed(); ++i) {
            at_once.push_back(add_point(def.points[i], element(path, "points", i), grid));
        }
        open_.pop_back();
        if (c_.failed()) return 0;
        std::ranges::sort(at_once, std::greater());
        at_once.resize(def.y.empty() ? 2 : 3);
        arrange(grid);
        space_.grids[own] = std::move(grid);
        return std::accumulate(at_once.begin(), at_once.end(), std::size_t{0});
    }

    std::size_t add_point(const BlendPoint& def, const std::string& path, Grid& grid) {
        const std::uint32_t motion = c_.at(path).motion(def.clip);
        const Vec2 at{def.x, def.y};
        c_.vector("point", {def.x, def.y, 0});
        if (grid.y == no_index && def.y != 0) c_.fail("a point has a y, but its blend space has no y parameter");
        if (std::ranges::count(grid.points, at, &GridPoint::at) != 0) {
            c_.fail("two points of a blend space are in the same place");
        }
        if (space_.members.size() == max_members) {
            c_.fail({ErrorCode::limit_exceeded,
                     concat("a blend space and those within it have at most ", max_members, " clips")});
        }
        if (c_.failed()) return 0;
        if (motion < c_.model.clips.size()) {
            grid.points.push_back({at, static_cast<std::uint32_t>(space_.members.size())});
            space_.members.push_back({motion, c_.model.clips[motion].duration});
            member_paths_.push_back(path);
            return 1;
        }
        const std::size_t inner = motion - c_.model.clips.size();
        if (std::ranges::count(open_, inner) != 0)
            c_.fail(concat("blend space ", quote(def.clip), " is within itself"));
        if (open_.size() == max_space_depth) {
            c_.fail({ErrorCode::limit_exceeded, concat("blend spaces nest at most ", max_space_depth, " deep")});
        }
        grid.points.push_back({at, no_index, static_cast<std::uint32_t>(space_.grids.size())});
        return c_.failed() ? 0 : add_grid(inner);
    }

    void take_markers(const BlendSpaceDef& def, const std::string& path) {
        NameIndex listed;
        for (std::size_t i = 0; i < def.markers.size() && !c_.failed(); ++i) {
            c_.at(element(path, "markers", i));
            if (c_.events.find(def.markers[i]) == no_index) {
                const std::vector<std::string_view> names(c_.rules.event_names.begin(), c_.rules.event_names.end());
                c_.fail(unknown_name("event", def.markers[i], "the controller", names));
            }
            if (!listed.add(def.markers[i], 0)) c_.fail(concat("marker ", quote(def.markers[i]), " is listed twice"));
        }
        if (markers_.empty()) markers_ = def.markers;
        if (def.markers.empty() || std::ranges::equal(def.markers, markers_)) return;
        const std::vector<std::string_view> names(markers_.begin(), markers_.end());
        c_.at(path + ".markers")
            .fail(concat("the spaces in ", quote(c_.def.blend_spaces[open_[0]].name),
                         " share one clock, so the markers must be ", quote_list(names), ", or none"));
    }

    /// The outermost space that names a speed decides.
    void take_speed(const BlendSpaceDef& def, const Grid& grid, const std::string& path) {
        if (!def.match_travel && def.travel_parameter.empty()) return;
        TravelSpeed speed{grid.x, grid.y};
        if (!def.travel_parameter.empty()) speed = {c_.at(path + ".travel_parameter").parameter(def.travel_parameter)};
        c_.at(path + ".match_travel");
        if (!c_.rules.root) c_.fail("'match_travel' needs the controller to have 'root_motion'");
        if (!space_.speed) {
            space_.speed = speed;
            speed_path_ = path + ".match_travel";
            speed_owner_ = open_.back();
        } else if (speed != *space_.speed && std::ranges::count(open_, speed_owner_) == 0) {
            c_.fail(concat("the spaces in ", quote(c_.def.blend_spaces[open_[0]].name),
                           " match different speeds; name the parameter in its own 'match_travel'"));
        }
    }

    void lay_out_members(Motion& motion) {
        const std::uint64_t pattern = std::max<std::size_t>(markers_.size(), 1);
        std::uint64_t segments = pattern;
        std::vector<Markers> markers;
        for (std::size_t i = 0; i < space_.members.size(); ++i) {
            markers.push_back(markers_of(c_.at(member_paths_[i]), markers_, space_.members[i].clip));
            segments = std::lcm(segments, std::max<std::uint64_t>(markers.back().times.size(), 1));
            if (segments > max_segments) {
                c_.fail(concat("the clips take over ", max_segments, " markers to loop together"));
            }
            if (c_.failed()) return;
        }
        space_.segments = static_cast<std::uint32_t>(segments);
        for (std::size_t i = 0; i < space_.members.size(); ++i) {
            SpaceMember& member = space_.members[i];
            const Motion& clip = c_.rules.motions[member.clip];
            lay_out(member, space_.segments, pattern, markers[i].times, markers[i].first, clip.cues);
            add_names(member.cues, motion.cue_names);
            for (const Cue& cue : member.cues) space_.cues_between_markers |= cue.position != std::floor(cue.position);
        }
        for (std::uint32_t phase = 0; !markers_.empty() && phase < space_.segments; ++phase) {
            motion.markers.push_back({static_cast<double>(phase), c_.events.find(markers_[phase % pattern])});
        }
        add_names(motion.markers, motion.marker_names);
    }

    void match_travel() {
        const auto square = [](const SpaceMember& each) { return each.side * each.side + each.front * each.front; };
        double fastest = 0, shortest = largest;
        for (SpaceMember& member : space_.members) {
            measure_velocity(c_.rules.root->paths[member.clip], member);
            fastest = std::max(fastest, square(member));
        }
        if (fastest < 1e-8) {
            c_.at(speed_path_)
                .fail(concat("'match_travel' needs a clip that travels, and none of these moves ",
                             quote(c_.def.root_motion->joint), " over the ground"));
        }
        for (SpaceMember& member : space_.members) {
            if (square(member) < standing_share * standing_share * fastest) member.side = member.front = 0;
            for (std::size_t i = 0; square(member) > 0 && i < space_.segments; ++i) {
                shortest = std::min(shortest, member.times[i + 1] - member.times[i]);
            }
        }
        space_.least_seconds = shortest / most_haste;
    }

    Compiler& c_;
    BlendSpace space_;
    std::vector<std::size_t> open_;  ///< The spaces on the way to the present one.
    std::vector<std::string> member_paths_;
    std::span<const std::string> markers_;
    std::string speed_path_;
    std::size_t speed_owner_ = 0;
};

}  // namespace

void compile_spaces(Compiler& compiler) {
    ControllerData& rules = compiler.rules;
    for (std::size_t i = 0; i < compiler.def.blend_spaces.size() && !compiler.failed(); ++i) {
        const std::size_t index = compiler.model.clips.size() + i;
        SpaceCompiler(compiler).run(i, rules.motions[index]);
        if (!compiler.failed()) rules.lengths[index] = rules.motions[index].space->segments;
    }
}

}  // namespace bunshin::detail
