#include "formats/maya/words.h"

#include <algorithm>

#include "base/text.h"

namespace bunshin::maya {
namespace {

bool stands_alone(char letter) { return letter == ';' || letter == '{' || letter == '}'; }

char unescape(char letter) {
    switch (letter) {
        case 'n':
            return '\n';
        case 'r':
            return '\r';
        case 't':
            return '\t';
        default:
            return letter;
    }
}

}  // namespace

void Words::skip_space() {
    while (!rest_.empty()) {
        if (scene::is_space(rest_.front())) {
            rest_.remove_prefix(1);
        } else if (rest_.front() == '#' || rest_.starts_with("//")) {
            rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
        } else if (rest_.starts_with("/*")) {
            const std::size_t end = rest_.find("*/", 2);
            if (end == std::string_view::npos) document_->fail(rest_, "a comment is never closed");
            rest_.remove_prefix(end + 2);
        } else {
            return;
        }
    }
}

std::size_t Words::end_of_string(std::size_t quote) const {
    for (std::size_t at = quote + 1; at < rest_.size(); at += rest_[at] == '\\' ? 2 : 1) {
        if (rest_[at] == '"') return at + 1;
    }
    document_->fail(rest_.substr(quote), "a string is never closed");
}

std::size_t Words::end_of_brackets() const {
    std::size_t depth = 0;
    for (std::size_t at = 0; at < rest_.size(); at = rest_[at] == '"' ? end_of_string(at) : at + 1) {
        if (rest_[at] == '(') ++depth;
        if (rest_[at] == ')' && --depth == 0) return at + 1;
    }
    document_->fail(rest_, "a bracket is never closed");
}

std::string_view Words::next() {
    skip_space();
    if (rest_.empty()) return rest_;
    std::size_t size = 1;
    if (rest_.front() == '"') {
        size = end_of_string(0);
    } else if (rest_.front() == '(') {
        size = end_of_brackets();
    } else if (!stands_alone(rest_.front())) {
        const auto ends_word = [](char c) { return scene::is_space(c) || stands_alone(c) || c == '"'; };
        while (size < rest_.size() && !ends_word(rest_[size])) ++size;
    }
    const std::string_view word = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return word;
}

bool Words::accept(std::string_view word) {
    const bool found = peek() == word;
    if (found) next();
    return found;
}

void Words::expect(std::string_view word) {
    if (!accept(word)) document_->expected(peek(), detail::quote(word));
}

Words Words::statement() {
    skip_space();
    const std::string_view start = rest_;
    for (std::string_view word = next(); word != ";"; word = next()) {
        if (word.empty()) document_->fail(start, "the file ends inside this statement: it may have been cut short");
    }
    return {*document_, start.substr(0, start.size() - rest_.size() - 1)};
}

std::string Words::text(std::string_view what) {
    const std::string_view word = next();
    if (word.empty()) document_->expected(word, what);
    if (word.front() != '"' && word.front() != '(') return std::string(word);
    std::string result;
    bool inside = false;
    for (std::size_t at = 0; at < word.size(); ++at) {
        if (word[at] == '"') {
            inside = !inside;
        } else if (inside) {
            result += word[at] == '\\' ? unescape(word[++at]) : word[at];
        }
    }
    return result;
}

double Words::number(std::string_view what) {
    const std::string_view word = next();
    if (word == "yes" || word == "on" || word == "true") return 1;
    if (word == "no" || word == "off" || word == "false") return 0;
    return document_->number(word, what);
}

}  // namespace bunshin::maya
