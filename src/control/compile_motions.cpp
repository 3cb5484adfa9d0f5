#include <algorithm>

#include "base/text.h"
#include "control/compiler.h"

namespace bunshin::detail {
namespace {

void add_cue(Compiler& c, std::uint32_t clip, const std::string& name, double time, std::int64_t value) {
    std::vector<std::string>& names = c.rules.event_names;
    if (c.events.add(name, static_cast<std::uint32_t>(names.size()))) names.push_back(name);
    c.rules.motions[clip].cues.push_back({time, c.events.find(name), value});
}

void add_events(Compiler& c) {
    for (std::size_t i = 0; i < c.def.events.size() && !c.failed(); ++i) {
        const EventDef& event = c.def.events[i];
        const std::string path = element("", "events", i);
        if (event.name.empty()) c.at(path + ".name").fail("an event needs a name");
        const std::uint32_t clip = c.at(path + ".clip").clip(event.clip);
        if (c.failed()) return;
        const double duration = c.model.clips[clip].duration;
        const double time = snap_to_end(event.time, duration);
        c.at(path + ".time").number(concat("time of an event in ", quote(event.clip)), time, 0, duration);
        add_cue(c, clip, event.name, time, event.value);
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
            for (const double time : *times) add_cue(c, clip, foot.name, time, 0);
        }
    }
}

void order_cues(Motion& motion, double duration) {
    std::stable_sort(motion.cues.begin(), motion.cues.end(),
                     [](const Cue& a, const Cue& b) { return a.position < b.position; });
    add_names(motion.cues, motion.cue_names);
    motion.ping_pong_cues = motion.cues;
    // Those at the turns are passed once, not twice.
    for (auto cue = motion.cues.rbegin(); cue != motion.cues.rend(); ++cue) {
        if (cue->position <= 0 || cue->position >= duration) continue;
        motion.ping_pong_cues.push_back({2 * duration - cue->position, cue->name, cue->value});
    }
}

/// Markers are the footfalls and the markers of blend spaces or, in a controller that has neither, all events.
void find_markers(Compiler& c) {
    NameIndex names;
    bool any = !c.def.footfalls.empty();
    for (const FootfallDef& foot : c.def.footfalls) names.add(foot.name, 0);
    for (const BlendSpaceDef& space : c.def.blend_spaces) {
        for (const std::string& name : space.markers) any |= names.add(name, 0);
    }
    for (Motion& motion : c.rules.motions) {
        for (const Cue& cue : motion.cues) {
            if (!any || names.find(c.rules.event_names[cue.name]) != no_index) motion.markers.push_back(cue);
        }
        add_names(motion.markers, motion.marker_names);
    }
}

}  // namespace

void add_names(std::span<const Cue> cues, std::vector<std::uint32_t>& names) {
    for (const Cue& cue : cues) names.push_back(cue.name);
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
}

void compile_motions(Compiler& compiler) {
    ControllerData& rules = compiler.rules;
    const ControllerDef& def = compiler.def;
    // A bare controller takes no memory but its world's.
    const bool names_clips = !def.events.empty() || !def.footfalls.empty() || !def.blend_spaces.empty() ||
                             !def.windows.empty() || !def.layers.empty();
    for (std::uint32_t clip = 0; clip < compiler.model.clips.size(); ++clip) {
        if (names_clips) compiler.motions.add(compiler.model.clips[clip].name, clip);
        rules.motions.push_back({.name = MotionName(compiler.model.clips[clip]), .clip = clip});
        rules.lengths.push_back(compiler.model.clips[clip].duration);
    }
    add_events(compiler);
    add_footfalls(compiler);
    if (compiler.failed()) return;
    for (Motion& motion : rules.motions) order_cues(motion, rules.lengths[motion.clip]);
    find_markers(compiler);
    for (std::size_t i = 0; i < compiler.def.blend_spaces.size(); ++i) {
        const std::string& name = compiler.def.blend_spaces[i].name;
        compiler.at(element("", "blend_spaces", i) + ".name")
            .new_name("clip or blend space", name, static_cast<std::uint32_t>(rules.motions.size()), compiler.motions);
        rules.motions.push_back({.name = name});
    }
    rules.motions.push_back({.clip = compiler.model.binding.set->rest_clip()});
    rules.lengths.resize(rules.motions.size());
}

}  // namespace bunshin::detail
