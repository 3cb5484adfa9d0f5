#pragma once

#include <memory>
#include <vector>

#include "formats/fbx/tangents.h"

namespace bunshin::fbx {

/// The same signal as `make_signal` gives, made for curves that an exporter sampled every `spacing` seconds. Those are
/// most of a file, and are mostly read only at their keys: so a key is found without a search, the times are shared,
/// and the slopes wait until somebody asks for a time between keys. `times` are those of `stored`.
/// Null if the curve steps or continues outside its keys.
scene::SignalPtr<double> make_sampled_signal(const StoredCurve& stored,
                                             std::shared_ptr<const std::vector<double>> times, double spacing);

}  // namespace bunshin::fbx
