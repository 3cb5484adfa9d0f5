#include "formats/fbx/objects.h"

#include <algorithm>

#include "base/hash.h"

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
    read_connections(connections);
    properties_.resize(objects_.size());
}

void Objects::read_objects(Record list) {
    std::size_t count = 0;
    for (auto each = list.begin(); each != list.end(); ++each) ++count;
    list.document().source().expand(count, sizeof(Object) + sizeof(Key));
    objects_.reserve(count);
    keys_.reserve(count);
    for (const Record record : list) {
        Values values = record.values();
        if (values.empty()) continue;
        const Value key = values.next();
        const std::string_view full_name = key.kind == Value::Kind::string ? key.text : values.text();
        Object& object = objects_.emplace_back();
        object.record = record;
        object.stored_name = without_class(full_name, list.document().binary());
        object.subtype = values.text();
        object.index = static_cast<std::uint32_t>(keys_.size());
        object.kind = kind_of(record.name(), object.subtype);
        keys_.push_back({id_of(key), object.index});
    }
    std::sort(keys_.begin(), keys_.end(),
              [](const Key& a, const Key& b) { return a.id != b.id ? a.id < b.id : a.object < b.object; });
    for (std::size_t i = 1; i < keys_.size(); ++i) {
        const Object& object = objects_[keys_[i].object];
        if (keys_[i].id == keys_[i - 1].id && object.kind != Kind::other) {
            object.record.warn("has the id of an earlier object, which gets all the connections");
        }
    }
}

const Object* Objects::find(const Value& reference) const {
    if (keys_.empty()) return nullptr;
    const std::uint64_t id = id_of(reference);
    // A search without branches, since ids are as good as random and there are two for each connection.
    const Key* key = keys_.data();
    for (std::size_t count = keys_.size(); count > 1; count -= count / 2) {
        key += key[count / 2 - 1].id < id ? count / 2 : 0;
    }
    return key->id == id ? &objects_[key->object] : nullptr;
}

void Objects::read_connections(Record list) {
    struct Connection {
        std::uint32_t child, parent;
        std::string_view property;
    };
    std::vector<Connection> connections;
    // For each object, where its children and then its parents go in `links_`.
    std::vector<std::size_t> next(2 * objects_.size());
    for (const Record record : list) {
        Values values = record.values();
        const std::string_view type = values.text();
        if (type != "OO" && type != "OP") continue;
        const Object* const child = find(values.next());
        const Object* const parent = find(values.next());
        if (!child || !parent) continue;
        connections.push_back({child->index, parent->index, type == "OP" ? values.text() : ""});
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
