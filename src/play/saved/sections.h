#pragma once

// The parts of a saved game. A checksum catches accidents; the readers here are for bytes that were made to look sound.
// Whatever they accept is safe to play on with. They build new objects, and change none of the game's.

#include <map>
#include <string>
#include <string_view>

#include "base/byte_stream.h"
#include "bunshin/saved_game.h"
#include "control/checks.h"
#include "play/access.h"
#include "play/fighter/match_data.h"

namespace bunshin::detail {

/// Assets of one kind, by fingerprint.
template <class Asset>
using Shelf = std::multimap<std::uint64_t, std::shared_ptr<const Asset>>;

/// Reads on after a mistake, and keeps the first.
class GameReader : public Checks {
public:
    explicit GameReader(const ByteReader& source) : bytes(source) {}

    template <class T>
    T value() {
        T read{};
        bytes.read(read);
        return read;
    }
    std::string name();
    bool flag();

    /// Whether there has been no mistake.
    bool sound() const { return !failed() && !bytes.overrun(); }
    /// Fails unless it holds. `what` is as in "a fighter is".
    void require(bool holds, std::string_view what);
    void fail_missing(std::string_view what, std::string_view name);

    ByteReader bytes;
    Shelf<HitRig> rigs;
    Shelf<CommandList> commands;
    Shelf<FighterKind> kinds;
};

void write_text(ByteWriter& writer, std::string_view text);
void write_flag(ByteWriter& writer, bool flag);

/// False for NaN.
inline bool no_larger(float value, float most) { return value >= -most && value <= most; }
inline bool no_larger(Vec3 v, float most) {
    return no_larger(v.x, most) && no_larger(v.y, most) && no_larger(v.z, most);
}

/// Of the volumes, without the model.
std::uint64_t fingerprint_of(const HitRig& rig);
void write_hits(ByteWriter& writer, const Hits& hits, const World& world);
HitState read_hits(GameReader& reader, const World& world);

void write_bullets(ByteWriter& writer, const Bullets& bullets);
BulletState read_bullets(GameReader& reader, const BulletSet& set);

std::uint64_t fingerprint_of(const CommandList& commands);
void write_history(ByteWriter& writer, const InputHistory& history);
InputHistory read_input_history(GameReader& reader);
void write_matcher(ByteWriter& writer, const CommandMatcher& matcher);
CommandMatcher read_matcher(GameReader& reader);

void write_character(ByteWriter& writer, const Character& character);
Character read_character(GameReader& reader);
void write_fighter(ByteWriter& writer, const Fighter& fighter);
/// Of kinds that are alike it takes `usual`, which may be null. It gives the clone in `world` that kind's controller.
std::optional<Fighter> read_saved_fighter(GameReader& reader, World& world, const FighterKindPtr& usual);

/// Both are without the match's world, which comes before.
void write_match(ByteWriter& writer, const MatchData& match);
MatchParts read_match(GameReader& reader, World& world, const MatchData& like);

}  // namespace bunshin::detail
