#include <fast_float/fast_float.h>

#include <algorithm>
#include <limits>

#include "formats/x/encodings.h"

namespace bunshin::x {
namespace {

bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_brace(char letter) { return letter == '{' || letter == '}'; }
bool ends_word(char letter) {
    return is_blank(letter) || is_brace(letter) || letter == ';' || letter == ',' || letter == '"' || letter == '<';
}

class TextParser {
public:
    TextParser(std::string_view body, std::size_t line, TreeBuilder& tree)
        : at_(body.data()), end_(body.data() + body.size()), line_(line), tree_(tree) {}

    void parse() {
        while (skip_blanks()) {
            switch (*at_) {
                case ';':
                case ',':
                    ++at_;
                    break;
                case '}':
                    ++at_;
                    tree_.close(line_);
                    break;
                case '{':
                    read_reference();
                    break;
                case '"':
                    tree_.add_string(read_enclosed('"', "a string has no closing quote"));
                    break;
                case '<':
                    read_guid();
                    break;
                default:
                    if (!read_number()) read_object_head();
            }
        }
        tree_.finish(line_);
    }

private:
    char peek(std::ptrdiff_t ahead) const { return ahead < end_ - at_ ? at_[ahead] : '\0'; }
    bool at_slashes() const { return *at_ == '/' && peek(1) == '/'; }

    void step() {
        if (*at_ == '\n' || (*at_ == '\r' && peek(1) != '\n')) ++line_;
        ++at_;
    }

    /// Passes white space and comments, and returns whether anything follows.
    bool skip_blanks() {
        while (at_ != end_) {
            if (is_blank(*at_)) {
                step();
            } else if (*at_ == '#' || at_slashes()) {
                while (at_ != end_ && *at_ != '\n' && *at_ != '\r') ++at_;
            } else {
                return true;
            }
        }
        return false;
    }

    std::string_view read_enclosed(char closer, std::string_view complaint) {
        const std::size_t line = line_;
        const char* start = ++at_;
        while (at_ != end_ && *at_ != closer) step();
        if (at_ == end_) tree_.fail(line, complaint);
        return {start, static_cast<std::size_t>(at_++ - start)};
    }

    void read_guid() {
        const char* close = std::find_if(
            at_ + 1, end_, [](char letter) { return letter == '>' || (ends_word(letter) && !is_blank(letter)); });
        if (close != end_ && *close == '>') {
            tree_.current().guid = read_enclosed('>', "a GUID has no closing '>'");
        } else {
            tree_.add_stray({at_++, 1}, line_);
        }
    }

    bool read_number() {
        double number = 0;
        const auto [stop, error] = fast_float::from_chars(at_ + (*at_ == '+' ? 1 : 0), end_, number);
        if (error == std::errc::invalid_argument) return false;
        const std::string_view rest(stop, static_cast<std::size_t>(end_ - stop));
        if (stop[-1] == '.' && (rest.starts_with("#IN") || rest.starts_with("#QNAN") || rest.starts_with("#SNAN"))) {
            // Microsoft's printf spells what is not finite as 1.#INF00, -1.#IND00 or 1.#QNAN0.
            number = std::numeric_limits<double>::quiet_NaN();
            at_ = std::find_if(stop, end_, ends_word);
        } else if (rest.empty() || ends_word(*stop) || *stop == '#' || rest.starts_with("//")) {
            at_ = stop;
        } else {
            return false;
        }
        tree_.add_number(number);
        return true;
    }

    void skip_word() {
        while (at_ != end_ && !ends_word(*at_) && !at_slashes()) ++at_;
    }

    /// The words up to the next punctuation on the line. 3ds Max's names have spaces and numbers: "Material #25".
    std::string_view read_name() {
        skip_blanks();
        const char *start = at_, *stop = at_;
        while (at_ != end_ && !ends_word(*at_) && !at_slashes() && (*at_ != '#' || is_digit(peek(1)))) {
            skip_word();
            stop = at_;
            while (at_ != end_ && (*at_ == ' ' || *at_ == '\t')) ++at_;
        }
        return {start, static_cast<std::size_t>(stop - start)};
    }

    void read_reference() {
        const std::size_t line = line_;
        ++at_;
        const bool quoted = skip_blanks() && *at_ == '"';
        tree_.open({}, quoted ? read_enclosed('"', "a name has no closing quote") : read_name(), line);
    }

    void read_object_head() {
        const std::size_t line = line_;
        const char* start = at_;
        skip_word();
        const std::string_view type(start, static_cast<std::size_t>(at_ - start));
        const bool quoted = skip_blanks() && *at_ == '"';
        const std::string_view name = quoted ? read_enclosed('"', "a string has no closing quote") : read_name();
        if (skip_blanks() && *at_ == '{') {
            ++at_;
            tree_.open(type, name, line);
        } else {
            tree_.add_stray(type, line);
        }
    }

    const char* at_;
    const char* end_;
    std::size_t line_;
    TreeBuilder& tree_;
};

}  // namespace

void parse_text(std::string_view body, std::size_t first_line, TreeBuilder& tree) {
    TextParser(body, first_line, tree).parse();
}

}  // namespace bunshin::x
