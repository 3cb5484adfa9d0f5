#include "formats/gltf/json.h"

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "scene/decoder.h"

namespace bunshin::gltf {
namespace {

using JsonTree = nlohmann::json;

/// The parser's message, less its error number and its quotation of the file, which has no bound.
std::string cause_of(const JsonTree::exception& error) {
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);
    return std::string(message.substr(0, std::min<std::size_t>(message.find("; last read"), 200)));
}

bool find_place(const JsonTree& from, const JsonTree* target, std::string& place) {
    if (&from == target) return true;
    if (!from.is_structured()) return false;
    std::size_t index = 0;
    for (auto child = from.begin(); child != from.end(); ++child, ++index) {
        if (!find_place(*child, target, place)) continue;
        place.insert(0, from.is_array() ? detail::concat('[', index, ']') : "." + child.key());
        return true;
    }
    return false;
}

}  // namespace

void check_json_limits(std::string_view text, scene::Source& source) {
    constexpr std::size_t bytes_per_value = 96;
    std::size_t values = 0, depth = 0;
    bool in_string = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char letter = text[index];
        if (letter == '"') {
            in_string = !in_string;
        } else if (in_string) {
            index += letter == '\\' ? 1 : 0;
        } else if (letter == '{' || letter == '[') {
            source.check_nesting(++depth);
            ++values;
        } else if (letter == '}' || letter == ']') {
            depth -= depth > 0 ? 1 : 0;
        } else if (letter == ',') {
            ++values;
        }
    }
    source.expand(values, bytes_per_value);
}

Json::Json(std::string_view text, scene::Source& source) {
    std::string storage;
    const std::string_view utf8 = scene::decode_file(text, scene::utf8_name, source, storage);
    check_json_limits(utf8, source);
    try {
        document_ = std::make_shared<JsonTree>(JsonTree::parse(utf8));
    } catch (const JsonTree::exception& error) {
        throw scene::ImportError("JSON " + cause_of(error));
    }
}

std::string Value::place() const {
    std::string place;
    find_place(*root_, value_ != nullptr ? value_ : owner_, place);
    if (value_ == nullptr && !key_.empty()) place.append(".").append(key_);
    return place.empty() ? "the JSON" : place.substr(place.starts_with('.') ? 1 : 0);
}

void Value::fail(const std::string& problem, ErrorCode code) const {
    throw scene::ImportError(place() + " " + problem, code);
}

void Value::require(bool right_kind, const char* kind) const {
    if (!right_kind) fail(value_ == nullptr ? "is missing" : std::string("is not ") + kind);
}

bool Value::is_object() const { return value_ != nullptr && value_->is_object(); }
bool Value::is_array() const { return value_ != nullptr && value_->is_array(); }
bool Value::is_text() const { return value_ != nullptr && value_->is_string(); }

std::vector<std::string_view> Value::keys() const {
    std::vector<std::string_view> all;
    if (!is_object()) return all;
    for (auto member = value_->begin(); member != value_->end(); ++member) all.emplace_back(member.key());
    return all;
}

std::string Value::dump(std::string_view without) const {
    if (value_ == nullptr) return {};
    if (without.empty() || !is_object() || !value_->contains(without)) return value_->dump();
    JsonTree rest = *value_;
    rest.erase(std::string(without));
    return rest.empty() ? std::string() : rest.dump();
}

Value Value::operator[](std::string_view key) const {
    if (value_ == nullptr) return *this;
    require(value_->is_object(), "an object");
    const auto found = value_->find(key);
    Value child(root_, found == value_->end() || found->is_null() ? nullptr : &*found);
    child.owner_ = value_;
    child.key_ = key;
    return child;
}

std::size_t Value::size() const {
    if (value_ == nullptr) return 0;
    require(value_->is_array(), "an array");
    return value_->size();
}

Value Value::at(std::size_t index) const {
    if (index >= size()) fail(detail::concat("has no element ", index));
    return {root_, &(*value_)[index]};
}

std::vector<Value> Value::items() const {
    std::vector<Value> all;
    all.reserve(size());
    for (std::size_t index = 0; index < size(); ++index) all.push_back(at(index));
    return all;
}

std::size_t Value::whole() const {
    // Sums of a few of these, and products with a stride, cannot overflow.
    constexpr double largest = static_cast<double>(std::numeric_limits<std::size_t>::max() >> (sizeof(void*) * 2));
    const double value = number();
    require(value >= 0 && value == std::floor(value), "a whole number");
    if (value > largest) fail("is too large");
    return static_cast<std::size_t>(value);
}

std::uint32_t Value::index(std::size_t count) const {
    const std::size_t value = whole();
    if (value >= count) fail(detail::concat("is ", value, ", but there are ", count, " to choose from"));
    return static_cast<std::uint32_t>(value);
}

double Value::number() const {
    require(value_ != nullptr && value_->is_number(), "a number");
    const auto value = value_->get<double>();
    if (std::abs(value) > std::numeric_limits<float>::max()) fail("is too large");
    return value;
}

bool Value::flag(bool fallback) const {
    if (value_ == nullptr) return fallback;
    require(value_->is_boolean(), "true or false");
    return value_->get<bool>();
}

const std::string& Value::text() const {
    require(is_text(), "a string");
    return value_->get_ref<const std::string&>();
}

std::vector<double> Value::numbers(std::vector<double> fallback) const {
    if (value_ == nullptr) return fallback;
    if (size() != fallback.size()) fail(detail::concat("has ", size(), " numbers, not ", fallback.size()));
    for (std::size_t index = 0; index < fallback.size(); ++index) fallback[index] = at(index).number();
    return fallback;
}

}  // namespace bunshin::gltf
