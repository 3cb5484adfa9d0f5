// Checks kinds and patterns, links them by name, and poses each kind's phases.

#include "play/bullets/set.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/float_mode.h"
#include "base/hash.h"
#include "base/text.h"
#include "bunshin/pose.h"
#include "control/checks.h"

namespace bunshin {
namespace detail {
namespace {

constexpr std::string_view set_name = "bullets";

class SetCompiler {
public:
    SetCompiler(const BulletSetDef& def, const LocateMistake& locate)
        : data_{def.kinds, def.patterns}, locate_(locate) {}

    Result<BulletSetPtr> run() {
        if (data_.kinds.size() > max_bullet_kinds || data_.patterns.size() > max_bullet_kinds) {
            return locate_("kinds", {ErrorCode::limit_exceeded, concat("a bullet set has at most ", max_bullet_kinds,
                                                                       " kinds, and as many patterns")});
        }
        for (std::size_t i = 0; i < data_.kinds.size() && !error_; ++i) check_kind(i);
        for (std::size_t i = 0; i < data_.patterns.size() && !error_; ++i) check_pattern(i);
        yields_.assign(data_.patterns.size(), unknown);
        for (std::uint32_t i = 0; i < data_.patterns.size() && !error_; ++i) yield_of(i);
        if (error_) return *error_;
        return BulletSetPtr(std::make_shared<BulletSet>(std::make_unique<BulletSetData>(std::move(data_))));
    }

private:
    static constexpr double unknown = -1, being_counted = -2;

    /// Pins the last check's mistake, if it is the first, on a key of the item at hand.
    void blame(std::string_view key) {
        if (checks_.failed() && !error_) error_ = locate_(concat(item_, '.', key), checks_.error());
    }

    void number(std::string_view key, float value, double least = -largest, double most = largest) {
        checks_.number(key, value, least, most);
        blame(key);
        data_.fingerprint = hash_values(std::array{value}, data_.fingerprint);
    }

    void vector(std::string_view key, Vec3 value) {
        for (const float component : {value.x, value.y, value.z}) number(key, component);
    }

    void axis(Vec3& value) {
        vector("axis", value);
        value = checks_.direction("axis", value);
        blame("axis");
    }

    template <class Items>
    std::uint32_t link(std::string_view key, std::string_view sort, const std::string& name, const Items& items) {
        const std::uint32_t index = checks_.find(sort, name, set_name, items);
        blame(key);
        data_.fingerprint = hash_values(std::array{index}, hash_values(key, data_.fingerprint));
        return index;
    }

    template <class Items>
    void begin_item(std::string_view sort, const Items& items, std::size_t index) {
        item_ = concat(sort, "s[", index, ']');
        const std::string& name = items[index].name;
        if (name.empty()) checks_.fail(concat("a ", sort, " needs a name"));
        if (checks_.find(sort, name, set_name, items) != index) {
            checks_.fail(concat("two ", sort, "s are named ", quote(name)));
        }
        blame("name");
    }

    void check_kind(std::size_t index) {
        begin_item("kind", data_.kinds, index);
        BulletKind& kind = data_.kinds[index];
        number("radius", kind.radius, 0);
        number("damage", kind.damage, 0);
        number("lifetime", kind.lifetime, 0);
        number("durability", kind.durability, 0);
        number("shot", kind.shot ? 1 : 0);
        number("trail_interval", kind.trail_interval, 1e-4);
        reserved_ += kind.reserve;
        checks_.number("reserve of all kinds together", reserved_, 0, 1 << 24);
        blame("reserve");
        vector("acceleration", kind.motion.acceleration);
        number("turn", kind.motion.turn);
        axis(kind.motion.axis);
        number("homing", kind.motion.homing, 0);
        number("thrust", kind.motion.thrust);
        number("min_speed", kind.motion.min_speed, 0);
        number("max_speed", kind.motion.max_speed, kind.motion.min_speed);

        const auto pattern = [&](std::string_view key, const std::string& name) {
            return name.empty() ? no_index : link(key, "pattern", name, data_.patterns);
        };
        data_.links.push_back(
            {pattern("on_expiry", kind.on_expiry), pattern("on_break", kind.on_break), pattern("trail", kind.trail)});
        if (!kind.on_break.empty() && kind.durability == 0) checks_.fail("only a kind with durability can break");
        blame("on_break");
        check_look(kind.look, data_.links.back());
    }

    void check_look(const BulletLook& look, KindLinks& links) {
        checks_.number("scale", look.scale, 0);
        blame("scale");
        checks_.number("streak", look.streak, 0);
        blame("streak");
        for (const float part : {look.color.r, look.color.g, look.color.b, look.color.a}) {
            checks_.number("color", part, 0);
        }
        blame("color");
        checks_.number("number of phases", look.phases, 1, max_bullet_phases);
        blame("phases");
        std::uint32_t clip = no_index;
        if (!look.clip.empty() && !look.model) checks_.fail("a clip needs a model");
        if (!look.clip.empty() && look.model) {
            clip = checks_.find("clip", look.clip, look.model->name(), look.model->clips());
        }
        blame("clip");
        if (look.model && !error_) pose_phases(*look.model, clip, look.phases, links);
    }

    static void pose_phases(const Model& model, std::uint32_t clip, std::uint32_t phases, KindLinks& links) {
        const float duration = clip == no_index ? 0 : model.clips()[clip].duration;
        links.phases = duration > 0 ? phases : 1;
        links.laps_a_second = duration > 0 ? 1 / duration : 0;
        links.palettes.resize(std::size_t{links.phases} * model.palette_size());
        std::vector<Transform> locals;
        for (const Joint& joint : model.joints()) locals.push_back(joint.rest);
        std::vector<Mat3x4> matrices(locals.size());
        for (std::uint32_t phase = 0; phase < links.phases; ++phase) {
            if (clip != no_index) sample(model, clip, duration * phase / links.phases, locals);
            to_model_space(model, locals, matrices);
            const auto palette = std::span(links.palettes).subspan(phase * model.palette_size(), model.palette_size());
            to_palette(model, matrices, palette);
            const Bounds box = model.bounds(palette);
            const Bounds mirrored = merge(box, {-box.max, -box.min});
            links.reach = std::max(links.reach, length(mirrored.max));
        }
    }

    void check_pattern(std::size_t index) {
        begin_item("pattern", data_.patterns, index);
        BulletPattern& pattern = data_.patterns[index];
        data_.pattern_kinds.push_back(link("kind", "kind", pattern.kind, data_.kinds));
        number("shape", static_cast<float>(pattern.shape), 0, 1);
        number("count", pattern.count, 1, max_pattern_bullets);
        number("spread", pattern.spread, 0);
        number("speed", pattern.speed);
        number("angle", pattern.angle);
        number("offset", pattern.offset);
        number("aimed", pattern.aimed ? 1 : 0);
        axis(pattern.axis);
        number("bursts", pattern.bursts, 1, max_pattern_bullets);
        number("interval", pattern.interval, 0);
        number("spin", pattern.spin);
        number("speed_step", pattern.speed_step);
        number("angle_jitter", pattern.angle_jitter, 0);
        number("speed_jitter", pattern.speed_jitter, 0);
    }

    void refuse(std::uint32_t pattern, std::string_view key, std::string_view why) {
        item_ = concat("patterns[", pattern, ']');
        checks_.fail({ErrorCode::limit_exceeded, concat("pattern ", quote(data_.patterns[pattern].name), why)});
        blame(key);
    }

    /// The most bullets that can come of firing a pattern once.
    double yield_of(std::uint32_t index) {
        if (index == no_index || error_) return 0;
        const BulletPattern& pattern = data_.patterns[index];
        if (yields_[index] == being_counted) {
            refuse(index, "kind",
                   concat(" would spawn without bound: its bullets, of kind ", quote(pattern.kind),
                          ", lead to it being fired again"));
        }
        if (yields_[index] != unknown) return yields_[index];
        yields_[index] = being_counted;
        const BulletKind& kind = data_.kinds[data_.pattern_kinds[index]];
        const KindLinks& links = data_.links[data_.pattern_kinds[index]];
        const double expiry = yield_of(links.on_expiry);
        const double ending = std::max(expiry, yield_of(links.on_break));
        const double trail = yield_of(links.trail) * (std::floor(double{kind.lifetime} / kind.trail_interval) + 1);
        const double yield = (1 + ending + trail) * pattern.count * pattern.bursts;
        if (yield > max_pattern_bullets) {
            refuse(index, "count",
                   concat(" can spawn ", yield, " bullets, with those that they fire; the limit is ",
                          max_pattern_bullets));
        }
        return yields_[index] = yield;
    }

    BulletSetData data_;
    const LocateMistake& locate_;
    Checks checks_;
    std::string item_;
    std::optional<Error> error_;
    std::vector<double> yields_;
    double reserved_ = 0;
};

template <class Items>
Result<std::uint32_t> find_item(std::string_view sort, const Ref& ref, const Items& items) {
    Checks checks;
    const std::uint32_t index = checks.find(sort, ref, set_name, items);
    if (checks.failed()) return checks.error();
    return index;
}

}  // namespace

Result<BulletSetPtr> compile_bullet_set(const BulletSetDef& def, const LocateMistake& locate) {
    const detail::DefaultFloats default_floats;
    return SetCompiler(def, locate).run();
}

}  // namespace detail

BulletSet::BulletSet(std::unique_ptr<const detail::BulletSetData> data) : data_(std::move(data)) {}
BulletSet::~BulletSet() = default;

std::span<const BulletKind> BulletSet::kinds() const { return data_->kinds; }
std::span<const BulletPattern> BulletSet::patterns() const { return data_->patterns; }
Result<std::uint32_t> BulletSet::find_kind(Ref kind) const { return detail::find_item("kind", kind, data_->kinds); }

Result<std::uint32_t> BulletSet::find_pattern(Ref pattern) const {
    return detail::find_item("pattern", pattern, data_->patterns);
}

Result<BulletSetPtr> make_bullet_set(const BulletSetDef& def) {
    return detail::compile_bullet_set(def, [](std::string_view path, const Error& error) {
        return Error{error.code, detail::concat(path, ": ", error.message)};
    });
}

}  // namespace bunshin
