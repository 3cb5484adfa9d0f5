#pragma once

// The file's objects and the connections between them, alike for versions that link by id and that link by name.

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fbx/properties.h"

namespace bunshin::fbx {

enum class Kind : std::uint8_t {
    other,
    model,
    mesh,
    shape,
    skin,
    cluster,
    blend_shape,
    blend_channel,
    material,
    texture,
    layered_texture,
    video,
    stack,
    layer,
    curve_node,
    curve,
};

struct Object;

/// The far end of a connection.
struct Link {
    const Object* object = nullptr;
    std::string_view property;  ///< Of the parent; empty where the child is connected to the object as a whole.
};

struct Object {
    Record record;
    std::string_view stored_name;  ///< Without its class.
    std::string_view subtype;
    std::span<const Link> children, parents;  ///< In the order of connection.
    std::uint32_t index = 0;
    Kind kind = Kind::other;

    std::string name() const { return decode_text(stored_name, record.document()); }
    /// The first child of that kind, or null.
    const Object* child(Kind wanted) const;
    std::vector<const Object*> children_of(Kind wanted) const;
};

class Objects {
public:
    explicit Objects(Document& document);
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;

    /// In the file's order.
    std::span<const Object> all() const { return objects_; }
    /// The object that a value names: an id, or in 6100 a name with its class. Null if there is none.
    const Object* find(const Value& reference) const;
    const Properties& properties(const Object& object) const;

private:
    void read_objects(Record list);
    void read_connections(Record list);

    void index_ids();
    /// Where the id is in `table_`, or the free place where it belongs.
    std::size_t place_of(std::uint64_t id) const;

    std::vector<Object> objects_;
    std::vector<std::uint64_t> ids_;    ///< For each object.
    std::vector<std::uint32_t> table_;  ///< Objects by the hash of their ids, with linear probing.
    std::uint64_t multiplier_ = 0;
    std::vector<Link> links_;
    std::map<std::string_view, Properties> templates_;
    mutable std::vector<std::unique_ptr<Properties>> properties_;  ///< Each is indexed when it is first needed.
};

}  // namespace bunshin::fbx
