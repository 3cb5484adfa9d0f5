#pragma once

// The syntax that .ma and .anim files share: statements that end at a semicolon, made of words and strings.

#include <cstdint>
#include <string>
#include <string_view>

#include "scene/document.h"

namespace bunshin::maya {

/// A cursor over part of a document. Copies move independently, so values can be kept unread until they are needed.
class Words {
public:
    Words(const scene::Document& document, std::string_view text) : document_(&document), rest_(text) {}

    /// A bare word, a string with its quotes, a sum of strings with its brackets, or one of `;{}`. Empty at the end.
    std::string_view next();
    std::string_view peek() const { return Words(*this).next(); }
    bool done() const { return peek().empty(); }
    bool accept(std::string_view word);
    void expect(std::string_view word);
    /// The words up to the next semicolon, which is passed over.
    Words statement();

    /// The next word, with its quotes and escapes undone.
    std::string text(std::string_view what);
    /// Booleans count as 0 and 1.
    double number(std::string_view what);
    std::int32_t integer(std::string_view what) { return document_->integer(next(), what); }
    std::uint32_t count(std::string_view what) { return document_->count(next(), what); }

    const scene::Document& document() const { return *document_; }
    /// Throws an ImportError that names the line of the next word.
    [[noreturn]] void fail(std::string_view cause) const { document_->fail(peek(), cause); }

private:
    void skip_space();
    std::size_t end_of_string(std::size_t quote) const;
    std::size_t end_of_brackets() const;

    const scene::Document* document_;
    std::string_view rest_;
};

}  // namespace bunshin::maya
