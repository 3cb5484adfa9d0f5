#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "formats/x/document.h"
#include "scene/doubles.h"

namespace bunshin::x {

/// Reads a record's values in order, into our axes and units. Throws ImportError where they run out or do not fit.
class Values {
public:
    Values(const Document& document, const Record& record);

    std::size_t left() const { return record_.numbers.size() - next_; }
    /// What is not finite becomes 0, with a warning.
    double number();
    /// A negative one wraps round, as it would in a DWORD.
    std::uint32_t dword();
    /// The length of an array whose elements each take at least `numbers_each` of the values left.
    std::uint32_t count(std::string_view elements, std::size_t numbers_each);
    std::uint32_t index(std::string_view element, std::size_t size);
    scene::Vector triple();
    scene::Vector point();
    scene::Quaternion rotation();
    scene::Matrix matrix();
    Color color(bool with_alpha);
    std::string_view string();
    /// Warns of values that were not read.
    void finish() const;

private:
    double next();

    const Document& document_;
    const Record& record_;
    std::size_t next_ = 0, next_string_ = 0;
    bool repaired_ = false;
};

}  // namespace bunshin::x
