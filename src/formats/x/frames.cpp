#include "formats/x/frames.h"

#include <algorithm>
#include <unordered_set>

#include "formats/x/names.h"
#include "formats/x/values.h"

namespace bunshin::x {
namespace {

class FrameReader {
public:
    FrameReader(const Document& document, scene::Scene& scene) : document_(document), scene_(scene) {}

    Hierarchy read() {
        const std::unordered_set<const Record*> referenced = referenced_from_frames();
        for (const Record* record : document_.root().children) {
            if (referenced.contains(record)) continue;
            if (record->kind == Kind::frame) {
                read_tree(*record);
            } else if (record->kind == Kind::mesh) {
                hierarchy_.meshes.push_back({record, scene_.add_node(scene::Node{})});
                document_.source().check_nodes(scene_.nodes.size());
            } else if (record->kind == Kind::unknown || record->kind == Kind::reference) {
                document_.leave_out(*record);
            } else if (record->kind == Kind::frame_matrix) {
                document_.warn(*record, "belongs to no frame; it is left out");
            }
        }
        return std::move(hierarchy_);
    }

private:
    struct Pending {
        const Record* frame;
        std::uint32_t parent;
        std::size_t depth;
    };

    /// The mesh, matrix or frame that a frame's child is or refers to; else the child itself. A reference reaches only
    /// a frame that has ended, which rules out cycles.
    const Record& target(const Record& child) const {
        if (child.kind != Kind::reference) return child;
        if (const Record* mesh = document_.resolve(child, Kind::mesh)) return *mesh;
        if (const Record* matrix = document_.resolve(child, Kind::frame_matrix)) return *matrix;
        const Record* frame = document_.resolve(child, Kind::frame);
        return frame && frame->last < child.first ? *frame : child;
    }

    std::unordered_set<const Record*> referenced_from_frames() const {
        std::unordered_set<const Record*> referenced;
        for (const Record& record : document_.records()) {
            if (record.kind != Kind::frame) continue;
            for (const Record* child : record.children) {
                if (const Record& object = target(*child); &object != child) referenced.insert(&object);
            }
        }
        return referenced;
    }

    scene::Matrix read_matrix(const Record& frame) const {
        scene::Matrix matrix{1};
        for (const Record* child : frame.children) {
            const Record& object = target(*child);
            if (object.kind != Kind::frame_matrix) continue;
            Values values(document_, object);
            matrix = values.matrix();
            values.finish();
        }
        return matrix;
    }

    std::uint32_t add_frame(const Record& record, std::uint32_t parent) {
        Values(document_, record).finish();
        const scene::Matrix matrix = read_matrix(record);
        Frame frame;
        frame.node = scene_.add_node(read_name(record.name), parent, matrix);
        frame.stored = scene_.nodes[frame.node].local;
        if (scene_.nodes[frame.node].parent != parent) {
            frame.helper = scene_.nodes[frame.node].parent;
            frame.stored = scene::decompose(matrix);
        }
        document_.source().check_nodes(scene_.nodes.size());
        for (const std::string_view key : {record.name, record.guid}) {
            if (!key.empty()) hierarchy_.frames.try_emplace(key, frame);
        }
        return frame.node;
    }

    void read_tree(const Record& root) {
        std::vector<Pending> pending{{&root, no_index, 1}};
        while (!pending.empty()) {
            const Pending next = pending.back();
            pending.pop_back();
            document_.source().check_nesting(next.depth);
            // References let a small file place one frame very many times.
            document_.source().expand(next.frame->children.size(), sizeof(scene::Instance));
            document_.source().expand(next.frame->name.size());
            const std::uint32_t node = add_frame(*next.frame, next.parent);
            const std::size_t siblings = pending.size();
            for (const Record* child : next.frame->children) {
                const Record& object = target(*child);
                if (object.kind == Kind::frame) {
                    pending.push_back({&object, node, next.depth + 1});
                } else if (object.kind == Kind::mesh) {
                    hierarchy_.meshes.push_back({&object, node});
                } else if (!is_read_elsewhere(object.kind)) {
                    document_.leave_out(object);
                }
            }
            std::reverse(pending.begin() + static_cast<std::ptrdiff_t>(siblings), pending.end());
        }
    }

    /// Materials and animations count wherever they stand.
    static bool is_read_elsewhere(Kind kind) {
        return kind == Kind::frame_matrix || kind == Kind::material || kind == Kind::animation_set ||
               kind == Kind::animation || kind == Kind::ticks_per_second;
    }

    const Document& document_;
    scene::Scene& scene_;
    Hierarchy hierarchy_;
};

}  // namespace

const Frame* Hierarchy::find(std::string_view name_or_guid) const {
    const auto found = frames.find(name_or_guid);
    return found == frames.end() ? nullptr : &found->second;
}

Hierarchy read_frames(const Document& document, scene::Scene& scene) { return FrameReader(document, scene).read(); }

}  // namespace bunshin::x
