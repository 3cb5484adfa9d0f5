#include "formats/xsi/syntax.h"

#include <algorithm>

#include "base/text.h"

namespace bunshin::xsi {
namespace {

using detail::concat;

constexpr std::size_t npos = std::string_view::npos;

bool is_separator(char letter) { return scene::is_space(letter) || letter == ',' || letter == ';'; }
bool ends_word(char letter) { return is_separator(letter) || letter == '{' || letter == '}' || letter == '"'; }
bool is_letter(char letter) { return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z'); }

class Parser {
public:
    Parser(const scene::Document& document, std::string_view body, scene::Source& source)
        : document_(document), source_(source), rest_(body) {}

    std::deque<Block> parse() {
        open_.push_back(&blocks_.emplace_back(Block{&document_, rest_.substr(0, 0)}));
        for (skip_separators(); !rest_.empty(); skip_separators()) {
            if (rest_.front() == '}') {
                if (open_.size() == 1) document_.fail(rest_, "a '}' closes no block");
                open_.pop_back();
                take(1);
            } else if (rest_.front() == '{') {
                open_block(rest_.substr(0, 0), {});
            } else {
                read_word();
            }
        }
        if (open_.size() > 1) {
            open_.back()->fail(
                concat("the file ends inside ", detail::quote(open_.back()->type), ": it may have been cut short"));
        }
        return std::move(blocks_);
    }

private:
    std::string_view take(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void skip_separators() {
        while (!rest_.empty()) {
            if (is_separator(rest_.front())) {
                take(1);
            } else if (rest_.starts_with("//") || rest_.front() == '#') {
                take(rest_.find_first_of("\r\n"));
            } else {
                return;
            }
        }
    }

    std::string_view take_word() {
        if (rest_.front() != '"') return take(std::find_if(rest_.begin(), rest_.end(), ends_word) - rest_.begin());
        const std::size_t end = rest_.find('"', 1);
        if (end == npos) document_.fail(rest_, "a string is never closed");
        return take(end + 1);
    }

    /// A word begins a block if a brace follows it, after at most a name on the same line.
    void read_word() {
        const std::string_view word = take_word();
        if (is_letter(word.front())) {
            constexpr std::size_t longest_name = 1024;
            const std::string_view after = rest_;
            const std::string_view line = rest_.substr(0, longest_name);
            const std::string_view name = take(std::min({line.find_first_of("{},;\"\r\n"), line.size()}));
            const bool ends_value = rest_.starts_with(',') || rest_.starts_with(';');
            skip_separators();
            if (!ends_value && rest_.starts_with('{'))
                return open_block(word, scene::trim(name.substr(0, name.find("//"))));
            rest_ = after;
        }
        if (open_.size() == 1) document_.expected(word, "a block");
        source_.expand(1, 2 * sizeof(const char*));
        open_.back()->values.push_back(word);
    }

    void open_block(std::string_view type, std::string_view name) {
        take(1);
        source_.check_nesting(open_.size());
        source_.expand(1, sizeof(Block));
        if (type.empty()) name = scene::trim(take(rest_.find_first_of("{}\",;")));
        Block& block = blocks_.emplace_back(Block{&document_, type, name});
        open_.back()->children.push_back(&block);
        open_.push_back(&block);
    }

    const scene::Document& document_;
    scene::Source& source_;
    std::string_view rest_;
    std::deque<Block> blocks_;
    std::vector<Block*> open_;
};

}  // namespace

const Block* Block::child(std::string_view child_type) const {
    const auto found =
        std::find_if(children.begin(), children.end(), [&](const Block* b) { return b->type == child_type; });
    return found == children.end() ? nullptr : *found;
}

std::deque<Block> parse_blocks(const scene::Document& document, std::string_view body, scene::Source& source) {
    return Parser(document, body, source).parse();
}

std::string_view Values::next(std::string_view what) {
    if (left() == 0) fail(concat(block_->type, " ends where it should have ", what));
    return block_->values[next_++];
}

std::string_view Values::text(std::string_view what) {
    const std::string_view word = next(what);
    if (word.front() != '"') block_->document->expected(word, what);
    return word.substr(1, word.size() - 2);
}

std::uint32_t Values::count(std::string_view what, std::size_t values_each) {
    const std::uint32_t count = whole(what);
    if (count > left() / values_each) {
        fail(concat(what, " is ", count, ", but ", block_->type, " has only ", left(), " more values"));
    }
    return count;
}

std::uint32_t Values::index(std::string_view what, std::size_t size) {
    const std::uint32_t index = whole(what);
    if (index >= size) fail(concat(what, " is ", index, ", but must be below ", size));
    return index;
}

void Values::fail(std::string_view cause) const {
    block_->document->fail(next_ > 0 ? block_->values[next_ - 1] : block_->type, cause);
}

}  // namespace bunshin::xsi
