#include "world/state_bytes.h"

#include <algorithm>

#include "base/byte_stream.h"
#include "base/hash.h"
#include "base/text.h"
#include "control/controller_data.h"
#include "world/row_record_bytes.h"
#include "world/validate.h"

namespace bunshin::detail {
namespace {

constexpr std::string_view kind = "Bunshin snapshot";

/// The oldest that can hold the state, so that older builds read all that they could.
std::uint32_t version_for(const State& state) {
    const auto has_new_columns = [](const Group& group) {
        return !group.goals.empty() || !group.machine_times.empty() || !group.warps.empty() ||
               !group.inertias.empty() || !group.ragdolls.empty();
    };
    const auto turns_end = [](const Constraint& each) {
        return each.kind == Constraint::reach && (each.flags & Constraint::has_rotation) != 0;
    };
    const bool second = std::ranges::any_of(state.groups, has_new_columns) ||
                        std::ranges::any_of(state.constraints.nodes, turns_end) ||
                        std::ranges::any_of(state.attachments.nodes, &Attachment::drops_scale);
    return second ? 2 : 1;
}

std::uint64_t identity(const Texture& texture) { return hash_values(texture.pixels, texture.width); }

/// Tells apart clones that are simulated alike, such as two costumes, or with other shown goals.
std::uint64_t looks(const Controller& controller) {
    const Model& model = *controller.model();
    std::uint64_t hash = controller.data().shown_fingerprint;
    for (const Mesh& mesh : model.meshes()) hash = hash_values(mesh.name, hash + mesh.positions.size());
    for (const Material& material : model.materials()) {
        hash = hash_values(std::span(&material.diffuse, 1), hash_values(material.name, hash));
        if (material.texture) hash = hash_values(material.texture->name, hash);
    }
    return hash;
}

/// All that a snapshot may refer to.
class Catalogue {
public:
    Catalogue(const SnapshotAssets& assets, const State& present)
        : controllers_(assets.controllers),
          models_(assets.models),
          textures_(assets.textures),
          heap_(heap_of(present.slots)) {
        for (const Group& group : present.groups) controllers_.push_back(group.controller);
        textures_.insert(textures_.end(), present.textures.begin(), present.textures.end());
        std::erase(controllers_, nullptr);
        std::erase(models_, nullptr);
        for (const ControllerPtr& controller : controllers_) models_.push_back(controller->model());
        for (const ModelPtr& model : models_) {
            for (const Material& material : model->materials()) textures_.push_back(material.texture);
        }
        std::erase(textures_, nullptr);
    }

    /// The best match, or null.
    ControllerPtr controller(std::uint64_t fingerprint, std::uint64_t wanted_looks, std::string_view name) {
        ControllerPtr best;
        int best_score = 0;
        const auto consider = [&](const ControllerPtr& each) {
            if (each->fingerprint() != fingerprint) return;
            const int score = 1 + (looks(*each) == wanted_looks ? 2 : 0) + (each->model()->name() == name);
            if (score > best_score) std::tie(best, best_score) = std::tuple(each, score);
        };
        std::for_each(controllers_.begin(), controllers_.end(), consider);
        if (best_score == 4) return best;
        for (const ModelPtr& model : models_) controllers_.push_back(bare_controller(model, heap_));
        models_.clear();
        std::for_each(controllers_.begin(), controllers_.end(), consider);
        return best;
    }

    TexturePtr texture(std::uint64_t wanted) {
        for (std::size_t i = 0; i < textures_.size(); ++i) {
            if (i == identities_.size()) identities_.push_back(identity(*textures_[i]));
            if (identities_[i] == wanted) return textures_[i];
        }
        return nullptr;
    }

    TexturePtr texture_named(std::string_view name) const {
        const auto found =
            std::ranges::find(textures_, name, [](const TexturePtr& each) { return std::string_view(each->name); });
        return found != textures_.end() && !name.empty() ? *found : nullptr;
    }

private:
    std::vector<ControllerPtr> controllers_;
    std::vector<ModelPtr> models_;  ///< Those that have no empty controller in `controllers_` yet.
    std::vector<TexturePtr> textures_;
    std::vector<std::uint64_t> identities_;
    Allocator heap_;
};

/// Of a group without its controller, only which rows had any.
void note_row_records(const StoredRecords& stored, Group& group) {
    for (const InertiaState& record : stored.inertias) {
        if (record.row < group.size()) group.inertias.find_or_add(record.row, 0);
    }
    for (const RagdollState& record : stored.ragdolls) {
        if (record.row < group.size()) group.ragdolls.find_or_add(record.row, 0);
    }
}

void read_legends(ByteReader& reader, const State& state, std::span<Orphan> orphans) {
    for (std::size_t index = 0; index < state.groups.size(); ++index) {
        if (state.groups[index].size() == 0) continue;
        Legend legend = read_legend(reader);
        if (orphans.empty() || orphans.front().group != index) continue;
        orphans.front().legend = std::move(legend);
        orphans = orphans.subspan(1);
    }
}

Error missing(std::string_view what, std::string_view name) {
    return {ErrorCode::not_found, concat("the snapshot uses ", what, ' ', quote(name),
                                         " that neither this world nor the given assets have, or not in that version")};
}

}  // namespace

std::vector<std::byte> write_state(const State& state, Names names) {
    const std::uint32_t version = names == Names::included ? newest_state_version : version_for(state);
    ByteWriter writer(kind, version);
    writer.write(state.counters);
    writer.write(state.slots);
    std::size_t groups = state.groups.size();
    while (groups > 0 && !state.groups[groups - 1].controller) --groups;
    writer.write(std::uint64_t{groups});
    for (const Group& group : std::span(state.groups).first(groups)) {
        for_each_column_of(
            version, [&](const auto& column) { writer.write(column); }, group);
        if (!group.controller) continue;
        writer.write(group.controller->fingerprint());
        writer.write(looks(*group.controller));
        write_name(writer, group.controller->model()->name());
        if (version >= 2) write_row_records(writer, group);
    }
    for_each_pool(
        [&](const auto& pool) {
            writer.write(pool.free);
            writer.write(pool.nodes);
        },
        state);
    writer.write(state.texture_users);
    for (const TexturePtr& texture : state.textures) {
        if (!texture) continue;
        writer.write(identity(*texture));
        write_name(writer, texture->name);
    }
    for (const Group& group : state.groups) {
        if (names == Names::included && group.controller) write_legend(writer, legend_of(group.controller->data()));
    }
    return writer.finish();
}

Result<State> read_state(std::span<const std::byte> bytes, const SnapshotAssets& assets, const State& present,
                         std::vector<Orphan>* orphans) {
    Result<ByteReader> opened = ByteReader::open(bytes, kind, newest_state_version);
    if (!opened) return opened.error();
    ByteReader& reader = *opened;
    Catalogue catalogue(assets, present);
    State state;
    reader.read(state.counters);
    reader.read(state.slots);
    state.groups.resize(reader.read_count(8 * sizeof(std::uint64_t)));  // the sizes of its columns, at least
    for (Group& group : state.groups) {
        for_each_column_of(
            reader.version(), [&](auto& column) { reader.read(column); }, group);
        if (group.size() == 0) continue;
        std::uint64_t fingerprint = 0, wanted_looks = 0;
        reader.read(fingerprint);
        reader.read(wanted_looks);
        const std::string name = read_name(reader);
        group.controller = catalogue.controller(fingerprint, wanted_looks, name);
        if (!group.controller) {
            if (orphans == nullptr) return missing("a model or controller for", name);
            orphans->push_back({static_cast<std::uint32_t>(&group - state.groups.data()), name});
            if (reader.version() >= 2) note_row_records(read_row_records(reader), group);
        } else if (reader.version() >= 2 && !adopt_row_records(read_row_records(reader), group)) {
            return Error{ErrorCode::bad_data,
                         "the snapshot is damaged: no world can have its inertial transitions or ragdolls"};
        }
    }
    for_each_pool(
        [&](auto& pool) {
            reader.read(pool.free);
            reader.read(pool.nodes);
        },
        state);
    reader.read(state.texture_users);
    for (const std::uint32_t users : state.texture_users) {
        state.textures.emplace_back();
        if (users == 0) continue;
        std::uint64_t wanted = 0;
        reader.read(wanted);
        const std::string name = read_name(reader);
        state.textures.back() = catalogue.texture(wanted);
        if (!state.textures.back() && orphans != nullptr) state.textures.back() = catalogue.texture_named(name);
        if (!state.textures.back()) return missing("a texture", name);
    }
    if (reader.version() >= 2 && !reader.finish())
        read_legends(reader, state, orphans != nullptr ? *orphans : std::span<Orphan>());
    if (const Status status = reader.finish(); !status) return status.error();
    if (orphans != nullptr) return state;
    if (const Status status = validate(state); !status) return status.error();
    return state;
}

}  // namespace bunshin::detail
