#pragma once

// What the statements of a .ma file build: nodes, their attributes' values and the connections between them.

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/maya/attributes.h"
#include "formats/maya/units.h"
#include "formats/maya/words.h"
#include "scene/doubles.h"

namespace bunshin::maya {

struct Node;

struct Plug {
    const Node* node = nullptr;
    Attribute attribute;
};

/// One setAttr statement that has values.
struct Setting {
    std::array<std::uint32_t, 2> index{};
    int component = Attribute::whole;
    bool ends_in_array = false;  ///< The path's last part has an index or a range.
    Words values;
};

/// What an addAttr statement declares.
struct AddedAttribute {
    std::string name, short_name, type;
    std::optional<double> usual;
    bool is_part = false;  ///< Of a compound one.
};

struct Node {
    std::string type, name;
    std::string_view place;                      ///< In the document, for errors.
    std::vector<const Node*> parents, children;  ///< More than one parent makes instances.
    std::map<std::string, std::vector<Setting>, std::less<>> settings;
    std::map<Attribute, Plug> inputs;
    std::multimap<Attribute, Plug> outputs;
    std::vector<AddedAttribute> added;

    /// In the order of the file, so later ones win.
    const std::vector<Setting>& all(std::string_view attribute) const;
    const Setting* last(std::string_view attribute) const;
    bool has(std::string_view attribute) const { return last(attribute) != nullptr; }
    double number(std::string_view attribute, double otherwise) const;
    std::string text(std::string_view attribute) const;
    /// One number, as the file has it.
    std::optional<double> stored(const Attribute& attribute) const;
    /// In metres; the identity if it is not set.
    scene::Matrix matrix(std::string_view attribute) const;

    /// What is connected to the attribute, or null.
    const Plug* input(const Attribute& attribute) const;
    const Node* source(std::string_view attribute) const;
};

struct Graph {
    const scene::Document* document = nullptr;
    std::deque<Node> nodes;
    Units units;
    std::optional<double> saved_time;  ///< Seconds.
    std::string copyright;
};

/// The graph refers to the document's text. No script in it is ever run.
Graph parse_graph(const scene::Document& document, scene::Source& source);

/// The numbers, flags and strings that an author added to a node, as JSON; empty if there are none.
std::string added_attributes(const Node& node);

/// The order that a value of rotateOrder stands for.
EulerOrder rotate_order(double number);

/// Sixteen numbers, or the parts that follow "xform". In metres.
scene::Matrix read_matrix(Words words);

/// Calls `read(index, words)` for each element that the settings give to an array; `depth` says which of the path's
/// arrays it is. With a depth of 1, only those inside element `outer` of the first array.
template <class Read>
void for_each_element(const std::vector<Setting>& settings, Read read, int depth = 0, std::uint32_t outer = 0) {
    for (const Setting& setting : settings) {
        if (depth == 1 && setting.index[0] != outer) continue;
        Words words = setting.values;
        for (std::uint32_t index = setting.index[depth]; !words.done(); ++index) read(index, words);
    }
}

inline scene::Vector read_vector(Words& words, std::string_view what) {
    return {words.number(what), words.number(what), words.number(what)};
}

}  // namespace bunshin::maya
