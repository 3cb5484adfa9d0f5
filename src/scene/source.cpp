#include "scene/source.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace bunshin::scene {
namespace {

constexpr std::size_t most_warnings = 100;

[[noreturn]] void refuse(const std::string& message) { throw ImportError(message, ErrorCode::limit_exceeded); }

}  // namespace

void Warnings::add(std::string message) {
    if (list_.size() > most_warnings || std::find(list_.begin(), list_.end(), message) != list_.end()) return;
    list_.push_back(list_.size() < most_warnings ? std::move(message) : "further warnings are left out");
}

void Source::check_expansion(std::size_t count, std::size_t element_size) const {
    const std::size_t limit = options.limits.expanded_bytes;
    if (element_size != 0 && count > (limit - expanded_bytes) / element_size) {
        refuse(detail::concat("it expands beyond the limit of ", limit, " bytes (expanded_bytes)"));
    }
}

void Source::expand(std::size_t count, std::size_t element_size) {
    check_expansion(count, element_size);
    expanded_bytes += count * element_size;
}

void Source::check_nodes(std::size_t count) const {
    if (count > options.limits.nodes) {
        refuse(detail::concat("it has more than the limit of ", options.limits.nodes, " nodes"));
    }
}

void Source::check_nesting(std::size_t depth) const {
    if (depth > options.limits.nesting) {
        refuse(detail::concat("it passes the limit of ", options.limits.nesting, " levels of nesting"));
    }
}

}  // namespace bunshin::scene
