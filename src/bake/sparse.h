#pragma once

#include <cstdint>

#include "bake/samples.h"

namespace bunshin::bake {

/// The take's stretch of a signal as a sparse track. T is double, Vector or Quaternion, to suit the channel.
template <class T>
detail::SparseTrack fit_sparse(Job& job, const TakeSamples& samples, const scene::Signal<T>& signal,
                               detail::Channel channel, std::uint32_t target, double tolerance);

}  // namespace bunshin::bake
