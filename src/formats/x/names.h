#pragma once

// A .x name is a C identifier, and references need it to be unique. Any other byte is written as _0xHH_, and a name
// that is empty or already taken gets the suffix _0nN_, N being a number. Reading undoes both.

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_set>

namespace bunshin::x {

/// A name from a file as UTF-8, with its escapes undone.
std::string read_name(std::string_view spelling);

/// The names of one file that is being written.
class NameTable {
public:
    /// A spelling that no earlier call gave.
    std::string spell(std::string_view name);

private:
    std::unordered_set<std::string> taken_;  // in lower case
};

}  // namespace bunshin::x
