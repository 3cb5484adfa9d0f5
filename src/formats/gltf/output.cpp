#include "formats/gltf/output.h"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

#include "formats/gltf/json.h"

namespace bunshin::gltf {

double Output::number(float value) {
    char digits[32];
    double shortest = 0;
    const char* const end = std::to_chars(digits, digits + sizeof digits, value).ptr;
    if (std::isfinite(value) && value != 0) fast_float::from_chars(digits, end, shortest);
    return shortest;
}

std::size_t Output::add(const char* list, Tree item) {
    root[list].push_back(std::move(item));
    return root[list].size() - 1;
}

std::size_t Output::share(const char* list, Tree item) {
    const auto [known, is_new] = shared.try_emplace(list + text_of(item));
    if (is_new) known->second = add(list, std::move(item));
    return known->second;
}

void Output::extend(Tree& owner, const char* name, Tree value) {
    owner["extensions"][name] = std::move(value);
    extensions.insert(name);
}

Output::Tree Output::parse_extras(const std::string& text) const {
    if (text.empty()) return {};
    // Writing a tree out recurses, so its depth is checked first.
    scene::Source limits;
    check_json_limits(text, limits);
    Tree tree = Tree::parse(text, nullptr, false);
    if (!tree.is_discarded()) return tree;
    warnings.add("extras that are not JSON are left out");
    return {};
}

void Output::add_extras(Tree& owner, const std::string& text) const {
    if (Tree extras = parse_extras(text); !extras.is_null()) owner["extras"] = std::move(extras);
}

}  // namespace bunshin::gltf
