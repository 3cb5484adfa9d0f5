#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/clone.h"
#include "model/model_data.h"

namespace bunshin::detail {

/// No argument may be larger, so that no product of a few of them overflows.
inline constexpr double largest = 1e9;

Error not_among(std::string_view kind, const Ref& ref, std::string_view owner, std::span<const std::string_view> names);

/// Checks a call's arguments one after another and keeps the first error. After one, what it returns means nothing.
class Checks {
public:
    bool failed() const { return error_.has_value(); }
    const Error& error() const { return *error_; }
    void fail(Error error);
    void fail(std::string message) { fail({ErrorCode::invalid_argument, std::move(message)}); }

    /// Among things that have a `name`.
    template <class Items>
    std::uint32_t find(std::string_view kind, const Ref& ref, std::string_view owner, const Items& items) {
        if (ref.index() < items.size()) return ref.index();
        for (std::uint32_t i = 0; ref.by_name() && i < items.size(); ++i) {
            if (items[i].name == ref.name()) return i;
        }
        std::vector<std::string_view> names;
        names.reserve(items.size());
        for (const auto& item : items) names.emplace_back(item.name);
        fail(not_among(kind, ref, owner, names));
        return 0;
    }

    /// A joint that has a bone of its own.
    std::uint32_t movable_joint(const ModelData& model, const Ref& ref) {
        const bool plain = ref.index() < model.placements.size() && model.placements[ref.index()].movable;
        return plain ? ref.index() : find_movable_joint(model, ref);
    }

    void number(std::string_view name, double value, double least = -largest, double most = largest) {
        if (!(value >= least && value <= most)) fail_number(name, value, least, most);
    }
    void vector(std::string_view name, Vec3 value) {
        for (const float component : {value.x, value.y, value.z}) number(name, component);
    }
    /// These give it unit length.
    Vec3 direction(std::string_view name, Vec3 value);
    Quat rotation(Quat value);
    Transform transform(const Transform& value);

private:
    std::uint32_t find_movable_joint(const ModelData& model, const Ref& ref);
    void fail_number(std::string_view name, double value, double least, double most);
    std::optional<Error> error_;
};

}  // namespace bunshin::detail
