#pragma once

// A file's text as UTF-8. docs/loading.md has the rules.

#include <string>
#include <string_view>

#include "scene/source.h"

namespace bunshin::scene {

inline constexpr std::string_view utf8_name = "UTF-8";

/// The one encoding of a file.
struct Decoder {
    std::string encoding{utf8_name};
    /// Words that are valid UTF-8 are left as they are, as exporters put a path in the system's code page among them.
    bool keeps_utf8 = false;

    /// Bytes that the encoding lacks become U+FFFD.
    std::string decode(std::string_view bytes) const;
};

/// Throws ImportError unless LoadOptions::encoding may have this value.
void check_encoding(const std::string& encoding);

/// The encoding that the file declares, else the options', else UTF-8, else a guess with a warning. `text` is all the
/// file's text. The choice is noted in Source::encoding.
Decoder choose_decoder(std::string_view text, std::string_view declared, Source& source);

/// A text file ready to be parsed: UTF-8 with plain spaces, and with no marks at its ends. The result lies in `bytes`
/// if they need no change, and else in `storage`. A byte-order mark overrules `declared`.
std::string_view decode_file(std::string_view bytes, std::string_view declared, Source& source, std::string& storage);

}  // namespace bunshin::scene
