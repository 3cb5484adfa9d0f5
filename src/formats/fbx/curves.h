#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "formats/fbx/arrays.h"
#include "formats/fbx/file.h"
#include "formats/fbx/tangents.h"

namespace bunshin::fbx {

/// One scalar over time.
struct Curve {
    double value = 0;                 ///< That of the first key.
    scene::SignalPtr<double> signal;  ///< Null where the value never changes.
    double first = 0, last = 0;       ///< The times of the end keys, where there is a signal.
    double spacing = 0;               ///< Between keys, if there are several and it is even; else 0.
};

/// Reads one curve after another, and reuses its buffers. Each call gives nothing for a curve that has no keys.
class CurveReader {
public:
    explicit CurveReader(const Settings& settings) : settings_(settings) {}

    /// An AnimationCurve object.
    std::optional<Curve> read_object(Record record);
    /// A Channel of a 6100 take.
    std::optional<Curve> read_channel(Record record);

private:
    void read_runs(Record record);
    void read_times(Record record);
    void accept_times(Record record);
    Curve finish(Record record);

    const Settings& settings_;
    StoredCurve stored_;
    std::string_view times_payload_;  ///< Whence `stored_.times` came. The curves of a baked take mostly share theirs.
    std::shared_ptr<const std::vector<double>> even_times_;  ///< A copy of them, if they are evenly spaced.
    double spacing_ = 0;
    std::vector<std::int64_t> ticks_, flags_, counts_;
    std::vector<FloatBits> data_;
};

}  // namespace bunshin::fbx
