#pragma once

// Filters over a value a frame. Their time does not depend on `reach`, and past the ends the values hold.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <vector>

namespace bunshin::bind {

/// Each becomes a mean, weighted to the middle, of those up to `2 * reach` frames away.
template <class T>
std::vector<T> smoothed(std::vector<T> values, std::size_t reach) {
    const std::size_t last = values.size() - 1;
    reach = std::min(reach, values.size());
    for (int pass = 0; pass < 2; ++pass) {
        const std::vector<T> before = values;
        T sum = before[0] * static_cast<double>(reach);
        for (std::size_t i = 0; i <= reach; ++i) sum += before[std::min(i, last)];
        for (std::size_t i = 0; i <= last; ++i) {
            values[i] = sum / static_cast<double>(2 * reach + 1);
            sum += before[std::min(i + reach + 1, last)] - before[i - std::min(i, reach)];
        }
    }
    return values;
}

/// Each becomes the greatest of those up to `reach` frames away.
inline std::vector<double> widened(const std::vector<double>& values, std::size_t reach) {
    std::vector<double> greatest(values.size());
    std::deque<std::size_t> falling;
    std::size_t next = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        for (; next < values.size() && next <= i + reach; falling.push_back(next++)) {
            while (!falling.empty() && values[falling.back()] <= values[next]) falling.pop_back();
        }
        while (falling.front() + reach < i) falling.pop_front();
        greatest[i] = values[falling.front()];
    }
    return greatest;
}

}  // namespace bunshin::bind
