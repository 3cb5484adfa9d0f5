#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/fbx/values.h"
#include "scene/doubles.h"

namespace bunshin::fbx {

/// The Properties70 or Properties60 of a record, over the defaults of its template.
class Properties {
public:
    Properties() = default;
    /// `defaults` may be null, and must outlive this.
    explicit Properties(Record owner, const Properties* defaults = nullptr);

    bool holds_number(std::string_view name) const;
    double number(std::string_view name, double fallback) const;
    std::int64_t integer(std::string_view name, std::int64_t fallback) const;
    bool flag(std::string_view name, bool fallback) const { return number(name, fallback ? 1 : 0) != 0; }
    /// Components that the property lacks come from the fallback.
    scene::Vector vector(std::string_view name, scene::Vector fallback) const;
    std::string_view text(std::string_view name) const { return find(name).text(); }
    /// Those that an author added, as JSON; empty if there are none.
    std::string user_properties() const;

private:
    struct Property {
        std::string_view name;
        Record record;
    };

    Values find(std::string_view name) const;

    std::vector<Property> sorted_;
    const Properties* defaults_ = nullptr;
};

/// A string of the file as UTF-8, with ASCII's escapes undone.
std::string decode_text(std::string_view stored, Document& document);

}  // namespace bunshin::fbx
