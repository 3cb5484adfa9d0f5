#include "formats/fbx/properties.h"

#include <algorithm>
#include <utility>

#include "scene/extras.h"

namespace bunshin::fbx {
namespace {

/// Any order serves, and most names differ in length.
bool comes_before(std::string_view a, std::string_view b) { return a.size() != b.size() ? a.size() < b.size() : a < b; }

void add_user_property(Record record, scene::Extras& extras) {
    Values values = record.values();
    const std::string_view name = values.text(), type = values.text();
    if (record.name() == "P") values.text();
    if (values.text().find('U') == std::string_view::npos || values.empty()) return;
    const Value first = values.next();
    const auto add = [&](const auto& value) { extras.try_emplace(decode_text(name, record.document()), value); };
    if (first.kind == Value::Kind::string) return add(decode_text(first.text, record.document()));
    if (first.kind == Value::Kind::bytes || first.kind == Value::Kind::array) return;
    std::vector<double> numbers = {values.to_number(first)};
    while (!values.empty()) {
        const Value value = values.next();
        if (value.kind != Value::Kind::integer && value.kind != Value::Kind::real) break;  // An enumeration's labels.
        numbers.push_back(values.to_number(value));
    }
    if (type == "Bool" || type == "bool") return add(numbers[0] != 0);
    if (numbers.size() > 1) return add(numbers);
    first.kind == Value::Kind::integer ? add(first.integer) : add(numbers[0]);
}

}  // namespace

Properties::Properties(Record owner, const Properties* defaults) : defaults_(defaults) {
    Record list = owner["Properties70"];
    if (!list) list = owner["Properties60"];
    for (const Record property : list) sorted_.push_back({property.text(), property});
    // Of two with one name, the later counts.
    std::sort(sorted_.begin(), sorted_.end(), [](const Property& a, const Property& b) {
        return a.name != b.name ? comes_before(a.name, b.name) : a.name.data() > b.name.data();
    });
}

Values Properties::find(std::string_view name) const {
    const auto found = std::partition_point(sorted_.begin(), sorted_.end(),
                                            [&](const Property& each) { return comes_before(each.name, name); });
    if (found == sorted_.end() || found->name != name) return defaults_ ? defaults_->find(name) : Values();
    Values values = found->record.values();
    const int labels = found->record.name() == "P" ? 4 : 3;  // The name, the type, in 7x00 a subtype, and the flags.
    for (int i = 0; i < labels && !values.empty(); ++i) values.next();
    return values;
}

bool Properties::holds_number(std::string_view name) const {
    Values values = find(name);
    const Value::Kind kind = values.empty() ? Value::Kind::string : values.next().kind;
    return kind == Value::Kind::integer || kind == Value::Kind::real;
}

double Properties::number(std::string_view name, double fallback) const {
    Values values = find(name);
    return values.empty() ? fallback : values.number();
}

std::int64_t Properties::integer(std::string_view name, std::int64_t fallback) const {
    Values values = find(name);
    return values.empty() ? fallback : values.integer();
}

scene::Vector Properties::vector(std::string_view name, scene::Vector fallback) const {
    Values values = find(name);
    for (int axis = 0; axis < 3 && !values.empty(); ++axis) {
        const Value value = values.next();
        if (axis > 0 && value.kind == Value::Kind::string) break;  // An enumeration lists its labels after its value.
        fallback[axis] = values.to_number(value);
    }
    return fallback;
}

std::string Properties::user_properties() const {
    scene::Extras extras;
    for (const Property& property : sorted_) {
        // Nearly all are the format's own, and their bytes seldom hold the flag's letter.
        if (property.record.payload().find('U') == std::string_view::npos) continue;
        try {
            add_user_property(property.record, extras);
        } catch (const scene::ImportError&) {
            property.record.warn("is a damaged user property; it is left out");
        }
    }
    return scene::to_json(extras);
}

std::string decode_text(std::string_view stored, Document& document) {
    if (document.binary()) return document.decode(stored);
    static constexpr std::pair<std::string_view, char> escapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
    std::string plain;
    while (!stored.empty()) {
        const auto* escape = std::find_if(std::begin(escapes), std::end(escapes),
                                          [&](const auto& each) { return stored.starts_with(each.first); });
        const bool escaped = escape != std::end(escapes);
        plain += escaped ? escape->second : stored.front();
        stored.remove_prefix(escaped ? escape->first.size() : 1);
    }
    return document.decode(plain);
}

}  // namespace bunshin::fbx
