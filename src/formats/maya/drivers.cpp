#include "formats/maya/drivers.h"

#include <algorithm>

#include "base/text.h"

namespace bunshin::maya {
namespace {

using detail::concat;

/// A chain of plain links that is longer than this is taken for a loop.
constexpr int most_links = 256;

/// Driven keys and time warps take something else as their input.
bool is_time_curve(const Node& node) {
    const Node* input = node.source("i");
    return (node.type == "animCurveTL" || node.type == "animCurveTA" || node.type == "animCurveTU") &&
           (input == nullptr || input->name == "time1");
}

std::optional<TangentType> tangent_type(double number) {
    constexpr std::pair<int, TangentType> types[] = {{1, TangentType::fixed},      {2, TangentType::linear},
                                                     {3, TangentType::flat},       {4, TangentType::spline},
                                                     {5, TangentType::step},       {9, TangentType::spline},
                                                     {10, TangentType::clamped},   {16, TangentType::plateau},
                                                     {17, TangentType::step_next}, {18, TangentType::automatic}};
    for (const auto& [code, type] : types) {
        if (number == code) return type;
    }
    return std::nullopt;
}

scene::Extrapolation infinity(double number) {
    using Kind = scene::Extrapolation::Kind;
    if (number == 1) return {Kind::slope};
    if (number == 3) return {Kind::repeat};
    if (number == 4) return {Kind::repeat_with_offset};
    return {number == 5 ? Kind::mirror : Kind::hold};
}

AnimCurve read_curve(const Node& node, const Units& units, scene::Warnings& warnings) {
    const auto type_of = [&](double number) {
        if (const std::optional<TangentType> type = tangent_type(number)) return *type;
        warnings.add(
            concat("tangents of type ", number, " are approximated: bake the curves in Maya for an exact result"));
        return number > 18 ? TangentType::automatic : TangentType::spline;
    };
    AnimCurve curve;
    curve.is_length = node.type == "animCurveTL";
    curve.weighted = node.number("wgt", 1) != 0;
    curve.before = infinity(node.number("pre", 0));
    curve.after = infinity(node.number("pst", 0));
    const double unit = curve.is_length ? units.length : node.type == "animCurveTA" ? units.angle : 1;
    const Tangent usual{type_of(node.number("tan", 9))};

    std::map<std::uint32_t, Key> keys;
    for_each_element(node.all("ktv"), [&](std::uint32_t index, Words& words) {
        const Key key{words.number("a key's time") * units.time, words.number("a key's value") * unit, usual, usual};
        keys.insert_or_assign(keys.end(), index, key);
    });
    const auto for_each_key = [&](const std::string& attribute, auto set) {
        for_each_element(node.all(attribute), [&](std::uint32_t index, Words& words) {
            const double number = words.number("a number of a tangent");
            if (const auto found = keys.find(index); found != keys.end()) set(found->second, number);
        });
    };
    for (Tangent Key::*side : {&Key::in, &Key::out}) {
        const std::string prefix = side == &Key::in ? "ki" : "ko";
        for_each_key(prefix + 't', [&](Key& key, double number) { (key.*side).type = type_of(number); });
        for_each_key(prefix + 'x', [&](Key& key, double x) { (key.*side).x = x; });
        for_each_key(prefix + 'y', [&](Key& key, double y) { (key.*side).y = curve.is_length ? y * centimetre : y; });
    }
    curve.keys.reserve(keys.size());
    for (const auto& entry : keys) curve.keys.push_back(entry.second);
    return curve;
}

/// What feeds one number, whether it is connected alone or with the rest of its triple.
std::optional<Plug> upstream_of(const Plug& plug) {
    if (const Plug* direct = plug.node->input(plug.attribute)) return *direct;
    const Plug* whole = plug.node->input({plug.attribute.name, plug.attribute.index});
    if (whole == nullptr) return std::nullopt;
    return Plug{whole->node, {whole->attribute.name, whole->attribute.index, plug.attribute.component}};
}

/// Whether the attribute gives out what is put into it, as opposed to the result of a computation.
bool passes_through(const Plug& plug) {
    return plug.node->type == "transform" || plug.node->type == "joint" || plug.node->type == "character";
}

std::string list_of(const std::set<std::string_view>& names) {
    return detail::quote_list(std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace

Drivers::Drivers(const Graph& graph, scene::Warnings& warnings) : graph_(graph), warnings_(warnings) {
    for (const Node& node : graph.nodes) {
        if (is_time_curve(node) && node.outputs.contains({"o"})) {
            AnimCurve curve = read_curve(node, graph.units, warnings);
            curve.widen(range_);
            const bool varies = curve.varies();
            curves_[&node] = {make_signal(std::move(curve)), varies};
        } else if (node.type == "ikHandle") {
            const Node* start = node.source("hsj");
            needs_baking(start != nullptr ? *start : node, node);
        } else if (node.type == "animClip") {
            causes_.insert(node.name);
        }
    }
}

Driver Drivers::find(const Node& node, const Attribute& attribute, double unit) {
    Driver driver;
    Plug plug{&node, attribute};
    for (int links = 0;; ++links) {
        if (const std::optional<double> stored = plug.node->stored(plug.attribute)) driver.value = *stored * unit;
        std::optional<Plug> upstream = upstream_of(plug);
        if (!upstream) return driver;
        plug = std::move(*upstream);
        if (!passes_through(plug) || links == most_links) break;
    }
    const auto found = curves_.find(plug.node);
    if (found == curves_.end()) {
        driver.needs_baking = true;
        needs_baking(node, *plug.node);
    } else if (found->second.signal) {
        driver.curve = found->second.signal;
        driver.varies = found->second.varies;
        if (graph_.saved_time || !driver.value)
            driver.value = driver.curve->at(graph_.saved_time.value_or(range_.start));
    }
    return driver;
}

void Drivers::needs_baking(const Node& node, const Node& cause) {
    unbaked_.insert(node.name);
    causes_.insert(cause.name);
}

void Drivers::report() const {
    if (causes_.empty()) return;
    const std::string subject = unbaked_.empty() ? "some nodes" : list_of(unbaked_);
    warnings_.add(concat("only Maya can evaluate the motion that ", subject, " get from ", list_of(causes_),
                         ", so it is left out: bake it to keys (Edit > Keys > Bake Simulation) and save again"));
}

}  // namespace bunshin::maya
