#include "formats/xsi/curves.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "scene/curve.h"
#include "scene/keys.h"

namespace bunshin::xsi {
namespace {

using detail::concat;
using scene::CurveKey;
using scene::Segment;

constexpr std::string_view key_part = "a number of a key";

template <class Key>
void sort_by_time(std::vector<Key>& keys) {
    std::stable_sort(keys.begin(), keys.end(), [](const Key& a, const Key& b) { return a.time < b.time; });
}

/// A handle is an offset from its key. Its reach in seconds stands in for its weight until the gaps are known.
void read_handle(Values& values, double unit, double time_unit, double side, double& slope, double& reach) {
    const double frames = std::abs(values.number(key_part)), rise = values.number(key_part) * unit;
    reach = std::max(frames, 1e-6) * time_unit;
    slope = side * rise / reach;
}

void reaches_to_weights(std::vector<CurveKey>& keys) {
    for (std::size_t index = 1; index < keys.size(); ++index) {
        const double gap = keys[index].time - keys[index - 1].time;
        for (double* weight : {&keys[index - 1].out_weight, &keys[index].in_weight}) {
            *weight = *weight < gap ? *weight / gap : 1;
        }
    }
}

}  // namespace

std::string_view channel_of(const Block& fcurve) {
    Values values(fcurve);
    values.text("an object's name");
    return values.text("a channel's name");
}

scene::SignalPtr<double> read_fcurve(const Block& fcurve, double unit, const Units& units, KeyRange& range) {
    Values values(fcurve);
    values.text("an object's name");
    values.text("a channel's name");
    const std::string_view kind = values.text("an interpolation");
    const bool cubic = kind == "CUBIC" || kind == "BEZIER", hermite = kind == "HERMITE";
    if (!cubic && !hermite && kind != "LINEAR" && kind != "CONSTANT") {
        values.fail(concat(detail::quote(kind), " is not CONSTANT, LINEAR, HERMITE or CUBIC"));
    }
    values.whole("a curve's dimension");
    const std::uint32_t width = values.whole("a count of values for each key"), used = cubic ? 5 : hermite ? 3 : 1;
    if (width < used) values.fail(concat("a ", kind, " key needs ", used, " values, and these have ", width));

    scene::Curve curve;
    curve.keys.resize(values.count("the count of keys", std::size_t{width} + 1));
    for (CurveKey& key : curve.keys) {
        key.time = values.number(key_part) * units.time;
        key.value = values.number(key_part) * unit;
        key.segment = used > 1 ? Segment::bezier : kind == "LINEAR" ? Segment::line : Segment::hold;
        if (cubic) {
            read_handle(values, unit, units.time, -1, key.in_slope, key.in_weight);
            read_handle(values, unit, units.time, 1, key.out_slope, key.out_weight);
        } else if (hermite) {
            key.in_slope = values.number(key_part) * unit / units.time;
            key.out_slope = values.number(key_part) * unit / units.time;
        }
        for (std::uint32_t extra = used; extra < width; ++extra) values.number(key_part);
        range.include(key.time);
    }
    sort_by_time(curve.keys);
    if (cubic) reaches_to_weights(curve.keys);
    return scene::make_signal(std::move(curve));
}

void read_animation_keys(const Block& block, const Units& units, scene::AuthoredTransform& transform, KeyRange& range,
                         scene::Warnings& warnings) {
    enum Type : std::uint32_t { quaternion, scale, translation, euler };
    Values values(block);
    const std::uint32_t type = values.whole("the type of the keys");
    if (type > euler) return warnings.add(concat("animation keys of type ", type, " are left out"));
    const std::uint32_t width = type == quaternion ? 4 : 3;

    struct Row {
        double time = 0;
        std::array<double, 4> numbers{};
    };
    std::vector<Row> rows(values.count("the count of keys", width + 2));
    for (Row& row : rows) {
        row.time = values.number(key_part) * units.time;
        if (values.whole("a count of values") != width)
            values.fail(concat("keys of type ", type, " have ", width, " values"));
        for (std::uint32_t index = 0; index < width; ++index) row.numbers[index] = values.number(key_part);
        if (type == quaternion && row.numbers == std::array<double, 4>{}) values.fail("a rotation key is all zeros");
        range.include(row.time);
    }
    sort_by_time(rows);

    const auto signal_of = [&rows](auto pick) {
        scene::Keys<decltype(pick(Row{}.numbers))> keys;
        for (const Row& row : rows) {
            keys.times.push_back(row.time);
            keys.values.push_back(pick(row.numbers));
        }
        return scene::make_signal(std::move(keys));
    };
    if (type == quaternion) {
        // Stored as w, x, y, z, and conjugated.
        transform.turn =
            signal_of([](const auto& q) { return glm::normalize(scene::Quaternion(q[0], -q[1], -q[2], -q[3])); });
        return;
    }
    const double unit = type == scale ? 1 : type == translation ? units.length : units.angle;
    scene::Triple& part = type == scale         ? transform.scale
                          : type == translation ? transform.translate
                                                : transform.rotate;
    for (int axis = 0; axis < 3; ++axis)
        part.curves[axis] = signal_of([&](const auto& numbers) { return numbers[axis] * unit; });
}

}  // namespace bunshin::xsi
