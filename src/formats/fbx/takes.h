#pragma once

// Takes as the file has them: values over time for properties of objects, before anything is made of those.

#include <optional>
#include <vector>

#include "formats/fbx/channel.h"
#include "formats/fbx/curves.h"

namespace bunshin::fbx {

struct PropertyMotion {
    const Object* object = nullptr;
    std::string_view property;
    Channel channel;
};

struct StoredTake {
    scene::Take take;                     ///< All but its motion.
    std::vector<PropertyMotion> motions;  ///< One at most for each property of each object.
};

struct TimeSpan {
    double start = 0, stop = 0;
};

/// Learns from a take's curves when they move, and whether an exporter keyed them on every frame.
class TakeTiming {
public:
    void add(const Curve& curve);
    /// Without a stated span, the take spans its keys.
    scene::Take make_take(std::string name, std::optional<TimeSpan> stated, const Settings& settings) const;

private:
    struct Keyed {
        TimeSpan span;
        double spacing;
    };
    std::vector<Keyed> moving_;
    bool keyed_ = false;
};

/// The LocalTime, else the ReferenceTime, of a record in the Takes section.
std::optional<TimeSpan> span_of_take(Record take, const Settings& settings);

/// From the AnimationStack objects of 7x00.
std::vector<StoredTake> read_stacks(File& file);
/// From the Takes section of 6100.
std::vector<StoredTake> read_legacy_takes(File& file);

}  // namespace bunshin::fbx
