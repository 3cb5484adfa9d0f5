#include "formats/maya/shape.h"

#include <algorithm>

#include "base/text.h"

namespace bunshin::maya {
namespace {

using detail::concat;

constexpr std::size_t most_uv_sets = 8;
constexpr std::size_t most_holes = 256;  ///< In one face: cutting each open takes a pass over the face.

struct Edge {
    std::array<std::uint32_t, 2> points{};
    bool smooth = false;
};

constexpr std::size_t most_color_sets = 8;

struct Corner {
    std::uint32_t point = 0, edge = no_index, normal = no_index;
    std::array<std::uint32_t, most_color_sets> colors{};
    std::array<std::uint32_t, most_uv_sets> uvs{};
};

class ShapeReader {
public:
    ShapeReader(const Node& node, const Graph& graph, scene::Source& source)
        : node_(node), graph_(graph), source_(source), mesh_(shape_.mesh) {}

    Shape read() {
        mesh_.points.values = read_array<Vec3>("vt", [&](Words& words) {
            return scene::narrow(read_vector(words, "a vertex's position") * graph_.units.length);
        });
        edges_ = read_array<Edge>("ed", [&](Words& words) {
            const std::size_t points = mesh_.points.values.size();
            return Edge{{read_index(words, points, "vertex"), read_index(words, points, "vertex")},
                        words.number("an edge's smoothness") != 0};
        });
        mesh_.normals.values =
            read_array<Vec3>("n", [](Words& words) { return scene::narrow(read_vector(words, "a normal")); });
        read_uv_sets();
        read_color_sets();
        for (const Setting& setting : node_.all("fc")) {
            for (Words words = setting.values; !words.done();) read_record(words);
        }
        finish_face();
        choose_normals();
        display_first_colors();
        return std::move(shape_);
    }

private:
    /// Arrays may have gaps, but an index cannot be far beyond what the file has room for.
    template <class T, class Read>
    std::vector<T> read_array(std::string_view attribute, Read read, int depth = 0, std::uint32_t outer = 0) {
        std::vector<T> values;
        const auto store = [&](std::uint32_t index, Words& words) {
            if (index >= values.size()) {
                if (index > source_.bytes.size()) words.fail(concat("index ", index, " is far beyond the file's size"));
                source_.expand(index + 1 - values.size(), sizeof(T));
                values.resize(std::size_t{index} + 1);
            }
            values[index] = read(words);
        };
        for_each_element(node_.all(attribute), store, depth, outer);
        return values;
    }

    std::uint32_t check_index(std::string_view place, std::int64_t index, std::size_t size,
                              std::string_view kind) const {
        if (index < 0 || static_cast<std::size_t>(index) >= size) {
            graph_.document->fail(
                place, concat("mesh ", detail::quote(node_.name), " uses ", kind, ' ', index, ", but has ", size));
        }
        return static_cast<std::uint32_t>(index);
    }

    std::uint32_t read_index(Words& words, std::size_t size, std::string_view kind) const {
        const std::string_view word = words.next();
        return check_index(word, graph_.document->integer(word, "an index"), size, kind);
    }

    void read_uv_sets() {
        for (const Setting& setting : node_.all("uvst.uvsp")) {
            const std::uint32_t set = setting.index[0];
            if (std::find(uv_sets_.begin(), uv_sets_.end(), set) != uv_sets_.end()) continue;
            if (uv_sets_.size() == most_uv_sets) {
                source_.warnings.add(
                    concat("mesh ", detail::quote(node_.name), " keeps only ", most_uv_sets, " UV sets"));
                return;
            }
            uv_sets_.push_back(set);
            const auto read_uv = [](Words& words) {
                return Vec2{static_cast<float>(words.number("a UV")), static_cast<float>(1 - words.number("a UV"))};
            };
            mesh_.uv_sets.push_back({read_array<Vec2>("uvst.uvsp", read_uv, 1, set), {}});
        }
    }

    /// The first set colours the surface if Maya displays it. All others are further colours.
    void read_color_sets() {
        for (const Setting& setting : node_.all("clst.clsp")) {
            const std::uint32_t set = setting.index[0];
            if (std::ranges::find(color_sets_, set) != color_sets_.end()) continue;
            if (color_sets_.size() == most_color_sets) {
                source_.warnings.add(
                    concat("mesh ", detail::quote(node_.name), " keeps only ", most_color_sets, " colour sets"));
                return;
            }
            color_sets_.push_back(set);
            mesh_.further_colors.push_back({read_colors(set), {}});
        }
    }

    void display_first_colors() {
        const auto first = std::ranges::find(color_sets_, 0u) - color_sets_.begin();
        if (first == std::ssize(color_sets_) || node_.number("dcol", 0) == 0) return;
        mesh_.colors = std::move(mesh_.further_colors[first]);
        mesh_.further_colors.erase(mesh_.further_colors.begin() + first);
    }

    std::vector<Color> read_colors(std::uint32_t set) {
        const double width = node_.stored({"clst.rprt", {set}}).value_or(4);
        const auto read_color = [width](Words& words) {
            const Vec3 rgb = width > 1 ? scene::narrow(read_vector(words, "a colour")) : Vec3{1, 1, 1};
            return Color{rgb.x, rgb.y, rgb.z, width == 3 ? 1 : static_cast<float>(words.number("a colour's alpha"))};
        };
        return read_array<Color>("clst.clsp", read_color, 1, set);
    }

    void read_record(Words& words) {
        const std::string_view kind = words.next();
        if (kind == "f") finish_face();
        if (kind != "f" && loops_.empty()) graph_.document->expected(kind, "a face");
        if (kind == "f" || kind == "h") return read_loop(words);
        if (kind != "mu" && kind != "mc" && kind != "mf" && kind != "mh" && kind != "fc") {
            graph_.document->expected(kind, "a part of a face (f, h, mu or mc)");
        }
        const std::uint32_t set = kind == "mu" || kind == "mc" ? words.count("the number of a set") : 0;
        const std::uint32_t count = words.count("a count of corners");
        const std::size_t uv_set = std::find(uv_sets_.begin(), uv_sets_.end(), set) - uv_sets_.begin();
        const std::size_t color_set = std::find(color_sets_.begin(), color_sets_.end(), set) - color_sets_.begin();
        const bool is_color = kind == "mc" || kind == "fc";
        const std::vector<Corner*> corners = corners_for(count);
        for (std::uint32_t index = 0; index < count; ++index) {
            const std::string_view word = words.next();
            const std::int32_t value = graph_.document->integer(word, "an index");
            if (value < 0 || index >= corners.size()) continue;
            if (is_color && color_set < color_sets_.size()) {
                corners[index]->colors[color_set] =
                    check_index(word, value, mesh_.further_colors[color_set].values.size(), "colour");
            } else if (!is_color && uv_set < uv_sets_.size()) {
                corners[index]->uvs[uv_set] = check_index(word, value, mesh_.uv_sets[uv_set].values.size(), "UV");
            }
        }
    }

    /// A list of values is for the loop that it follows, or, if it is longer, for the face and all its holes.
    std::vector<Corner*> corners_for(std::uint32_t count) {
        std::vector<Corner*> corners;
        for (std::size_t loop = count > loops_.back().size() ? 0 : loops_.size() - 1; loop < loops_.size(); ++loop) {
            for (std::size_t index = 0; index < loops_[loop].size() && corners.size() < count; ++index) {
                corners.push_back(&loops_[loop][index]);
            }
        }
        return corners;
    }

    /// A loop lists edges; a negative number runs along edge -n - 1 backwards.
    void read_loop(Words& words) {
        if (loops_.size() > most_holes)
            words.fail(concat("a face has more than ", most_holes, " holes: triangulate it in Maya"));
        std::vector<Corner>& loop = loops_.emplace_back();
        for (std::uint32_t left = words.count("a count of edges"); left > 0; --left) {
            const std::string_view word = words.next();
            const std::int32_t number = graph_.document->integer(word, "an edge");
            const std::uint32_t edge = check_index(word, number < 0 ? -number - 1 : number, edges_.size(), "edge");
            const std::uint32_t point = edges_[edge].points[number < 0 ? 1 : 0];
            source_.expand(2, sizeof(Corner));
            loop.push_back({check_index(word, point, mesh_.points.values.size(), "vertex"),
                            edges_[edge].smooth ? edge : no_index, corners_read_++});
            loop.back().uvs.fill(no_index);
            loop.back().colors.fill(no_index);
        }
    }

    std::size_t nearest(const std::vector<Corner>& loop, const Corner& to) const {
        const auto distance = [&](const Corner& corner) {
            return glm::length(scene::widen(mesh_.points.values[corner.point]) -
                               scene::widen(mesh_.points.values[to.point]));
        };
        const auto nearer = [&](const Corner& a, const Corner& b) { return distance(a) < distance(b); };
        return std::min_element(loop.begin(), loop.end(), nearer) - loop.begin();
    }

    scene::Vector area_of(const std::vector<Corner>& loop) const {
        scene::Vector area(0);
        for (std::size_t index = 0; index < loop.size(); ++index) {
            area += glm::cross(scene::widen(mesh_.points.values[loop[index].point]),
                               scene::widen(mesh_.points.values[loop[(index + 1) % loop.size()].point]));
        }
        return area;
    }

    /// Goes from the outline to the hole, around it the other way, and back along the same cut.
    void join_hole(std::vector<Corner>& outline, std::vector<Corner>& hole) const {
        if (outline.empty() || hole.empty()) return;
        if (glm::dot(area_of(outline), area_of(hole)) > 0) std::reverse(hole.begin(), hole.end());
        std::rotate(hole.begin(), hole.begin() + nearest(hole, outline[nearest(outline, hole[0])]), hole.end());
        const std::size_t from = nearest(outline, hole[0]);
        hole.push_back(hole[0]);
        hole.back().edge = no_index;
        hole.push_back(outline[from]);
        outline[from].edge = no_index;
        outline.insert(outline.begin() + from + 1, hole.begin(), hole.end());
    }

    void finish_face() {
        if (loops_.empty()) return;
        for (std::size_t hole = 1; hole < loops_.size(); ++hole) join_hole(loops_[0], loops_[hole]);
        mesh_.sizes.push_back(static_cast<std::uint32_t>(loops_[0].size()));
        for (const Corner& corner : loops_[0]) {
            mesh_.points.indices.push_back(corner.point);
            mesh_.normals.indices.push_back(corner.normal);
            shape_.edges.push_back(corner.edge);
            for (std::size_t set = 0; set < color_sets_.size(); ++set)
                mesh_.further_colors[set].indices.push_back(corner.colors[set]);
            for (std::size_t set = 0; set < uv_sets_.size(); ++set)
                mesh_.uv_sets[set].indices.push_back(corner.uvs[set]);
        }
        loops_.clear();
    }

    /// Locked normals are stored for each corner or for each vertex. One of 1e20 is not locked.
    void choose_normals() {
        auto& [values, indices] = mesh_.normals;
        if (values.size() != corners_read_ && values.size() == mesh_.points.values.size())
            indices = mesh_.points.indices;
        for (std::uint32_t& index : indices) {
            const double length = index < values.size() ? glm::length(scene::widen(values[index])) : 0;
            if (length == 0 || length > 1e10) index = no_index;
        }
    }

    const Node& node_;
    const Graph& graph_;
    scene::Source& source_;
    Shape shape_;
    scene::PolygonMesh& mesh_;
    std::vector<Edge> edges_;
    std::vector<std::uint32_t> uv_sets_;      ///< The file's number for each of the mesh's.
    std::vector<std::uint32_t> color_sets_;   ///< Likewise for its further colours.
    std::vector<std::vector<Corner>> loops_;  ///< Of the face being read: its outline, then its holes.
    std::uint32_t corners_read_ = 0;
};

}  // namespace

Shape read_shape(const Node& node, const Graph& graph, scene::Source& source) {
    return ShapeReader(node, graph, source).read();
}

void add_offsets(Shape& shape, const std::vector<Setting>& offsets, double unit, int depth, std::uint32_t outer) {
    std::vector<Vec3>& points = shape.mesh.points.values;
    const auto add = [&](std::uint32_t index, Words& words) {
        const scene::Vector offset = read_vector(words, "a vertex's offset") * unit;
        if (index < points.size()) points[index] = scene::narrow(scene::widen(points[index]) + offset);
    };
    for_each_element(offsets, add, depth, outer);
}

std::vector<bool> read_face_list(Words words, std::size_t count) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> ranges;
    for (std::uint32_t left = words.count("a count of components"); left > 0; --left) {
        std::uint32_t first = 0, last = 0;
        if (parse_face_range(words.text("a component"), first, last)) ranges.emplace_back(first, last);
    }
    std::sort(ranges.begin(), ranges.end());
    std::vector<bool> chosen(count);
    std::size_t face = 0;
    for (const auto& [first, last] : ranges) {
        for (face = std::max<std::size_t>(face, first); face <= last && face < count; ++face) chosen[face] = true;
    }
    return chosen;
}

}  // namespace bunshin::maya
