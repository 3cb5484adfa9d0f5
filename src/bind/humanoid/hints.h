#pragma once

// What a joint's name suggests. No hint decides anything alone: see limbs.cpp.

#include <cstdint>
#include <string>
#include <string_view>

#include "scene/roles.h"

namespace bunshin::bind {

using anatomy::Part;

struct Hint {
    std::uint32_t parts = 0;  ///< A bit for each that it may be. "Shoulder" is a collar bone or an upper arm.
    int side = -1;
    bool control = false;    ///< Part of a control rig.
    bool twist = false;      ///< It shares out a limb's twist.
    bool marker = false;     ///< It only marks where a bone ends.
    bool accessory = false;  ///< Hair, cloth, a wing, a socket.
    bool digit = false;      ///< Some finger.

    bool may_be(Part part) const { return (parts >> static_cast<int>(part) & 1) != 0; }
    void allow(Part part) { parts |= std::uint32_t{1} << static_cast<int>(part); }
};

Hint hint_from(std::string_view name);

/// The name's words in lower case, with left and right exchanged if `swapped`: "Hair_L" swapped gives "hair r ".
std::string sided_words(std::string_view name, bool swapped);

}  // namespace bunshin::bind
