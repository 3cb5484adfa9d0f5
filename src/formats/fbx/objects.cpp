#include "formats/fbx/objects.h"

#include <bit>

#include "base/hash.h"
#include "bunshin/model.h"

namespace bunshin::fbx {
namespace {

Kind kind_of(std::string_view type, std::string_view subtype) {
    struct Row {
        std::string_view type, subtype;
        Kind kind;
    };
    static constexpr Row rows[] = {
        {"AnimationCurve", "", Kind::curve},
        {"AnimationCurveNode", "", Kind::curve_node},
        {"AnimationLayer", "", Kind::layer},
        {"AnimationStack", "", Kind::stack},
        {"Model", "", Kind::model},
        {"Geometry", "Mesh", Kind::mesh},
        {"Geometry", "Shape", Kind::shape},
        {"Deformer", "Skin", Kind::skin},
        {"Deformer", "Cluster", Kind::cluster},
        {"Deformer", "BlendShape", Kind::blend_shape},
        {"Deformer", "BlendShapeChannel", Kind::blend_channel},
        {"Material", "", Kind::material},
        {"Texture", "", Kind::texture},
        {"LayeredTexture", "", Kind::layered_texture},
        {"Video", "", Kind::video},
    };
    for (const Row& row : rows) {
        if (row.type == type && (row.subtype.empty() || row.subtype == subtype)) return row.kind;
    }
    return Kind::other;
}

std::string_view without_class(std::string_view full_name, bool binary) {
    if (binary) return full_name.substr(0, full_name.find(std::string_view("\0\1", 2)));
    const std::size_t colons = full_name.find("::");
    return colons == std::string_view::npos ? full_name : full_name.substr(colons + 2);
}

std::size_t count_children(Record list) {
    std::size_t count = 0;
    for (auto each = list.begin(); each != list.end(); ++each) ++count;
    return count;
}

std::uint64_t id_of(const Value& reference) {
    if (reference.kind != Value::Kind::string) return static_cast<std::uint64_t>(reference.integer);
    return detail::hash_bytes(std::as_bytes(std::span(reference.text)));
}

}  // namespace

const Object* Object::child(Kind wanted) const {
    for (const Link& link : children) {
        if (link.object->kind == wanted) return link.object;
    }
    return nullptr;
}

std::vector<const Object*> Object::children_of(Kind wanted) const {
    std::vector<const Object*> found;
    for (const Link& link : children) {
        if (link.object->kind == wanted) found.push_back(link.object);
    }
    return found;
}

Objects::Objects(Document& document) {
    const Record root = document.root();
    for (const Record type : root["Definitions"]) {
        if (type.name() == "ObjectType") templates_.try_emplace(type.text(), type["PropertyTemplate"]);
    }
    const Record list = root["Objects"], connections = root["Connections"];
    if (!list) document.fail(root.name().data(), "the file has no 'Objects': it is empty or cut short");
    if (!connections) list.warn("is not followed by 'Connections': the file may be cut short");
    read_objects(list);
    index_ids();
    read_connections(connections);
    properties_.resize(objects_.size());
}

void Objects::read_objects(Record list) {
    const std::size_t count = count_children(list);
    list.document().source().expand(count, sizeof(Object));
    objects_.reserve(count);
    ids_.reserve(count);
    for (const Record record : list) {
        Values values = record.values();
        if (values.empty()) continue;
        const Value key = values.next();
        const std::string_view full_name = key.kind == Value::Kind::string ? key.text : values.text();
        Object& object = objects_.emplace_back();
        object.record = record;
        object.stored_name = without_class(full_name, list.document().binary());
        object.subtype = values.text();
        object.index = static_cast<std::uint32_t>(ids_.size());
        object.kind = kind_of(record.name(), object.subtype);
        ids_.push_back(id_of(key));
    }
}

void Objects::index_ids() {
    // The hash depends on the ids themselves, so no choice of them makes it collide.
    multiplier_ = detail::hash_values(ids_) | 1;
    table_.assign(std::bit_ceil(3 * ids_.size() + 1), no_index);
    for (const Object& object : objects_) {
        std::uint32_t& entry = table_[place_of(ids_[object.index])];
        if (entry == no_index) {
            entry = object.index;
        } else if (object.kind != Kind::other) {
            object.record.warn("has the id of an earlier object, which gets all the connections");
        }
    }
}

std::size_t Objects::place_of(std::uint64_t id) const {
    const std::uint64_t mixed = id * multiplier_;
    const std::size_t mask = table_.size() - 1;
    auto place = static_cast<std::size_t>(((mixed ^ mixed >> 32) * multiplier_) >> 32) & mask;
    while (table_[place] != no_index && ids_[table_[place]] != id) place = (place + 1) & mask;
    return place;
}

const Object* Objects::find(const Value& reference) const {
    const std::uint32_t index = table_[place_of(id_of(reference))];
    return index == no_index ? nullptr : &objects_[index];
}

void Objects::read_connections(Record list) {
    struct Connection {
        std::uint32_t child, parent;
        std::string_view property;
    };
    std::vector<Connection> connections;
    connections.reserve(count_children(list));
    // For each object, where its children and then its parents go in `links_`.
    std::vector<std::size_t> next(2 * objects_.size());
    for (const Record record : list) {
        Values values = record.values();
        const std::string_view type = values.text();
        const bool to_property = type.size() == 2 && type[1] == 'P';
        if (type.size() != 2 || type[0] != 'O') continue;
        const Object* const child = find(values.next());
        const Object* const parent = find(values.next());
        if (!child || !parent) continue;
        connections.push_back({child->index, parent->index, to_property ? values.text() : ""});
        ++next[2 * std::size_t{parent->index}];
        ++next[2 * std::size_t{child->index} + 1];
    }
    links_.resize(2 * connections.size());
    std::size_t used = 0;
    const auto allot = [&](std::size_t& count) {
        const std::span<const Link> links = std::span(links_).subspan(used, count);
        count = used;
        used += links.size();
        return links;
    };
    for (Object& object : objects_) {
        object.children = allot(next[2 * std::size_t{object.index}]);
        object.parents = allot(next[2 * std::size_t{object.index} + 1]);
    }
    for (const Connection& each : connections) {
        links_[next[2 * std::size_t{each.parent}]++] = {&objects_[each.child], each.property};
        links_[next[2 * std::size_t{each.child} + 1]++] = {&objects_[each.parent], each.property};
    }
}

const Properties& Objects::properties(const Object& object) const {
    std::unique_ptr<Properties>& cached = properties_[object.index];
    if (!cached) {
        const auto defaults = templates_.find(object.record.name());
        cached =
            std::make_unique<Properties>(object.record, defaults == templates_.end() ? nullptr : &defaults->second);
    }
    return *cached;
}

}  // namespace bunshin::fbx
