#include "formats/xsi/clips.h"

#include <set>

#include "base/text.h"
#include "scene/keys.h"

namespace bunshin::xsi {
namespace {

using detail::concat;
using scene::AuthoredTransform;

struct Channel {
    scene::Triple AuthoredTransform::*part;
    int axis;
    double unit;
};

/// By its ending: "ROTATION-X", "rotx", "arm_rotx" or "arm.kine.local.ori.euler.rotx".
std::optional<Channel> parse_channel(std::string_view name, const Units& units) {
    const std::string last = detail::lower_case(name.substr(name.find_last_of("._") + 1));
    if (last.empty() || last.back() < 'x' || last.back() > 'z') return std::nullopt;
    const int axis = last.back() - 'x';
    const std::string_view kind = std::string_view(last).substr(0, last.size() - 1);
    if (kind == "pos" || kind == "translation-") return Channel{&AuthoredTransform::translate, axis, units.length};
    if (kind == "rot" || kind == "rotation-") return Channel{&AuthoredTransform::rotate, axis, units.angle};
    if (kind == "scl" || kind == "scaling-") return Channel{&AuthoredTransform::scale, axis, 1};
    return std::nullopt;
}

/// By its ending too: "NODEVIS", "VISIBILITY" or "arm.visibility.viewvis".
bool is_visibility(std::string_view name) {
    const std::string last = detail::lower_case(name.substr(name.find_last_of("._") + 1));
    return last == "nodevis" || last == "visibility" || last == "viewvis";
}

class ClipReader {
public:
    ClipReader(const Models& models, const Units& units, scene::Source& source)
        : models_(models), units_(units), source_(source), clips_{{source.name}} {}

    std::vector<Clip> read(const Block& file) {
        for (std::uint32_t model = 0; model < models_.list.size(); ++model) read_own_curves(model);
        bool first_set = true;
        for (const Block* block : file.children) {
            if (block->type != "AnimationSet") continue;
            if (!first_set) clips_.push_back({concat(source_.name, '_', clips_.size())});
            if (!block->name.empty()) clips_.back().name = block->name;
            read_animation_set(*block, clips_.back());
            first_set = false;
        }
        read_mixers(file, no_index);
        for (std::uint32_t model = 0; model < models_.list.size(); ++model)
            read_mixers(*models_.list[model].block, model);
        if (!left_out_.empty()) {
            source_.warnings.add(concat("the keys of ",
                                        detail::quote_list(std::vector(left_out_.begin(), left_out_.end())),
                                        " are left out: they drive no local transform of a node in the file"));
        }
        return std::move(clips_);
    }

private:
    AuthoredTransform& transform_in(Clip& clip, std::uint32_t model) {
        const auto [found, is_new] = clip.transforms.try_emplace(model, models_.list[model].transform);
        if (is_new) source_.expand(2, sizeof(AuthoredTransform));
        return found->second;
    }

    void bind_curve(const Block& fcurve, std::optional<std::uint32_t> model, Clip& clip) {
        const std::optional<Channel> channel = parse_channel(channel_of(fcurve), units_);
        if (model && is_visibility(channel_of(fcurve))) {
            clip.visibility[*model] = read_fcurve(fcurve, 1, units_, clip.visibility_range);
            return;
        }
        if (!model || !channel) {
            left_out_.insert(channel_of(fcurve));
            return;
        }
        (transform_in(clip, *model).*channel->part).curves[channel->axis] =
            read_fcurve(fcurve, channel->unit, units_, clip.range);
    }

    /// Curves belong to the block that holds them, whatever object they name.
    void read_own_curves(std::uint32_t model) {
        const Block& block = *models_.list[model].block;
        for (const Block* holder : {&block, block.child("XSI_Transform"), block.child("SI_Visibility")}) {
            if (holder == nullptr) continue;
            for (const Block* child : holder->children) {
                if (child->type == "SI_FCurve") bind_curve(*child, model, clips_.front());
            }
        }
    }

    void read_animation_set(const Block& set, Clip& clip) {
        for (const Block* animation : set.children) {
            if (animation->type != "Animation") continue;
            const Block* reference = animation->child("");
            const std::optional<std::uint32_t> model =
                reference != nullptr ? models_.find(reference->name) : std::nullopt;
            if (!model) {
                left_out_.insert(reference != nullptr ? reference->name : animation->name);
                continue;
            }
            for (const Block* keys : animation->children) {
                if (keys->type != "SI_AnimationKey" && keys->type != "AnimationKey") continue;
                read_animation_keys(*keys, units_, transform_in(clip, *model), clip.range, source_.warnings);
            }
        }
    }

    /// The model that "<node>.kine.local.posx" names.
    std::optional<std::uint32_t> target_of(std::string_view path, std::uint32_t scope) const {
        for (const std::string_view middle : {".kine.local.", "kine.local.", ".visibility.", "visibility."}) {
            const std::size_t at = path.find(middle);
            if (at == 0 && scope != no_index) return scope;
            if (at != std::string_view::npos) return models_.find(path.substr(0, at), scope);
        }
        return std::nullopt;
    }

    void read_mixers(const Block& owner, std::uint32_t scope) {
        for (const Block* mixer : owner.children) {
            if (mixer->type != "XSI_Mixer") continue;
            for (const Block* action : mixer->children) {
                if (action->type != "XSI_Action") continue;
                Clip& clip = clips_.emplace_back(Clip{std::string(action->name)});
                for (const Block* item : action->children) {
                    if (item->type == "SI_FCurve") bind_curve(*item, target_of(channel_of(*item), scope), clip);
                    if (item->type == "XSI_StaticValues") read_static_values(*item, scope, clip);
                }
                if (clip.transforms.empty() && clip.visibility.empty())
                    source_.warnings.add(
                        concat("action ", detail::quote(clip.name), " moves no node, and is left out"));
            }
        }
    }

    void read_static_values(const Block& block, std::uint32_t scope, Clip& clip) {
        for (Values values(block); values.left() > 0;) {
            if (!values.at_text()) {
                values.number("a flag");
                continue;
            }
            const std::string_view path = values.text("a channel's name");
            const double value = values.number("a channel's value");
            const std::optional<std::uint32_t> model = target_of(path, scope);
            if (const std::optional<Channel> channel = parse_channel(path, units_); model && channel) {
                (transform_in(clip, *model).*channel->part).curves[channel->axis] =
                    scene::make_signal(scene::Keys<double>{.times = {0}, .values = {value * channel->unit}});
            } else {
                left_out_.insert(path);
            }
        }
    }

    const Models& models_;
    const Units& units_;
    scene::Source& source_;
    std::vector<Clip> clips_;
    std::set<std::string_view> left_out_;
};

}  // namespace

std::vector<Clip> read_clips(const Block& file, const Models& models, const Units& units, scene::Source& source) {
    return ClipReader(models, units, source).read(file);
}

}  // namespace bunshin::xsi
