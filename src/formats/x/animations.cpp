#include "formats/x/animations.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_set>

#include "base/text.h"
#include "formats/x/names.h"
#include "formats/x/values.h"
#include "scene/keys.h"

namespace bunshin::x {
namespace {

using detail::concat;
using scene::Keys;

struct Channels {
    const Frame* frame = nullptr;
    Keys<scene::Vector> positions, scales;
    Keys<scene::Quaternion> rotations;
};

struct Key {
    double tick = 0;
    scene::Trs value;
};

/// The reference to an animation's frame, or null.
const Record* target_of(const Record& animation) {
    const auto found = std::find_if(animation.children.begin(), animation.children.end(),
                                    [](const Record* child) { return child->kind == Kind::reference; });
    return found == animation.children.end() ? nullptr : *found;
}

bool has_shear(const scene::Matrix& matrix) {
    for (int axis = 0; axis < 3; ++axis) {
        const scene::Vector a(matrix[axis]), b(matrix[(axis + 1) % 3]);
        if (std::abs(glm::dot(a, b)) > 1e-3 * glm::length(a) * glm::length(b)) return true;
    }
    return false;
}

class TakeReader {
public:
    TakeReader(const Document& document, const Hierarchy& hierarchy, double ticks_per_second)
        : document_(document), hierarchy_(hierarchy), ticks_per_second_(ticks_per_second) {}

    void add(const Record& animation) {
        Values(document_, animation).finish();
        const Record* target = target_of(animation);
        const Frame* frame = target ? hierarchy_.find(target->guid) : nullptr;
        if (target && !frame) frame = hierarchy_.find(target->name);
        if (!target) {
            document_.warn(animation, "names no frame; it is left out");
        } else if (!frame) {
            document_.source().warnings.add(concat("the keys for ", detail::quote(read_name(target->name)),
                                                   " are left out: no frame has that name"));
        }
        // Keys that move nothing still count towards the clip's length.
        Channels unused;
        Channels& channels = frame ? channels_[frame->node] : unused;
        channels.frame = frame;
        for (const Record* child : animation.children) {
            if (child->kind == Kind::animation_key) {
                read_channel(*child, channels);
            } else if (child != target) {
                document_.leave_out(*child);
            }
        }
    }

    /// Whether some channel has a key on every tick, as where ticks count frames.
    bool keyed_on_every_tick() const { return most_keys_ > 2 && last_tick_ <= static_cast<double>(most_keys_); }

    scene::Take finish(std::string name) {
        scene::Take take;
        take.name = std::move(name);
        take.duration = last_tick_ / ticks_per_second_;
        take.frame_rate = frame_rate();
        for (auto& [node, channels] : channels_) {
            const Frame& frame = *channels.frame;
            auto position = scene::make_signal(std::move(channels.positions));
            auto rotation = scene::make_signal(std::move(channels.rotations));
            auto scale = scene::make_signal(std::move(channels.scales));
            if (!position && !rotation && !scale) continue;
            // Keys replace the whole of the frame's matrix, its shear too.
            if (frame.helper != no_index)
                take.nodes.push_back({frame.helper, scene::combine(scene::Trs{}, {}, {}, {})});
            take.nodes.push_back({node, scene::combine(frame.stored, position, rotation, scale)});
            if (hierarchy_.inferred) take.parts.push_back({node, position, scale, rotation});
        }
        return take;
    }

private:
    /// The format has no frame rate, but keys that fill an even grid show one, and so does a low tick rate.
    double frame_rate() const {
        if (most_keys_ > 2 && grid_ > 0 && last_tick_ <= 2.0 * static_cast<double>(most_keys_) * grid_) {
            return ticks_per_second_ / grid_;
        }
        return ticks_per_second_ <= 120 ? ticks_per_second_ : 0;
    }

    /// Exporters write the frames before 0 as negative numbers, which a DWORD wraps round.
    static double read_tick(Values& values) {
        constexpr double wrap = 4294967296.0;
        const double tick = values.number();
        return tick >= wrap - wrap / 256 && tick < wrap ? tick - wrap : tick;
    }

    std::vector<Key> read_keys(const Record& record, Values& values, std::uint32_t type) const {
        const std::size_t needed = type == rotation_keys ? 4 : type >= documented_matrix_keys ? 16 : 3;
        std::vector<Key> keys(values.count("keys", 2 + needed));
        // Maya's cvXporter announces 4 values for keys that hold 3, so the total decides where it can.
        const bool exact = values.left() == keys.size() * (2 + needed);
        bool sheared = false;
        for (Key& key : keys) {
            key.tick = read_tick(values);
            const std::uint32_t announced = values.dword();
            if (!exact && announced < needed) {
                document_.fail(record, concat("has a key of ", announced, " values, where its type needs ", needed));
            }
            if (type == rotation_keys) {
                key.value.rotation = values.rotation();
            } else if (type == scale_keys) {
                key.value.scale = values.triple();
            } else if (type == position_keys) {
                key.value.translation = values.point();
            } else {
                const scene::Matrix matrix = values.matrix();
                sheared = sheared || has_shear(matrix);
                key.value = scene::decompose(matrix);
            }
            for (std::size_t extra = needed; !exact && extra < announced; ++extra) values.number();
        }
        values.finish();
        if (sheared) document_.warn(record, "has matrices with shear, which is left out");
        return keys;
    }

    template <class T>
    Keys<T> channel(const std::vector<Key>& keys, T scene::Trs::*part) const {
        Keys<T> out;
        out.times.reserve(keys.size());
        out.values.reserve(keys.size());
        for (const Key& key : keys) {
            out.times.push_back(key.tick / ticks_per_second_);
            out.values.push_back(key.value.*part);
        }
        return out;
    }

    void read_channel(const Record& record, Channels& channels) {
        Values values(document_, record);
        const std::uint32_t type = values.dword();
        if (type > matrix_keys)
            return document_.warn(record, concat("has the unknown type ", type, "; it is left out"));
        std::vector<Key> keys = read_keys(record, values, type);
        if (keys.empty()) return;
        const auto earlier = [](const Key& a, const Key& b) { return a.tick < b.tick; };
        if (!std::is_sorted(keys.begin(), keys.end(), earlier)) {
            document_.warn(record, "has keys out of order; they are sorted");
            std::stable_sort(keys.begin(), keys.end(), earlier);
        }
        if (keys.front().tick < 0) document_.source().warnings.add("motion before tick 0 is left out");
        last_tick_ = std::max(last_tick_, keys.back().tick);
        most_keys_ = std::max(most_keys_, keys.size());
        for (const Key& key : keys) grid_ = std::gcd(grid_, static_cast<std::uint32_t>(std::clamp(key.tick, 0.0, 4e9)));

        const bool all = type >= documented_matrix_keys;
        if (all || type == rotation_keys) channels.rotations = channel(keys, &scene::Trs::rotation);
        if (all || type == scale_keys) channels.scales = channel(keys, &scene::Trs::scale);
        if (all || type == position_keys) channels.positions = channel(keys, &scene::Trs::translation);
    }

    const Document& document_;
    const Hierarchy& hierarchy_;
    double ticks_per_second_;
    std::map<std::uint32_t, Channels> channels_;  // by node
    double last_tick_ = 0;
    std::size_t most_keys_ = 0;
    std::uint32_t grid_ = 0;  // the greatest common divisor of the ticks
};

class AnimationReader {
public:
    AnimationReader(const Document& document, const Hierarchy& hierarchy, scene::Scene& scene)
        : document_(document), hierarchy_(hierarchy), scene_(scene) {}

    void read() {
        std::vector<const Record*> sets, loose;
        for (const Record& record : document_.records()) {
            if (record.kind == Kind::ticks_per_second) read_rate(record);
            if (record.kind == Kind::animation_set) sets.push_back(&record);
            if (record.kind == Kind::animation) loose.push_back(&record);
        }
        std::unordered_set<const Record*> in_sets;
        for (const Record* set : sets) {
            const std::vector<const Record*> animations = animations_of(*set);
            in_sets.insert(animations.begin(), animations.end());
            add_take(set->name.empty() ? document_.source().name : read_name(set->name), animations, set->last);
        }
        std::erase_if(loose, [&](const Record* animation) { return in_sets.contains(animation); });
        if (!loose.empty()) add_take(document_.source().name, loose, loose.front()->first);
    }

private:
    void read_rate(const Record& record) {
        const double rate = Values(document_, record).number();
        if (rate >= 1) {
            rates_[record.first] = rate;
        } else {
            document_.warn(record, concat("is ", rate, "; it is ignored"));
        }
    }

    std::vector<const Record*> animations_of(const Record& set) const {
        Values(document_, set).finish();
        std::vector<const Record*> animations;
        for (const Record* child : set.children) {
            if (const Record* animation = document_.resolve(*child, Kind::animation)) {
                animations.push_back(animation);
                // Each use of a shared animation makes its keys anew.
                document_.source().expand(animation->children.size(), sizeof(Channels));
                for (const Record* keys : animation->children) {
                    document_.source().expand(keys->numbers.size(), sizeof(double));
                }
            } else if (child->kind != Kind::ticks_per_second && child->kind != Kind::animation_set) {
                document_.leave_out(*child);
            }
        }
        return animations;
    }

    /// The caller's rate, else the last one up to that record, else the file's first; 0 if there is none.
    double stated_rate(std::size_t rank) const {
        if (const double chosen = document_.source().options.ticks_per_second; chosen > 0) return chosen;
        if (rates_.empty()) return 0;
        const auto later = rates_.upper_bound(rank);
        return (later == rates_.begin() ? later : std::prev(later))->second;
    }

    void add_take(std::string name, const std::vector<const Record*>& animations, std::size_t rank) {
        const double rate = stated_rate(rank);
        TakeReader reader(document_, hierarchy_, rate > 0 ? rate : default_ticks_per_second);
        for (const Record* animation : animations) reader.add(*animation);
        if (rate == 0 && reader.keyed_on_every_tick()) {
            document_.source().warnings.add(
                "the file has no AnimTicksPerSecond, so 4800 is used, but its ticks look like frame numbers: "
                "give the frame rate as ticks_per_second (--ticks-per-second)");
        }
        scene_.takes.push_back(reader.finish(std::move(name)));
    }

    const Document& document_;
    const Hierarchy& hierarchy_;
    scene::Scene& scene_;
    std::map<std::size_t, double> rates_;  // by rank in the file
};

}  // namespace

void add_animated_frames(const Document& document, Hierarchy& hierarchy, scene::Scene& scene) {
    hierarchy.inferred = true;
    for (const Record& record : document.records()) {
        const Record* target = record.kind == Kind::animation ? target_of(record) : nullptr;
        if (!target || target->name.empty() || hierarchy.find(target->name)) continue;
        hierarchy.frames[target->name].node = scene.add_node(read_name(target->name), no_index, scene::Matrix{1});
        document.source().check_nodes(scene.nodes.size());
    }
}

void read_animations(const Document& document, const Hierarchy& hierarchy, scene::Scene& scene) {
    AnimationReader(document, hierarchy, scene).read();
}

}  // namespace bunshin::x
