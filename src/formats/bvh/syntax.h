#pragma once

// A BVH file as written: a hierarchy, and a table with a row for each frame and a column for each channel.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "bunshin/model.h"
#include "scene/doubles.h"
#include "scene/source.h"

namespace bunshin::bvh {

struct Channel {
    enum class Kind : std::uint8_t { position, rotation, scale };
    Kind kind = Kind::position;
    int axis = 0;
    std::size_t column = 0;
};

struct Joint {
    std::string name;
    std::uint32_t parent = no_index;
    scene::Vector offset{0};
    std::vector<Channel> channels;
};

struct File {
    std::vector<Joint> joints;  ///< Parents first, End Sites included.
    std::size_t columns = 0, frames = 0;
    double frame_time = 0;
    std::vector<double> values;  ///< Row after row.
};

File parse(scene::Source& source);

}  // namespace bunshin::bvh
