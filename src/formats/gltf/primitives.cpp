#include "formats/gltf/primitives.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/text.h"
#include "formats/gltf/draco.h"

namespace bunshin::gltf {
namespace {

using detail::concat;

constexpr std::size_t mode_triangles = 4, mode_strip = 5, mode_fan = 6;

std::vector<std::uint32_t> to_triangles(const std::vector<std::uint32_t>& corners, std::size_t mode) {
    std::vector<std::uint32_t> triangles;
    for (std::size_t first = 0; first + 2 < corners.size(); ++first) {
        if (mode == mode_strip) {
            const std::size_t odd = first % 2;
            triangles.insert(triangles.end(), {corners[first], corners[first + 1 + odd], corners[first + 2 - odd]});
        } else {
            triangles.insert(triangles.end(), {corners[first + 1], corners[first + 2], corners[0]});
        }
    }
    return triangles;
}

class PrimitiveReader {
public:
    PrimitiveReader(const Value& json, Document& document)
        : json_(json), compression_(draco_extension(json, document)), document_(document) {
        if (compression_) draco_.emplace(compression_, document);
    }

    Primitive read(std::size_t mode) {
        Primitive primitive;
        primitive.positions = positions_ = attribute("POSITION", 3, 3);
        primitive.indices = triangles(mode);
        primitive.normals = attribute("NORMAL", 3, 3);
        if (primitive.normals) primitive.tangents = attribute("TANGENT", 4, 4);
        primitive.colors = attribute("COLOR_0", 3, 4);
        while (ArrayPtr uvs = attribute(concat("TEXCOORD_", primitive.uv_sets.size()), 2, 2)) {
            primitive.uv_sets.push_back(uvs);
        }
        while (ArrayPtr joints = attribute(concat("JOINTS_", primitive.influences.size()), 4, 4)) {
            const std::string name = concat("WEIGHTS_", primitive.influences.size());
            if (!json_["attributes"][name]) json_["attributes"][name].fail("is missing");
            primitive.influences.push_back({joints, attribute(name, 4, 4)});
        }
        for (const Value& target : json_["targets"].items()) {
            primitive.targets.push_back({offsets(target["POSITION"]),
                                         primitive.normals ? offsets(target["NORMAL"]) : nullptr,
                                         primitive.tangents ? offsets(target["TANGENT"]) : nullptr});
            if (target["TEXCOORD_0"] || target["COLOR_0"]) {
                document_.source.warnings.add("morph targets for texture coordinates and colours are left out");
            }
        }
        read_further(primitive);
        if (json_["material"]) primitive.material = json_["material"].index(document_.root["materials"].size());
        return primitive;
    }

private:
    ArrayPtr checked(ArrayPtr array, const Value& reference, std::size_t least, std::size_t most) const {
        check_width(*array, reference, least, most);
        if (positions_ && array->size() != positions_->size()) {
            reference.fail(concat("has ", array->size(), " elements for ", positions_->size(), " vertices"));
        }
        return array;
    }

    ArrayPtr attribute(const std::string& name, std::size_t least, std::size_t most) {
        const Value reference = json_["attributes"][name], id = compression_["attributes"][name];
        if (!reference) return nullptr;
        read_.insert(name);
        return checked(id ? draco_->attribute(id, reference) : document_.accessors.array(reference), reference, least,
                       most);
    }

    void read_further(Primitive& primitive) {
        for (const std::string_view key : json_["attributes"].keys()) {
            const std::string name(key);
            const bool color = name.starts_with("COLOR_");
            if (read_.contains(name) || name == "TANGENT" || !json_["attributes"][name]) continue;
            if (color || name.starts_with('_')) {
                document_.read_or_warn("an attribute",
                                       [&] { primitive.further.emplace(name, attribute(name, color ? 3 : 1, 4)); });
            } else {
                document_.source.warnings.add("the attribute " + detail::quote(name) + " is left out");
            }
        }
    }

    OffsetsPtr offsets(const Value& reference) {
        if (!reference) return nullptr;
        OffsetsPtr found = document_.accessors.offsets(reference);
        if (found->count != positions_->size()) {
            reference.fail(concat("has ", found->count, " elements for ", positions_->size(), " vertices"));
        }
        return found;
    }

    std::vector<std::uint32_t> corners() {
        if (draco_) return draco_->indices();
        if (json_["indices"]) return document_.accessors.indices(json_["indices"]);
        document_.source.expand(positions_->size(), sizeof(std::uint32_t));
        std::vector<std::uint32_t> each_vertex(positions_->size());
        std::iota(each_vertex.begin(), each_vertex.end(), 0u);
        return each_vertex;
    }

    std::vector<std::uint32_t> triangles(std::size_t mode) {
        std::vector<std::uint32_t> indices = corners();
        if (!indices.empty() && std::ranges::max(indices) >= positions_->size()) {
            json_.fail(concat("uses vertex ", std::ranges::max(indices), ", and has ", positions_->size()));
        }
        if (mode != mode_triangles && !draco_) {
            document_.source.expand(indices.size(), 3 * sizeof(std::uint32_t));
            return to_triangles(indices, mode);
        }
        if (indices.size() % 3 != 0)
            document_.source.warnings.add("a primitive's last, unfinished triangle is left out");
        indices.resize(indices.size() / 3 * 3);
        return indices;
    }

    Value json_, compression_;
    Document& document_;
    std::optional<DracoMesh> draco_;
    ArrayPtr positions_;
    std::set<std::string> read_;
};

}  // namespace

std::optional<Primitive> read_primitive(const Value& json, Document& document) {
    const std::uint32_t mode = json["mode"] ? json["mode"].index(mode_fan + 1) : mode_triangles;
    if (mode < mode_triangles) {
        document.source.warnings.add("points and lines are left out");
        return std::nullopt;
    }
    if (json["attributes"]["POSITION"]) {
        Primitive primitive = PrimitiveReader(json, document).read(mode);
        if (!primitive.indices.empty()) return primitive;
    }
    document.source.warnings.add("a primitive with no triangles is left out");
    return std::nullopt;
}

}  // namespace bunshin::gltf
