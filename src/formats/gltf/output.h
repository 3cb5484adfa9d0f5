#pragma once

// The JSON of a .glb as it is built, and the parts of the writer that add to it.

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "formats/gltf/write/binary.h"
#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::gltf {

struct Output {
    using Tree = nlohmann::json;

    const scene::Scene& scene;
    scene::Warnings& warnings;
    Tree root{};
    Binary binary{};
    std::set<std::string> extensions{};
    std::map<std::string, std::size_t> shared{};

    static Tree named(const std::string& name) { return name.empty() ? Tree::object() : Tree{{"name", name}}; }
    /// With no more digits than the float has: 0.1f is 0.1. One that is not finite is 0.
    static double number(float value);
    static std::string text_of(const Tree& tree) { return tree.dump(-1, ' ', false, Tree::error_handler_t::replace); }

    /// Appends to one of the file's lists, and gives the index.
    std::size_t add(const char* list, Tree item);
    /// The index of an equal item, which is added if there is none.
    std::size_t share(const char* list, Tree item);
    void extend(Tree& owner, const char* name, Tree value);
    /// Null if it is empty, and with a warning if it is not JSON.
    Tree parse_extras(const std::string& text) const;
    void add_extras(Tree& owner, const std::string& text) const;
};

void write_materials(Output& out);
/// As VRMC_springBone, after the nodes.
void write_springs(Output& out);

}  // namespace bunshin::gltf
