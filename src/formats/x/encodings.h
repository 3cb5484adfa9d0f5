#pragma once

// The encodings of a file's body, and the tree that they all fill.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "formats/x/document.h"

namespace bunshin::x {

inline constexpr std::size_t header_size = 16;

class TreeBuilder {
public:
    explicit TreeBuilder(Document& document);

    /// The innermost open record; the root outside all objects.
    Record& current() { return *open_.back(); }
    /// An empty `type` opens a reference.
    void open(std::string_view type, std::string_view name, std::size_t place);
    void close(std::size_t place);
    /// Charges room for that many more numbers to the load's limit.
    void expect_numbers(std::size_t count);
    void add_number(double number) {
        std::vector<double>& numbers = current().numbers;
        if (numbers.size() == numbers.capacity()) expect_numbers(1);
        numbers.push_back(number);
    }
    void add_string(std::string_view text);
    void add_stray(std::string_view word, std::size_t place);
    void finish(std::size_t place);
    [[noreturn]] void fail(std::size_t place, std::string_view cause) const;

private:
    Document& document_;
    std::vector<Record*> open_;
};

/// `body` is what follows the header, which is on `first_line`.
void parse_text(std::string_view body, std::size_t first_line, TreeBuilder& tree);
void parse_binary(std::string_view body, bool doubles, TreeBuilder& tree);
/// The body of a tzip or bzip file as that of a txt or bin file.
std::string inflate_mszip(std::string_view body, scene::Source& source);

}  // namespace bunshin::x
