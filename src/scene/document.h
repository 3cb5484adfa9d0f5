#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "scene/source.h"

namespace bunshin::scene {

/// A text file as UTF-8. Its words are views into `text()`, so each knows its line without storing it.
class Document {
public:
    /// `declared` is the encoding that the file names, if it does. The source's bytes must outlive this.
    explicit Document(Source& source, std::string_view declared = {});
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    std::string_view text() const { return text_; }

    /// Throws an ImportError that names the line on which `place` begins.
    [[noreturn]] void fail(std::string_view place, std::string_view cause, ErrorCode code = ErrorCode::bad_data) const;
    /// Fails with "expected <what>, found <word>". An empty word is the end of the input.
    [[noreturn]] void expected(std::string_view word, std::string_view what) const;

    /// These fail unless the word is a number that a float can hold, a whole number, or one from 0 up.
    double number(std::string_view word, std::string_view what) const;
    std::int32_t integer(std::string_view word, std::string_view what) const;
    std::uint32_t count(std::string_view word, std::string_view what) const;

private:
    std::string storage_;
    std::string_view text_;
};

inline bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
inline bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
std::string_view trim(std::string_view text);

/// The start of a file up to any NUL, for recognising it: with plain spaces, and without a byte-order mark or leading
/// white space.
std::string opening_text(std::span<const std::byte> bytes);

}  // namespace bunshin::scene
