// Carries out the few MEL commands that a .ma file is made of.

#include <algorithm>
#include <initializer_list>
#include <unordered_map>

#include "base/text.h"
#include "formats/maya/graph.h"
#include "scene/encoding.h"

namespace bunshin::maya {
namespace {

using detail::concat;
using detail::quote;

bool is_flag(std::string_view word) {
    return word.size() > 1 && word[0] == '-' &&
           ((word[1] >= 'a' && word[1] <= 'z') || (word[1] >= 'A' && word[1] <= 'Z'));
}

bool is_any(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), word) != choices.end();
}

class Interpreter {
public:
    explicit Interpreter(scene::Source& source) : source_(source) {}

    void run(Words words) {
        const std::string_view command = words.next();
        place_ = command;
        if (command == "setAttr") return set_attribute(words);
        if (command == "connectAttr") return connect(words);
        if (command == "createNode") return create_node(words);
        if (command == "select") return select(words);
        if (command == "parent") return parent(words);
        if (command == "currentUnit") return set_units(words);
        if (command == "addAttr") return add_attribute(words);
        if (command == "fileInfo") return file_info(words);
        if (command == "file") return reference(words);
        report_stray_byte(command);
    }

    Graph finish() {
        if (const Node* time = find(":time1"); time != nullptr && time->has("o")) {
            graph_.saved_time = time->number("o", 0) * graph_.units.time;
        }
        return std::move(graph_);
    }

private:
    /// Unknown commands are skipped, so a character that cannot be seen would hide a known one.
    void report_stray_byte(std::string_view command) {
        const auto stray = std::ranges::find_if(command, [](unsigned char byte) { return byte < ' ' || byte > '~'; });
        if (stray == command.end()) return;
        const auto byte = static_cast<unsigned char>(*stray);
        constexpr std::string_view hex = "0123456789ABCDEF";
        source_.warnings.add(concat("the command ", quote(command), " has the stray byte 0x", hex[byte / 16],
                                    hex[byte % 16], ", and is left out"));
    }

    Node& add_node(std::string type, std::string name) {
        source_.expand(2, sizeof(Node));
        Node& node = graph_.nodes.emplace_back();
        node.type = std::move(type);
        node.name = std::move(name);
        node.place = place_;
        by_name_[node.name].push_back(&node);
        return node;
    }

    void attach(Node& child, Node* parent) {
        by_parent_[{parent, child.name}] = &child;
        if (parent == nullptr) return;
        child.parents.push_back(parent);
        parent->children.push_back(&child);
    }

    /// Follows "a|b|c" down from a node, or from the top if that is null.
    Node* descend(Node* node, std::string_view path) const {
        while (!path.empty()) {
            const std::string_view name = path.substr(0, path.find('|'));
            path.remove_prefix(std::min(name.size() + 1, path.size()));
            const auto found = by_parent_.find({node, name.substr(name.starts_with(':') ? 1 : 0)});
            if (found == by_parent_.end()) return nullptr;
            node = found->second;
        }
        return node;
    }

    /// Names are unique among siblings only. One that begins with a colon may be built into Maya, and never created.
    Node* find(std::string_view path) {
        if (path.starts_with('|')) return descend(nullptr, path.substr(1));
        if (Node* from_top = descend(nullptr, path)) return from_top;
        const bool built_in = path.starts_with(':');
        if (built_in) path.remove_prefix(1);
        const std::string_view first = path.substr(0, path.find('|'));
        const auto named = by_name_.find(first);
        if (named == by_name_.end()) return built_in ? &add_node({}, std::string(path)) : nullptr;
        for (auto candidate = named->second.rbegin(); candidate != named->second.rend(); ++candidate) {
            if (Node* found = descend(*candidate, path.substr(std::min(first.size() + 1, path.size())))) return found;
        }
        return nullptr;
    }

    void create_node(Words& words) {
        std::string type, name, parent_path;
        while (!words.done()) {
            const std::string_view flag = is_flag(words.peek()) ? words.next() : std::string_view();
            if (flag.empty()) type = words.text("a node's type");
            if (is_any(flag, {"-n", "-name"})) name = words.text("a node's name");
            if (is_any(flag, {"-p", "-parent"})) parent_path = words.text("a parent's name");
        }
        if (type.empty()) words.fail("createNode has no type");
        Node* parent = parent_path.empty() ? nullptr : find(parent_path);
        if (parent == nullptr && !parent_path.empty()) {
            source_.warnings.add(
                concat(quote(name), " is put at the top: its parent ", quote(parent_path), " is not in the file"));
        }
        if (name.starts_with(':')) name.erase(0, 1);
        if (type == "transform" || type == "joint") source_.check_nodes(++transforms_);
        current_ = &add_node(type, name.empty() ? type : name);
        attach(*current_, parent);
    }

    void select(Words& words) {
        while (is_flag(words.peek())) words.next();
        current_ = words.done() ? nullptr : find(words.text("a node's name"));
    }

    static void skip_setting_flags(Words& words) {
        while (is_flag(words.peek())) {
            const bool has_value =
                is_any(words.next(), {"-k", "-keyable", "-l", "-lock", "-cb", "-channelBox", "-s", "-size", "-ch",
                                      "-capacityHint", "-ca", "-caching", "-type", "-typ"});
            if (has_value) words.next();
        }
    }

    void set_attribute(Words& words) {
        skip_setting_flags(words);
        const std::string path = words.text("an attribute's name");
        skip_setting_flags(words);
        const std::size_t dot = path.find('.');
        if (dot == std::string::npos || words.done()) return;
        Node* node = dot == 0 ? current_ : find(std::string_view(path).substr(0, dot));
        if (node == nullptr) return;
        source_.expand(2, sizeof(Setting));
        if (range_length(path) > source_.bytes.size()) {
            source_.warnings.add(concat(quote(node->name), ": the range of ", quote(path),
                                        " is far beyond the file's size; only the values that follow are read"));
        }
        const Attribute attribute = parse_attribute(std::string_view(path).substr(dot + 1));
        node->settings[attribute.name].push_back({attribute.index, attribute.component, path.back() == ']', words});
    }

    void add_attribute(Words& words) {
        AddedAttribute added{.type = "double"};
        while (!words.done()) {
            const std::string_view flag = words.next();
            if (words.done()) break;
            if (is_any(flag, {"-ln", "-longName"})) added.name = words.text("a name");
            if (is_any(flag, {"-sn", "-shortName"})) added.short_name = words.text("a name");
            if (is_any(flag, {"-at", "-attributeType", "-dt", "-dataType"})) added.type = words.text("a type");
            if (is_any(flag, {"-dv", "-defaultValue"})) added.usual = scene::parse_number(words.next());
            if (is_any(flag, {"-p", "-parent"})) added.is_part = true;
        }
        if (added.name.empty()) added.name = added.short_name;
        if (current_ == nullptr || added.name.empty()) return;
        source_.expand(2, sizeof added);
        current_->added.push_back(std::move(added));
    }

    void file_info(Words& words) {
        if (detail::equal_ignoring_case(words.next(), "\"copyright\"") && !words.done())
            graph_.copyright = words.text("a copyright line");
    }

    std::pair<Node*, Attribute> read_plug(Words& words) {
        while (is_flag(words.peek())) {
            if (is_any(words.next(), {"-l", "-lock"})) words.next();
        }
        const std::string_view place = words.peek();
        const std::string path = words.text("a node and an attribute");
        const std::size_t dot = path.find('.');
        if (dot == std::string::npos) words.document().expected(place, "a node and an attribute");
        return {find(std::string_view(path).substr(0, dot)), parse_attribute(std::string_view(path).substr(dot + 1))};
    }

    void connect(Words& words) {
        const auto [from, output] = read_plug(words);
        const auto [to, input] = read_plug(words);
        if (from == nullptr || to == nullptr) return;
        source_.expand(4, sizeof(Plug));
        from->outputs.emplace(output, Plug{to, input});
        to->inputs[input] = {from, output};
    }

    void parent(Words& words) {
        bool instance = false, to_top = false;
        std::vector<Node*> nodes;
        while (!words.done()) {
            const std::string_view flag = is_flag(words.peek()) ? words.next() : std::string_view();
            if (flag.empty()) nodes.push_back(find(words.text("a node's name")));
            if (is_any(flag, {"-add", "-addObject"})) instance = true;
            if (is_any(flag, {"-w", "-world"})) to_top = true;
        }
        if (to_top) nodes.push_back(nullptr);
        if (nodes.empty() || (!to_top && nodes.back() == nullptr)) return;
        for (std::size_t index = 0; index + 1 < nodes.size(); ++index) {
            if (nodes[index] == nullptr) continue;
            if (!instance) detach(*nodes[index]);
            attach(*nodes[index], nodes.back());
        }
    }

    static void detach(Node& child) {
        // The graph hands out its nodes as constant; while it is being built they are ours to change.
        for (const Node* parent : child.parents) std::erase(const_cast<Node*>(parent)->children, &child);
        child.parents.clear();
    }

    void set_units(Words& words) {
        while (!words.done()) {
            const std::string_view flag = words.next();
            if (is_any(flag, {"-l", "-linear"})) graph_.units.length = read_length_unit(words);
            if (is_any(flag, {"-a", "-angle"})) graph_.units.angle = read_angle_unit(words);
            if (is_any(flag, {"-t", "-time"})) graph_.units.time = read_time_unit(words);
        }
    }

    void reference(Words& words) {
        bool is_reference = false;
        std::string path;
        while (!words.done()) {
            path = words.text("a file's name");
            if (is_any(path, {"-r", "-reference"})) is_reference = true;
        }
        if (!is_reference) return;
        source_.warnings.add(
            concat("the nodes of the referenced scene ", quote(path),
                   " are left out: in Maya, import the reference (File > Reference Editor) and save again"));
    }

    scene::Source& source_;
    std::size_t transforms_ = 0;
    Graph graph_;
    Node* current_ = nullptr;
    std::string_view place_;
    std::unordered_map<std::string_view, std::vector<Node*>> by_name_;
    std::map<std::pair<const Node*, std::string_view>, Node*> by_parent_;
};

}  // namespace

Graph parse_graph(const scene::Document& document, scene::Source& source) {
    Interpreter interpreter(source);
    for (Words words(document, document.text()); !words.done();) interpreter.run(words.statement());
    Graph graph = interpreter.finish();
    graph.document = &document;
    return graph;
}

}  // namespace bunshin::maya
