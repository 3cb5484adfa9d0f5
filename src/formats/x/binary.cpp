#include <bit>

#include "base/text.h"
#include "formats/x/encodings.h"
#include "scene/little_endian.h"

namespace bunshin::x {
namespace {

using detail::concat;
using scene::little_endian;

enum Token : std::uint16_t {
    padding = 0,
    name = 1,
    string = 2,
    integer = 3,
    guid = 5,
    integer_list = 6,
    float_list = 7,
    open_brace = 10,
    close_brace = 11,
    first_punctuation = 12,
    last_punctuation = 20,
    template_keyword = 31,
    first_type_keyword = 40,
    last_type_keyword = 52,
};

class BinaryParser {
public:
    BinaryParser(std::string_view body, bool doubles, TreeBuilder& tree)
        : body_(body), doubles_(doubles), tree_(tree) {}

    void parse() {
        // A single byte at the end is no token; some exporters pad with one.
        while (body_.size() - at_ >= 2) {
            place_ = header_size + at_;
            read_token(little_endian<std::uint16_t>(take(1, 2).data()));
        }
        drop_words();
        tree_.finish(header_size + body_.size());
    }

private:
    std::string_view take(std::size_t count, std::size_t size) {
        if (count > (body_.size() - at_) / size) {
            tree_.fail(place_, concat("a token needs ", std::uint64_t{count} * size, " bytes, but the file has only ",
                                      body_.size() - at_, " left"));
        }
        const std::string_view bytes = body_.substr(at_, count * size);
        at_ += bytes.size();
        return bytes;
    }

    std::uint32_t take_integer() { return little_endian<std::uint32_t>(take(1, 4).data()); }

    std::string_view take_text() {
        const std::string_view text = take(take_integer(), 1);
        return text.substr(0, text.find('\0'));
    }

    template <class Number, class Bits>
    void read_list() {
        const std::string_view bytes = take(take_integer(), sizeof(Bits));
        tree_.expect_numbers(bytes.size() / sizeof(Bits));
        for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof(Bits)) {
            tree_.add_number(std::bit_cast<Number>(little_endian<Bits>(bytes.data() + offset)));
        }
    }

    void add_word(std::string_view word) {
        if (tree_.current().kind == Kind::reference && tree_.current().name.empty()) {
            tree_.current().name = word;
        } else if (type_.empty()) {
            type_ = word;
            head_place_ = place_;
        } else if (name_.empty()) {
            name_ = word;
        } else {
            drop_words();
        }
    }

    /// Names that no '{' follows belong in templates only.
    void drop_words() {
        if (!type_.empty()) tree_.add_stray(type_, head_place_);
        type_ = name_ = {};
    }

    void read_token(std::uint16_t token) {
        if (token != name && token != open_brace) drop_words();
        switch (token) {
            case name:
                return add_word(take_text());
            case template_keyword:
                return add_word("template");
            case string:
                return tree_.add_string(take_text());
            case integer:
                return tree_.add_number(take_integer());
            case guid:
                tree_.current().guid = take(1, 16);
                return;
            case integer_list:
                return read_list<std::uint32_t, std::uint32_t>();
            case float_list:
                return doubles_ ? read_list<double, std::uint64_t>() : read_list<float, std::uint32_t>();
            case open_brace:
                tree_.open(type_, name_, type_.empty() ? place_ : head_place_);
                type_ = name_ = {};
                return;
            case close_brace:
                return tree_.close(place_);
            case padding:  // The reference gives a string's terminator 32 bits, where most files give it 16.
                return;
            default:
                if (token >= first_punctuation && token <= last_punctuation) return;
                if (token >= first_type_keyword && token <= last_type_keyword) return;
                tree_.fail(place_, concat("unknown token ", token));
        }
    }

    std::string_view body_;
    bool doubles_;
    TreeBuilder& tree_;
    std::size_t at_ = 0, place_ = 0;
    std::string_view type_, name_;  // the head of an object whose '{' is still to come
    std::size_t head_place_ = 0;
};

}  // namespace

void parse_binary(std::string_view body, bool doubles, TreeBuilder& tree) { BinaryParser(body, doubles, tree).parse(); }

}  // namespace bunshin::x
