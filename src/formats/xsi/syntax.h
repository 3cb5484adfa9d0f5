#pragma once

// A dotXSI file as written: nested blocks of numbers and strings, whatever they mean.

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "scene/document.h"
#include "scene/doubles.h"

namespace bunshin::xsi {

struct Block {
    const scene::Document* document = nullptr;
    std::string_view type, name;           ///< A reference, `{name}`, has no type.
    std::vector<std::string_view> values;  ///< Strings keep their quotes.
    std::vector<const Block*> children;

    /// The first child of that type, or null.
    const Block* child(std::string_view child_type) const;
    [[noreturn]] void fail(std::string_view cause) const { document->fail(type, cause); }
};

/// All the blocks. The first stands for the file, and has the top-level ones as its children.
std::deque<Block> parse_blocks(const scene::Document& document, std::string_view body, scene::Source& source);

/// Reads a block's values in order. Each call fails, naming the line, if the next value is missing or of another kind.
class Values {
public:
    explicit Values(const Block& block) : block_(&block) {}

    std::size_t left() const { return block_->values.size() - next_; }
    bool at_text() const { return left() > 0 && block_->values[next_].front() == '"'; }

    std::string_view text(std::string_view what);
    double number(std::string_view what) { return block_->document->number(next(what), what); }
    scene::Vector vector(std::string_view what) { return {number(what), number(what), number(what)}; }
    std::uint32_t whole(std::string_view what) { return block_->document->count(next(what), what); }
    /// A count of things that take at least `values_each` of the values that are left.
    std::uint32_t count(std::string_view what, std::size_t values_each);
    /// An index below `size`.
    std::uint32_t index(std::string_view what, std::size_t size);

    /// Names the line of the last value read.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    std::string_view next(std::string_view what);

    const Block* block_;
    std::size_t next_ = 0;
};

}  // namespace bunshin::xsi
