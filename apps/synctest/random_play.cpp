#include "synctest/random_play.h"

#include <algorithm>
#include <array>
#include <bit>

#include "bunshin/reload.h"
#include "synctest/machine_game.h"
#include "synctest/motion_game.h"

namespace bunshin::synctest {
namespace {

constexpr std::uint32_t layer_count = 3, tracks_in_play = 8;

std::vector<std::uint32_t> find_movable_joints(const ModelPtr& model) {
    World world;
    const CloneId clone = *world.spawn({.model = model});
    std::vector<std::uint32_t> joints;
    for (std::uint32_t joint = 0; joint < model->joints().size(); ++joint) {
        // Controllers name their joints, and a name finds the first joint that has it.
        const Result<std::uint32_t> named = model->find_joint(model->joints()[joint].name);
        if (named && *named == joint && world.set_joint(clone, joint, {})) joints.push_back(joint);
        world.release_joint(clone, joint);
    }
    return joints;
}

/// The clips that a controller can name.
std::vector<const Clip*> named_clips(const Model& model) {
    std::vector<const Clip*> clips;
    for (const Clip& clip : model.clips()) {
        const Result<std::uint32_t> named = model.find_clip(clip.name);
        if (!clip.name.empty() && named && &model.clips()[*named] == &clip) clips.push_back(&clip);
    }
    return clips;
}

void add_motions(ControllerDef& def, const std::vector<const Clip*>& clips, Dice& dice) {
    const auto any = [&] { return clips[dice.below(clips.size())]->name; };
    for (const Clip* clip : clips) {
        def.events.push_back({"edge", clip->name, dice.one_in(2) ? 0 : clip->duration, dice.below(100)});
        if (clip->duration < 0.01f) continue;
        def.events.push_back({"left", clip->name, clip->duration * 0.5 * dice.unit()});
        def.events.push_back({"right", clip->name, clip->duration * (0.6 + 0.3 * dice.unit())});
    }
    def.blend_spaces = {
        {"synctest line", "x", "", {{any(), -1}, {any(), 0}, {any(), 1}}},
        {"synctest plane", "x", "y", {{any(), -1, -1}, {any(), 1, -1}, {any(), 1, 1}, {any(), -1, 1}, {any(), 0, 0}}}};
    if (def.events.size() > clips.size()) def.blend_spaces[0].markers = {"left", "right"};
    def.layers[0].states = {{"line", "synctest line"}, {"plane", "synctest plane"}, {"act", any(), Playback::once, 2}};
    def.layers[0].transitions = {{.to = "act", .when = {"act", "x < 0.5"}, .fade = 0.1},
                                 {.from = "act", .to = "line", .at_end = true, .ease = Ease::in_out},
                                 {.from = "line", .to = "plane", .when = {"y > 0.2"}, .after = 0.2},
                                 {.from = "plane", .to = "line", .after = 1.5}};
    def.layers[1].states = {{"silent"}, {"act", any(), Playback::ping_pong}};
    def.layers[1].transitions = {{.from = "silent", .to = "act", .when = {"act"}},
                                 {.from = "act", .to = "silent", .after = 0.5}};
    def.layers[2].reference = any();
}

ControllerDef random_controller(const Model& model, std::span<const std::uint32_t> movable, Dice& dice) {
    ControllerDef def{.parameters = {{"x"}, {"y"}},
                      .triggers = {"act"},
                      .layers = {{.name = "base"}, {.name = "masked"}, {.name = "added", .additive = true}}};
    if (const std::vector<const Clip*> clips = named_clips(model); !clips.empty()) add_motions(def, clips, dice);
    if (movable.empty()) return def;
    const auto any = [&] { return model.joints()[movable[dice.below(movable.size())]].name; };
    def.layers[1].mask = {{any(), 1}, {any(), 0.5f}};
    def.root_motion = {.joint = model.joints()[movable[0]].name};
    return def;
}

}  // namespace

/// The calls of one tick.
class Turn {
public:
    Turn(const RandomPlay& play, World& world, std::uint64_t seed)
        : play_(play), model_(*play.assets_.models[0]), world_(world), dice_(seed) {}

    void spawn() {
        const bool controlled = dice_.one_in(2);
        note(world_.spawn({.model = play_.assets_.models[0],
                           .controller = controlled ? play_.assets_.controllers[0] : nullptr,
                           .transform = {dice_.point(50), dice_.rotation()},
                           .clip = controlled ? Ref() : clip(false),
                           .start = dice_.unit(),
                           .speed = 0.5f + dice_.unit()}));
    }

    TickOutcome play() {
        constexpr std::array actions{&Turn::come_or_go, &Turn::fade,  &Turn::fade,      &Turn::set_track, &Turn::key,
                                     &Turn::control,    &Turn::place, &Turn::constrain, &Turn::dress};
        for (std::uint32_t i = 0; i < 2 + play_.clones_ / 16; ++i) {
            const auto action = actions[dice_.below(actions.size())];
            pick();
            (this->*action)();
        }
        for (std::uint32_t i = 0; play_.has_machine_rules_ && i < 1 + play_.clones_ / 16; ++i) direct();
        for (std::uint32_t i = 0; play_.has_motion_rules_ && i < 1 + play_.clones_ / 16; ++i) {
            pick();
            note(direct_motion(world_, clone_, *play_.assets_.controllers[0], dice_, outcome_.digest));
        }
        if (play_.has_machine_rules_ && dice_.one_in(40)) reload();
        note(world_.step(dice_.one_in(50) ? 2.5 * dice_.unit() : 1.0 / 60));
        for (const Event& event : world_.events()) {
            tell(event.clone.slot);
            tell(std::bit_cast<std::uint32_t>(event.fraction) + event.name.size() + event.value);
            if (play_.has_machine_rules_) tell(event.transition + event.from.size() + event.clip);
        }
        outcome_.events = world_.events().size();
        for (std::uint32_t i = 0; i < 1 + play_.clones_ / 64; ++i) follow_joint();
        return outcome_;
    }

private:
    void tell(std::uint64_t value) { outcome_.digest = mix(outcome_.digest, value); }
    void note(const Status& status) {
        ++outcome_.calls;
        if (!status) tell(++outcome_.refused);
    }

    CloneId any_clone() {
        std::size_t index = dice_.below(world_.size());
        for (const Crowd& crowd : world_.crowds()) {
            if (index < crowd.clones().size()) return crowd.clones()[index];
            index -= crowd.clones().size();
        }
        return {};
    }
    void pick() {
        clone_ = any_clone();
        controlled_ = static_cast<bool>(world_.parameter(clone_, 0));
    }
    Ref clip(bool or_space) {
        if (model_.clips().empty()) return {};
        return dice_.below(model_.clips().size() + (or_space ? 2 : 0));
    }
    Ref layer() { return controlled_ ? dice_.below(layer_count) : 0; }
    Playback playback() { return static_cast<Playback>(dice_.below(3)); }
    std::uint32_t any_joint() { return dice_.below(model_.joints().size()); }

    void come_or_go() {
        if (world_.size() > play_.clones_) return note(world_.destroy(clone_));
        if (dice_.one_in(2)) return spawn();
        note(world_.clone(clone_));
    }

    void fade() {
        const PlayOptions options{playback(), dice_.around(2), {}, layer(), dice_.ease()};
        const double seconds = dice_.seconds();
        if (dice_.one_in(8)) return note(world_.stop(clone_, seconds, options.layer));
        note(world_.cross_fade(clone_, clip(controlled_), seconds, options));
    }

    void set_track() {
        const std::uint32_t number = dice_.below(dice_.one_in(2) ? 2 : tracks_in_play);
        if (dice_.one_in(4)) return note(world_.clear_track(clone_, number));
        note(world_.set_track(clone_, number,
                              {clip(controlled_), dice_.unit(), dice_.around(2), dice_.around(3), playback(),
                               !dice_.one_in(8), dice_.one_in(4) ? Priority::high : Priority::low, layer()}));
    }

    void key() {
        const Result<std::uint32_t> track = world_.current_track(clone_);
        const std::uint32_t number = track ? *track : 0;
        const Timing timing = dice_.timing();
        const float value = dice_.unit();
        switch (dice_.below(7)) {
            case 0:
                return note(world_.set_track_weight(clone_, number, value, timing));
            case 1:
                return note(world_.set_track_speed(clone_, number, 3 * value - 1, timing));
            case 2:
                return note(world_.set_track_position(clone_, number, value, {.delay = timing.delay}));
            case 3:
                return note(world_.set_track_enabled(clone_, number, value > 0.3f, {.delay = timing.delay}));
            case 4:
                return note(world_.set_priority_blend(clone_, value, timing));
            case 5:
                return note(world_.cancel_changes(clone_, {.tag = timing.tag}));
            default:
                return note(world_.set_time_scale(clone_, value < 0.2f ? 0 : 2 * value));
        }
    }

    void control() {
        if (!controlled_) return fade();
        const Timing timing = dice_.timing();
        const float value = dice_.unit();
        switch (dice_.below(6)) {
            case 0:
                return note(world_.trigger(clone_, "act"));
            case 1:
                return note(world_.set_layer_weight(clone_, 1 + dice_.below(layer_count - 1), value, timing));
            case 2:
                return note(world_.set_state(clone_, dice_.below(3), timing.duration));
            case 3:
                return note(world_.set_root_motion(clone_, static_cast<RootMotion>(dice_.below(3))));
            default:
                return note(world_.set_parameter(clone_, dice_.below(2), 3 * value - 1.5f, timing));
        }
    }

    void reload() {
        const std::uint32_t old = dice_.below(2);
        const Result<ReloadReport> report =
            replace_controller(world_, play_.assets_.controllers[old], play_.assets_.controllers[1 - old]);
        note(report);
        if (report) tell(report->clones + report->losses.size());
    }

    void direct() {
        const std::span<const Crowd> crowds = world_.crowds();
        for (std::size_t first = dice_.below(crowds.size()), i = 0; i < crowds.size(); ++i) {
            const std::span<const CloneId> clones = crowds[(first + i) % crowds.size()].clones();
            if (world_.parameter(clones[0], 0)) return note(direct_machines(world_, clones, dice_, outcome_.digest));
        }
    }

    void place() {
        const Transform transform{dice_.point(1), dice_.rotation()};
        const std::uint32_t joint = any_joint();
        switch (dice_.below(6)) {
            case 0:
                return note(world_.attach(clone_, any_clone(), joint, transform));
            case 1:
                return note(world_.set_transform(clone_, transform));
            case 2:
                return note(world_.teleport(clone_, transform));
            case 3: {
                const Result<Transform> travel = world_.root_motion(clone_);
                return note(world_.move(clone_, travel ? *travel : transform));
            }
            default:
                return note(world_.detach(clone_));
        }
    }

    void constrain() {
        if (play_.movable_joints_.empty()) return;
        const std::uint32_t joint = play_.movable_joints_[dice_.below(play_.movable_joints_.size())];
        const auto space = static_cast<Space>(dice_.below(2));
        switch (dice_.below(4)) {
            case 0:
                return note(world_.set_joint(clone_, joint, {.rotation = dice_.rotation(), .weight = dice_.unit()}));
            case 1:
                return note(world_.reach(clone_, joint, {dice_.point(1), dice_.point(1), dice_.unit(), space}));
            case 2:
                return note(world_.aim(clone_, joint, {dice_.point(5), dice_.point(1), dice_.unit(), 1, space}));
            default:
                return note(world_.release_joint(clone_, joint));
        }
    }

    void dress() {
        const float value = dice_.unit();
        const std::uint32_t material = dice_.below(model_.materials().size());
        switch (dice_.below(model_.morphs().empty() ? 4 : 6)) {
            case 0:
                return note(world_.set_material(clone_, material, {.diffuse = Color{value, 0, 1, 1}}));
            case 1:
                return note(world_.set_material(clone_, material, {.texture = play_.assets_.textures[0]}));
            case 2:
                return note(world_.reset_material(clone_, material));
            case 3:
                return note(world_.set_mesh_visible(clone_, dice_.below(model_.meshes().size()), value > 0.5f));
            case 4:
                return note(world_.set_morph(clone_, dice_.below(model_.morphs().size()), value));
            default:
                return note(world_.release_morph(clone_, dice_.below(model_.morphs().size())));
        }
    }

    /// Moves a clone to another's joint, so that the state depends on joint queries, as it does in a game with hits.
    void follow_joint() {
        pick();
        const std::uint32_t joint = any_joint();
        const Result<Mat3x4> matrix = world_.joint(clone_, joint, {.fraction = dice_.one_in(2) ? 1 : dice_.unit()});
        if (!matrix) return note(matrix);
        tell(std::bit_cast<std::uint32_t>(matrix->m[1][3]));
        note(world_.set_position(any_clone(), position_of(*matrix)));
    }

    const RandomPlay& play_;
    const Model& model_;
    World& world_;
    Dice dice_;
    TickOutcome outcome_;
    CloneId clone_;
    bool controlled_ = false;
};

Result<RandomPlay> RandomPlay::create(const ModelPtr& model, std::uint32_t clones, std::uint64_t seed, Game game) {
    RandomPlay play;
    play.clones_ = clones;
    play.seed_ = seed;
    play.movable_joints_ = find_movable_joints(model);
    Dice dice(seed);
    ControllerDef def = random_controller(*model, play.movable_joints_, dice);
    play.has_machine_rules_ = game != Game::first && !def.layers[0].states.empty();
    if (play.has_machine_rules_) add_machine_rules(def, model, named_clips(*model), dice);
    play.has_motion_rules_ = game == Game::motion && !play.movable_joints_.empty();
    if (play.has_motion_rules_) add_motion_rules(def, *model, play.movable_joints_, dice);
    const Result<ControllerPtr> controller = make_controller(model, def);
    if (!controller) return controller.error();
    play.assets_ = {{model}, {*controller}, {std::make_shared<const Texture>(Texture{"red", 1, 1, {255, 0, 0, 255}})}};
    if (play.has_machine_rules_) play.assets_.controllers.push_back(*make_controller(model, edited_rules(def)));
    return play;
}

void RandomPlay::populate(World& world) const {
    Turn turn(*this, world, mix(seed_, 1));
    while (world.size() < clones_) turn.spawn();
}

TickOutcome RandomPlay::tick(World& world, std::uint64_t input) const {
    return Turn(*this, world, mix(mix(mix(seed_, 2), world.tick()), input)).play();
}

}  // namespace bunshin::synctest
