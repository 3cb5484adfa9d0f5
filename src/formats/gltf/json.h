#pragma once

// Checked access to a parsed JSON document. A value of the wrong kind throws scene::ImportError with its place, as in
// "meshes[0].primitives[1].mode is not a whole number".

#include <cstddef>
#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "scene/source.h"

namespace bunshin::gltf {

/// A value in a Json, which must outlive it, or the lack of one. null counts as lacking.
class Value {
public:
    explicit operator bool() const { return value_ != nullptr; }

    /// An object's member. The key must outlive the result.
    Value operator[](std::string_view key) const;
    /// The same, but lacking where this is not an object.
    Value member(std::string_view key) const { return is_object() ? (*this)[key] : Value(root_, nullptr); }
    Value extension(std::string_view name) const { return (*this)["extensions"][name]; }
    bool is_object() const;
    bool is_array() const;
    bool is_text() const;
    /// An object's; anything else has none.
    std::vector<std::string_view> keys() const;
    /// As JSON text, less one member if it is an object. Empty if it is lacking, or if that member was its only one.
    std::string dump(std::string_view without = {}) const;

    /// An array's; one that is lacking has none.
    std::size_t size() const;
    Value at(std::size_t index) const;
    std::vector<Value> items() const;
    /// The element of this array that `reference` gives the index of.
    Value item(const Value& reference) const { return at(reference.index(size())); }

    /// Without a fallback, the value must be there.
    std::size_t whole() const;
    std::size_t whole(std::size_t fallback) const { return *this ? whole() : fallback; }
    std::uint32_t index(std::size_t count) const;
    /// Within a float's range.
    double number() const;
    double number(double fallback) const { return *this ? number() : fallback; }
    bool flag(bool fallback) const;
    const std::string& text() const;
    std::string text(const std::string& fallback) const { return *this ? text() : fallback; }
    /// An array as long as `fallback`.
    std::vector<double> numbers(std::vector<double> fallback) const;

    /// Such as "nodes[3].mesh". It searches the document, so it is for errors.
    std::string place() const;
    /// Throws, with the place and then `problem`.
    [[noreturn]] void fail(const std::string& problem, ErrorCode code = ErrorCode::bad_data) const;

private:
    friend class Json;
    Value(const nlohmann::json* root, const nlohmann::json* value) : root_(root), value_(value) {}
    void require(bool right_kind, const char* kind) const;

    const nlohmann::json* root_;
    const nlohmann::json* value_;
    const nlohmann::json* owner_ = nullptr;  // for a value that is lacking: the nearest object that is not,
    std::string_view key_;                   // and the member that it lacks
};

/// Holds the text against the limits before a parser spends memory on it.
void check_json_limits(std::string_view text, scene::Source& source);

class Json {
public:
    /// Parses within the source's limits.
    Json(std::string_view text, scene::Source& source);
    Value root() const { return {document_.get(), document_.get()}; }

private:
    std::shared_ptr<const nlohmann::json> document_;
};

}  // namespace bunshin::gltf
