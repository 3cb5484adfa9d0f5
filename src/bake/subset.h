#pragma once

// For work that grows with what one clip touches, and not with the whole scene.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "bunshin/model.h"

namespace bunshin::bake {

/// For each index, some others.
using Links = std::vector<std::vector<std::uint32_t>>;

/// Some of the indices below a count.
class Subset {
public:
    explicit Subset(std::size_t count) : has_(count) {}

    bool has(std::uint32_t index) const { return has_[index] != 0; }
    /// Rising, after `sort`.
    std::span<const std::uint32_t> members() const { return members_; }

    /// Whether it is new.
    bool add(std::uint32_t index) {
        if (has(index)) return false;
        members_.push_back(index);
        has_[index] = 1;
        return true;
    }
    /// Adds all that the members lead to, at any depth.
    void spread(const Links& links) {
        for (std::size_t done = 0; done < members_.size();) {
            for (const std::uint32_t next : links[members_[done++]]) add(next);
        }
    }
    void sort() { std::sort(members_.begin(), members_.end()); }
    void clear() {
        for (const std::uint32_t index : members_) has_[index] = 0;
        members_.clear();
    }

private:
    std::vector<std::uint8_t> has_;
    std::vector<std::uint32_t> members_;
};

/// Finds the greatest of some indices' values outside a subset.
class Ranking {
public:
    template <class ValueOf>
    void fill(std::span<const std::uint32_t> indices, const ValueOf& value_of) {
        falling_.clear();
        for (const std::uint32_t index : indices) {
            if (const double value = value_of(index); !std::isnan(value)) falling_.emplace_back(value, index);
        }
        std::sort(falling_.rbegin(), falling_.rend());
    }

    double greatest_outside(const Subset& subset, double otherwise) const {
        for (const auto& [value, index] : falling_) {
            if (!subset.has(index)) return value;
        }
        return otherwise;
    }

private:
    std::vector<std::pair<double, std::uint32_t>> falling_;
};

}  // namespace bunshin::bake
