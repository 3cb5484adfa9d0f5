#include "formats/maya/anim.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "formats/maya/attributes.h"
#include "formats/maya/curves.h"
#include "formats/maya/units.h"
#include "scene/visibility.h"

namespace bunshin::maya {
namespace {

using detail::concat;

constexpr std::string_view unused_keywords[] = {"mayaVersion", "startTime", "endTime", "startUnitless", "endUnitless"};

/// What an `anim` line says that the next curve drives.
struct Target {
    std::string attribute, leaf, node;
};

/// The fields of an animData block that say how to read its keys.
struct Layout {
    bool takes_time = true;
    double time_unit = 1, value_unit = 1, tangent_unit = 1;
};

scene::Extrapolation read_infinity(Words& words) {
    using Kind = scene::Extrapolation::Kind;
    const std::string_view word = words.next();
    if (word == "constant") return {Kind::hold};
    if (word == "linear") return {Kind::slope};
    if (word == "cycle") return {Kind::repeat};
    if (word == "cycleRelative") return {Kind::repeat_with_offset};
    if (word == "oscillate") return {Kind::mirror};
    words.document().expected(word, "constant, linear, cycle, cycleRelative or oscillate");
}

class AnimReader {
public:
    AnimReader(const scene::Document& document, scene::Source& source)
        : source_(source), words_(document, document.text()) {}

    scene::Scene read() {
        while (!words_.done()) {
            if (words_.accept("animData")) {
                read_curve();
            } else {
                read_statement(words_.statement());
            }
        }
        if (take_.channels.empty() && take_.morphs.empty() && visibility_.empty()) {
            words_.fail("the file has no curve for any node's translation, rotation or scale");
        }
        if (!left_out_.empty()) {
            const std::vector<std::string_view> names(left_out_.begin(), left_out_.end());
            source_.warnings.add(
                concat("only translation, rotation, scale, visibility and blend shapes are animated over time, so "
                       "the curves of ",
                       detail::quote_list(names), " are left out"));
        }
        warn_of_stretches();
        take_.name = source_.name;
        take_.start = range_.start;
        take_.duration = range_.stop - take_.start;
        take_.frame_rate = frame_rate(units_.time);
        for (const auto& [name, curve] : visibility_) {
            if (!scene::changes_visibility(*curve, true, take_)) continue;
            const std::uint32_t node = node_at(name, [](std::uint32_t) { return false; });
            if (channels_.try_emplace(node, take_.channels.size()).second) take_.channels.push_back({node});
            scene::key_visibility(scene_, node, curve, take_);
        }
        scene_.takes.push_back(std::move(take_));
        return std::move(scene_);
    }

private:
    /// A rig has the helper nodes for segment scale compensation only where its own scene needs them.
    void warn_of_stretches() {
        std::vector<std::string_view> names;
        for (const scene::NodeChannels& channels : take_.channels) {
            if (scene::Triple{scene::Vector(1), channels.scale}.uneven(range_))
                names.push_back(scene_.nodes[channels.node].name);
        }
        if (names.empty()) return;
        source_.warnings.add(concat("the clip scales ", detail::quote_list(names),
                                    " unevenly; unless the rig's own scene does too, "
                                    "segment scale compensation is approximate for the joints below"));
    }

    /// A damaged keyword may have been a unit, so none is passed over in silence.
    void warn_of_unknown(std::string_view keyword) {
        if (!keyword.empty())
            source_.warnings.add(concat("the unknown keyword ", detail::quote(keyword), " is ignored"));
    }

    void read_statement(Words words) {
        const std::string_view keyword = words.next();
        if (keyword == "timeUnit") {
            units_.time = read_time_unit(words);
        } else if (keyword == "linearUnit") {
            units_.length = read_length_unit(words);
        } else if (keyword == "angularUnit") {
            units_.angle = read_angle_unit(words);
        } else if (keyword == "animVersion") {
            const double version = words.number("a version");
            if (version != 1.0 && version != 1.1) {
                words.document().fail(keyword, concat("animVersion is ", version, "; 1.0 and 1.1 are read"),
                                      ErrorCode::unsupported);
            }
            has_breakdowns_ = version == 1.1;
        } else if (keyword == "anim") {
            std::vector<std::string> parts;
            while (!words.done() && parts.size() < 6) parts.push_back(words.text("a name"));
            target_ = parts.size() == 6 ? Target{parts[0], parts[1], parts[2]} : Target{parts.empty() ? "" : parts[0]};
        } else if (std::ranges::find(unused_keywords, keyword) == std::end(unused_keywords)) {
            warn_of_unknown(keyword);
        }
    }

    void read_curve() {
        AnimCurve curve;
        const Attribute attribute = parse_attribute(target_.attribute);
        Layout layout{true, units_.time, 1, units_.angle};
        std::string_view output = attribute.name == "t" ? "linear" : attribute.name == "r" ? "angular" : "unitless";
        std::optional<Words> output_unit, keys;
        for (words_.expect("{"); !words_.accept("}");) {
            if (words_.accept("keys")) {
                words_.expect("{");
                keys = words_;
                while (!words_.accept("}")) words_.statement();
                continue;
            }
            Words field = words_.statement();
            const std::string_view name = field.next();
            if (name == "input") {
                layout.takes_time = field.next() == "time";
            } else if (name == "output") {
                output = field.next();
            } else if (name == "weighted") {
                curve.weighted = field.number("0 or 1") != 0;
            } else if (name == "inputUnit") {
                if (layout.takes_time) layout.time_unit = read_time_unit(field);
            } else if (name == "outputUnit") {
                output_unit = field;
            } else if (name == "tangentAngleUnit") {
                layout.tangent_unit = read_angle_unit(field);
            } else if (name == "preInfinity") {
                curve.before = read_infinity(field);
            } else if (name == "postInfinity") {
                curve.after = read_infinity(field);
            } else {
                warn_of_unknown(name);
            }
        }
        curve.is_length = output == "linear";
        if (curve.is_length) layout.value_unit = output_unit ? read_length_unit(*output_unit) : units_.length;
        if (output == "angular") layout.value_unit = output_unit ? read_angle_unit(*output_unit) : units_.angle;
        while (keys && !keys->accept("}")) {
            source_.expand(2, sizeof(Key));
            curve.keys.push_back(read_key(keys->statement(), layout, curve.weighted));
        }
        if (layout.takes_time) curve.widen(range_);
        if (!curve.keys.empty()) bind(std::move(curve), attribute, layout.takes_time);
        target_ = {};
    }

    TangentType read_type(Words& words) {
        static const std::map<std::string_view, TangentType> types = {
            {"fixed", TangentType::fixed},   {"linear", TangentType::linear},      {"flat", TangentType::flat},
            {"step", TangentType::step},     {"stepnext", TangentType::step_next}, {"spline", TangentType::spline},
            {"smooth", TangentType::spline}, {"clamped", TangentType::clamped},    {"plateau", TangentType::plateau},
            {"auto", TangentType::automatic}};
        const std::string_view word = words.next();
        if (const auto found = types.find(word); found != types.end()) return found->second;
        if (word != "slow" && word != "fast" && !word.starts_with("auto"))
            words.document().expected(word, "a tangent type");
        source_.warnings.add(concat("tangents of type ", detail::quote(word),
                                    " are approximated: bake the curves in Maya for an exact result"));
        return word.starts_with("auto") ? TangentType::automatic : TangentType::spline;
    }

    Key read_key(Words words, const Layout& layout, bool weighted) {
        Key key{words.number("a key's time") * layout.time_unit,
                words.number("a key's value") * layout.value_unit,
                {read_type(words)},
                {read_type(words)}};
        for (int flag = has_breakdowns_ ? 3 : 2; flag > 0; --flag) words.number("a key's flag");
        for (Tangent* tangent : {&key.in, &key.out}) {
            if (tangent->type != TangentType::fixed) continue;
            const double angle = words.number("a fixed tangent's angle") * layout.tangent_unit;
            const double weight = words.number("a fixed tangent's weight");
            const double length = weighted ? 3 * weight : 1;
            tangent->x = length * std::cos(angle) * layout.time_unit;
            tangent->y = length * std::sin(angle) * layout.value_unit;
        }
        return key;
    }

    void bind(AnimCurve curve, const Attribute& attribute, bool takes_time) {
        const bool is_channel = attribute.component != Attribute::whole &&
                                (attribute.name == "t" || attribute.name == "r" || attribute.name == "s");
        const bool is_morph = attribute.name == "weight" || attribute.name == "w";
        if (attribute.name == "v" && !target_.node.empty() && takes_time) {
            visibility_[target_.node] = make_signal(std::move(curve));
        } else if (target_.node.empty() || !takes_time || (!is_channel && !is_morph)) {
            if (curve.varies() || is_channel) left_out_.push_back(concat(target_.node, '.', target_.attribute));
        } else if (is_morph) {
            take_.morphs.push_back({static_cast<std::uint32_t>(scene_.morphs.size()), make_signal(std::move(curve))});
            scene_.morphs.push_back({target_.leaf});
        } else {
            channel(attribute) = make_signal(std::move(curve));
        }
    }

    /// Maya names a node by its path where its name repeats. One that `is_taken` gets a second node of its name.
    template <class Taken>
    std::uint32_t node_at(const std::string& full_path, const Taken& is_taken) {
        const std::string path = full_path.substr(full_path.starts_with('|') ? 1 : 0);
        std::uint32_t node = no_index;
        for (std::size_t start = 0; start <= path.size();) {
            const std::size_t end = std::min(path.find('|', start), path.size());
            const std::string name = path.substr(start, end - start);
            const auto [found, is_new] = nodes_.try_emplace({node, name});
            if (is_new || (end == path.size() && is_taken(found->second))) {
                source_.check_nodes(scene_.nodes.size() + 1);
                found->second = scene_.add_node({name, node});
            }
            node = found->second;
            start = end + 1;
        }
        return node;
    }

    /// A second curve for one channel means a second node.
    scene::SignalPtr<double>& channel(const Attribute& attribute) {
        using scene::NodeChannels;
        const auto part = attribute.name == "t"   ? &NodeChannels::translation
                          : attribute.name == "r" ? &NodeChannels::rotation
                                                  : &NodeChannels::scale;
        const std::uint32_t node = node_at(target_.node, [&](std::uint32_t known) {
            const auto keyed = channels_.find(known);
            return keyed != channels_.end() && (take_.channels[keyed->second].*part)[attribute.component];
        });
        const auto [place, is_new] = channels_.try_emplace(node, take_.channels.size());
        if (is_new) take_.channels.push_back({node});
        return (take_.channels[place->second].*part)[attribute.component];
    }

    scene::Source& source_;
    Words words_;
    Units units_;
    bool has_breakdowns_ = true;
    Target target_;
    scene::KeyRange range_;
    scene::Scene scene_;
    scene::Take take_;
    std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> nodes_;  ///< By parent and name.
    std::map<std::uint32_t, std::size_t> channels_;               ///< For a node, its place in Take::channels.
    std::map<std::string, scene::SignalPtr<double>> visibility_;  // by node
    std::vector<std::string> left_out_;
};

}  // namespace

scene::Scene read_anim(const scene::Document& document, scene::Source& source) {
    return AnimReader(document, source).read();
}

}  // namespace bunshin::maya
