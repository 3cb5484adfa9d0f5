#include "play/saved/sections.h"

#include "base/text.h"

namespace bunshin::detail {

std::string GameReader::name() {
    std::vector<char> letters;
    bytes.read(letters);
    return {letters.begin(), letters.end()};
}

bool GameReader::flag() {
    const auto read = value<std::uint8_t>();
    require(read <= 1, "a flag is");
    return read == 1;
}

void GameReader::require(bool holds, std::string_view what) {
    if (holds || !sound()) return;
    fail({ErrorCode::bad_data, concat("the saved game is damaged: ", what, " in a state that no game can be in")});
}

void GameReader::fail_missing(std::string_view what, std::string_view name) {
    if (!sound()) return;
    fail({ErrorCode::not_found, concat("the saved game uses ", what, ' ', quote(name),
                                       " that neither this game nor the given assets have, or not in that version")});
}

void write_text(ByteWriter& writer, std::string_view text) {
    writer.write(std::vector<char>(text.begin(), text.end()));
}
void write_flag(ByteWriter& writer, bool flag) { writer.write(static_cast<std::uint8_t>(flag ? 1 : 0)); }

}  // namespace bunshin::detail
