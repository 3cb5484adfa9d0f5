#include "bind/humanoid/hints.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace bunshin::bind {
namespace {

enum class Letter : std::uint8_t { separator, small, capital, digit };

Letter kind_of(char letter) {
    if (letter >= 'A' && letter <= 'Z') return Letter::capital;
    if (letter >= '0' && letter <= '9') return Letter::digit;
    const bool beyond_ascii = static_cast<unsigned char>(letter) >= 0x80;
    return beyond_ascii || (letter >= 'a' && letter <= 'z') ? Letter::small : Letter::separator;
}

/// "rig:LHipJoint_02" gives l, hip, joint and 02.
std::vector<std::string> words_of(std::string_view name) {
    name = name.substr(name.find_last_of(":|") + 1).substr(0, 128);
    std::string spaced;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const Letter now = kind_of(name[i]), before = i > 0 ? kind_of(name[i - 1]) : now;
        const bool small_follows = i + 1 < name.size() && kind_of(name[i + 1]) == Letter::small;
        const bool starts = (now == Letter::digit) != (before == Letter::digit) ||
                            (now == Letter::capital && (before == Letter::small || small_follows));
        if (starts || now == Letter::separator) spaced += ' ';
        if (now != Letter::separator) spaced += name[i];
    }
    std::vector<std::string> words;
    for (std::size_t start = 0; start < spaced.size();) {
        const std::size_t stop = std::min(spaced.find(' ', start), spaced.size());
        std::string word = detail::lower_case(std::string_view(spaced).substr(start, stop - start));
        for (const std::string_view side : {"left", "right"}) {
            if (word.size() <= side.size() || !word.starts_with(side)) continue;
            words.emplace_back(side);
            word.erase(0, side.size());
        }
        if (!word.empty()) words.push_back(std::move(word));
        start = stop + 1;
    }
    return words;
}

/// `list` has a space on both sides of each word.
bool is_in(std::string_view list, std::string_view word) {
    for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
        if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
    }
    return false;
}

constexpr std::string_view left_words = " l left lf lft gauche links izquierda ";
constexpr std::string_view right_words = " r right rt rgt droit droite rechts derecha ";

struct Meaning {
    std::string_view words;
    Part part, other = part;
};

constexpr Meaning meanings[] = {
    {" root reference ", Part::root},
    {" hips pelvis bassin ", Part::hips},
    {" hip ", Part::hips, Part::upper_leg},
    {" spine chest torso abdomen ", Part::spine},
    {" neck lowerneck upperneck cou ", Part::neck},
    {" head skull tete tête kopf cabeza ", Part::head},
    {" jaw ", Part::jaw},
    {" eye ", Part::eye},
    {" clavicle clav collar collarbone scapula ", Part::collar},
    {" shoulder shldr ", Part::collar, Part::upper_arm},
    {" arm upperarm uparm humerus bicep bras brazo oberarm ", Part::upper_arm},
    {" forearm lowerarm lowarm elbow unterarm antebrazo ", Part::lower_arm},
    {" hand wrist palm mano ", Part::hand},
    {" thigh upleg upperleg femur cuisse ", Part::upper_leg},
    {" leg jambe bein pierna ", Part::upper_leg, Part::lower_leg},
    {" calf shin knee lowerleg lowleg tibia ", Part::lower_leg},
    {" foot ankle pied ", Part::foot},
    {" toe toes toebase ball ", Part::toes},
    {" thumb ", anatomy::finger_part(0, 0)},
    {" index pointer ", anatomy::finger_part(1, 0)},
    {" middle mid ", anatomy::finger_part(2, 0)},
    {" ring ", anatomy::finger_part(3, 0)},
    {" little pinky pinkie ", anatomy::finger_part(4, 0)},
};

}  // namespace

Hint hint_from(std::string_view name) {
    Hint hint;
    bool upper = false, lower = false;
    for (const std::string& word : words_of(name)) {
        if (is_in(left_words, word)) hint.side = anatomy::left;
        if (is_in(right_words, word)) hint.side = anatomy::right;
        upper |= is_in(" up upper ", word);
        lower |= is_in(" fore low lower down ", word);
        hint.control |= is_in(" ik fk ctrl ctl control effector pole target mch org tweak ", word);
        hint.twist |= is_in(" twist roll ", word);
        hint.marker |= is_in(" end nub leaf tip top site ", word);
        hint.accessory |= is_in(" hair skirt cape cloth sleeve tail wing weapon socket slot prop ribbon ", word);
        hint.digit |= is_in(" finger fingers ", word);
        // The last word counts: "LeftHandThumb" is a thumb.
        for (const Meaning& meaning : meanings) {
            if (!is_in(meaning.words, word)) continue;
            hint.parts = 0;
            hint.allow(meaning.part);
            hint.allow(meaning.other);
        }
    }
    const bool arm = hint.may_be(Part::upper_arm) && !hint.may_be(Part::collar);
    const bool leg = hint.may_be(Part::upper_leg) && hint.may_be(Part::lower_leg);
    if ((arm || leg) && upper != lower) {
        hint.parts = 0;
        hint.allow((arm ? Part::upper_arm : Part::upper_leg) + (lower ? 1 : 0));
    }
    if (hint.digit && hint.may_be(Part::hand)) hint.parts = 0;
    hint.digit |= hint.parts >> static_cast<int>(Part::thumb) != 0;
    return hint;
}

std::string sided_words(std::string_view name, bool swapped) {
    std::string joined;
    for (const std::string& word : words_of(name)) {
        const bool on_left = is_in(left_words, word);
        joined += on_left || is_in(right_words, word) ? (on_left != swapped ? "l" : "r") : word;
        joined += ' ';
    }
    return joined;
}

}  // namespace bunshin::bind
