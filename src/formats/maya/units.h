#pragma once

#include "formats/maya/words.h"

namespace bunshin::maya {

/// Maya's own unit of length, which matrices and tangents are in whatever the file's unit.
inline constexpr double centimetre = 0.01;

/// The size of each of a file's units, in metres, radians and seconds.
struct Units {
    double length = centimetre;
    double angle = 3.14159265358979323846 / 180;
    double time = 1.0 / 24;
};

/// Each reads the name of a unit, and fails if it is not one.
double read_length_unit(Words& words);
double read_angle_unit(Words& words);
double read_time_unit(Words& words);

/// Frames a second; 0 if time is counted in hours, seconds or milliseconds instead.
double frame_rate(double time_unit);

}  // namespace bunshin::maya
