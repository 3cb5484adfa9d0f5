#pragma once

#include <cmath>
#include <vector>

namespace bunshin::scene {

/// Rising, and without repeats.
void sort_times(std::vector<double>& times);

/// How far a count of frames is from a whole one.
inline double off_grid(double frames) { return std::abs(frames - std::floor(frames + 0.5)); }

/// The rate that keys at these times suggest, for a format that states none.
double infer_frame_rate(std::vector<double> times, double start);

}  // namespace bunshin::scene
