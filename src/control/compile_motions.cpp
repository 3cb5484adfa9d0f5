#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

constexpr std::size_t max_points = 64;
constexpr std::uint64_t max_segments = 4096;
/// An event this little past a clip's end is at its end: a duration is a float, and is often written rounded.
constexpr double end_slack = 1e-4;

void add_cue(ControllerData& rules, std::uint32_t clip, const std::string& name, double time, std::int64_t value) {
    std::vector<std::string>& names = rules.event_names;
    const auto index = static_cast<std::uint32_t>(std::find(names.begin(), names.end(), name) - names.begin());
    if (index == names.size()) names.push_back(name);
    rules.motions[clip].cues.push_back({time, index, value});
}

void add_events(Compiler& c) {
    for (std::size_t i = 0; i < c.def.events.size(); ++i) {
        const EventDef& event = c.def.events[i];
        const std::string path = element("", "events", i);
        if (event.name.empty()) c.at(path + ".name").fail("an event needs a name");
        const std::uint32_t clip = c.at(path + ".clip").clip(event.clip);
        if (c.failed()) return;
        const double duration = c.model.clips[clip].duration;
        const double time = event.time > duration && event.time <= duration + end_slack ? duration : event.time;
        c.at(path + ".time").number(concat("time of an event in ", quote(event.clip)), time, 0, duration);
        add_cue(c.rules, clip, event.name, time, event.value);
    }
}

void add_footfalls(Compiler& c) {
    const Vec3 up = c.def.root_motion ? c.def.root_motion->up : RootMotionDef{}.up;
    for (std::size_t i = 0; i < c.def.footfalls.size(); ++i) {
        const FootfallDef& foot = c.def.footfalls[i];
        const std::string path = element("", "footfalls", i);
        if (foot.name.empty()) c.at(path + ".name").fail("a footfall needs a name");
        c.at(path + ".joint").find("joint", foot.joint, c.model.name, c.model.joints);
        if (foot.clips.empty()) c.at(path + ".clips").fail("a footfall needs the clips to look in");
        for (std::size_t k = 0; k < foot.clips.size(); ++k) {
            const std::uint32_t clip = c.at(element(path, "clips", k)).clip(foot.clips[k]);
            if (c.failed()) return;
            const Result<std::vector<double>> times = find_footfalls(*c.rules.model, foot.clips[k], foot.joint, up);
            if (!times) return c.fail(times.error());
            if (times->empty()) c.fail(concat("joint ", quote(foot.joint), " never lifts in ", quote(foot.clips[k])));
            for (const double time : *times) add_cue(c.rules, clip, foot.name, time, 0);
        }
    }
}

void add_names(Motion& motion, std::span<const Cue> cues) {
    std::vector<std::uint32_t>& names = motion.cue_names;
    for (const Cue& cue : cues) names.push_back(cue.name);
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
}

void order_cues(Motion& motion, double duration) {
    std::stable_sort(motion.cues.begin(), motion.cues.end(),
                     [](const Cue& a, const Cue& b) { return a.position < b.position; });
    add_names(motion, motion.cues);
    motion.ping_pong_cues = motion.cues;
    // Those at the turns are passed once, not twice.
    for (auto cue = motion.cues.rbegin(); cue != motion.cues.rend(); ++cue) {
        if (cue->position <= 0 || cue->position >= duration) continue;
        motion.ping_pong_cues.push_back({2 * duration - cue->position, cue->name, cue->value});
    }
}

/// A clip's sync markers.
struct Markers {
    std::vector<double> times;
    std::size_t first = 0;  ///< The earliest that has the first name.
};

Markers markers_of(Compiler& c, const BlendSpaceDef& space, std::uint32_t clip) {
    const Motion& motion = c.rules.motions[clip];
    Markers markers;
    std::vector<std::size_t> kinds;
    for (const Cue& cue : motion.cues) {
        const auto name = std::find(space.markers.begin(), space.markers.end(), c.rules.event_names[cue.name]);
        if (name == space.markers.end()) continue;
        markers.times.push_back(cue.position);
        kinds.push_back(name - space.markers.begin());
    }
    const std::size_t count = kinds.size();
    markers.first = count == 0 ? 0 : std::find(kinds.begin(), kinds.end(), std::size_t{0}) - kinds.begin();
    for (std::size_t i = 0; i < count; ++i) {
        const double next = i + 1 < count ? markers.times[i + 1] : markers.times[0] + c.model.clips[clip].duration;
        if (kinds[(i + 1) % count] != (kinds[i] + 1) % space.markers.size()) {
            const std::vector<std::string_view> names(space.markers.begin(), space.markers.end());
            c.fail(concat("clip ", quote(motion.name), " must pass the markers ", quote_list(names), " in turn"));
        } else if (next - markers.times[i] < end_slack) {
            c.fail(concat("clip ", quote(motion.name), " has two markers at the same moment of its loop"));
        }
    }
    return markers;
}

std::uint32_t axis(Compiler& c, const std::string& name) {
    return c.find("parameter", name, "the controller", std::span(c.rules.parameters).first(c.rules.first_trigger));
}

void check_markers(Compiler& c, const BlendSpaceDef& def, const std::string& path) {
    const std::vector<std::string_view> names(c.rules.event_names.begin(), c.rules.event_names.end());
    for (std::size_t i = 0; i < def.markers.size(); ++i) {
        c.at(element(path, "markers", i));
        if (std::find(names.begin(), names.end(), def.markers[i]) == names.end()) {
            c.fail(unknown_name("event", def.markers[i], "the controller", names));
        }
        if (std::count(def.markers.begin(), def.markers.end(), def.markers[i]) > 1) {
            c.fail(concat("marker ", quote(def.markers[i]), " is listed twice"));
        }
    }
}

void add_space(Compiler& c, const BlendSpaceDef& def, const std::string& path) {
    c.at(path + ".name").new_name("clip or blend space", def.name, c.rules.motions);
    BlendSpace space{.x = axis(c.at(path + ".x"), def.x),
                     .y = def.y.empty() ? no_index : axis(c.at(path + ".y"), def.y)};
    check_markers(c, def, path);
    c.at(path + ".points").number("count of points", static_cast<double>(def.points.size()), 1, max_points);

    const std::uint64_t pattern = std::max<std::size_t>(def.markers.size(), 1);
    std::uint64_t segments = pattern;
    std::vector<Markers> markers;
    for (std::size_t i = 0; i < def.points.size() && !c.failed(); ++i) {
        const BlendPoint& point = def.points[i];
        const std::uint32_t clip = c.at(element(path, "points", i)).clip(point.clip);
        c.vector("point", {point.x, point.y, 0});
        if (def.y.empty() && point.y != 0) c.fail("a point has a y, but its blend space has no y parameter");
        for (const SpaceMember& other : space.members) {
            if (other.point == Vec2{point.x, point.y}) c.fail("two points of a blend space are in the same place");
        }
        if (c.failed()) return;
        space.members.push_back({clip, c.model.clips[clip].duration, {point.x, point.y}, {}, {}});
        markers.push_back(markers_of(c, def, clip));
        segments = std::lcm(segments, std::max<std::uint64_t>(markers.back().times.size(), 1));
        if (segments > max_segments) c.fail(concat("the clips take over ", max_segments, " markers to loop together"));
    }
    if (c.failed()) return;

    Motion motion{.name = def.name};
    space.segments = static_cast<std::uint32_t>(segments);
    for (std::size_t i = 0; i < space.members.size(); ++i) {
        SpaceMember& member = space.members[i];
        lay_out(member, space.segments, pattern, markers[i].times, markers[i].first, c.rules.motions[member.clip].cues);
        add_names(motion, member.cues);
    }
    arrange(space);
    c.rules.lengths.push_back(space.segments);
    motion.space = std::move(space);
    c.rules.motions.push_back(std::move(motion));
}

}  // namespace

void compile_motions(Compiler& compiler) {
    ControllerData& rules = compiler.rules;
    for (std::uint32_t clip = 0; clip < compiler.model.clips.size(); ++clip) {
        rules.motions.push_back({.name = MotionName(compiler.model.clips[clip]), .clip = clip});
        rules.lengths.push_back(compiler.model.clips[clip].duration);
    }
    add_events(compiler);
    add_footfalls(compiler);
    if (compiler.failed()) return;
    for (Motion& motion : rules.motions) order_cues(motion, rules.lengths[motion.clip]);
    for (std::size_t i = 0; i < compiler.def.blend_spaces.size(); ++i) {
        add_space(compiler, compiler.def.blend_spaces[i], element("", "blend_spaces", i));
    }
    rules.motions.push_back({.clip = compiler.model.binding.set->rest_clip()});
    rules.lengths.push_back(0);
}

}  // namespace bunshin::detail
