#include <array>
#include <cstring>
#include <fstream>
#include <optional>

#include "base/float_mode.h"
#include "base/hash.h"
#include "base/model_parts.h"
#include "base/text.h"
#include "bunshin/model_file.h"
#include "clips/compact.h"
#include "model/file_header.h"
#include "model/model_data.h"
#include "model_file_generated.h"

namespace bunshin {
namespace {

using detail::concat;

/// A stored struct has the same floats in the same order as its twin.
template <class T, class Stored>
T loaded_as(const Stored* value) {
    static_assert(sizeof(T) == sizeof(Stored));
    T out;
    std::memcpy(static_cast<void*>(&out), value, sizeof out);
    return out;
}

Error too_large(std::size_t limit, std::string_view unit, std::string_view name) {
    return {ErrorCode::limit_exceeded, concat("it passes the limit of ", limit, ' ', unit, " (limits.", name, ')')};
}

/// Copies a verified body. Its tables may share their vectors, so each copy counts against the limit.
/// After the first error it copies nothing more.
class Reader {
public:
    explicit Reader(const Limits& limits) : limits_(limits), room_(limits.expanded_bytes) {}

    Result<ModelPtr> read(const stored::Model& file) {
        if (file.joints() != nullptr && file.joints()->size() > limits_.nodes) {
            return too_large(limits_.nodes, "nodes", "nodes");
        }
        textures_ = tables(file.textures());
        model_.name = text(file.name());
        model_.convention = {file.left_handed() ? Handedness::left : Handedness::right, static_cast<Axis>(file.up()),
                             static_cast<Axis>(file.front()), file.metres_per_unit()};
        model_.joints = tables(file.joints());
        model_.materials = tables(file.materials());
        model_.morphs = tables(file.morphs());
        model_.meshes = tables(file.meshes());
        model_.clips = tables(file.clips());
        model_.roles = tables(file.roles());
        model_.copyright = text(file.copyright());
        model_.extras = text(file.extras());
        model_.springs = {tables(file.springs()), tables(file.colliders())};
        model_.face = {tables(file.expressions()), file.gaze() != nullptr ? table(*file.gaze()) : Gaze{}};
        detail::Skeleton skeleton{flat<detail::Bone>(file.bones()), flat<detail::PaletteEntry>(file.palette())};
        const std::size_t room_for_clips = room_;
        const bool compact = file.compact_clips() != nullptr;
        const std::vector<detail::ClipTracks> tracks = compact ? tables(file.compact_clips()) : tables(file.tracks());
        if (error_) return *error_;
        return detail::seal_model(std::move(model_), std::move(skeleton), tracks,
                                  {room_for_clips, compact, limits_.working_bytes});
    }

private:
    bool take(std::size_t bytes) {
        if (!error_ && bytes > room_) error_ = too_large(limits_.expanded_bytes, "bytes", "expanded_bytes");
        if (!error_) room_ -= bytes;
        return !error_;
    }

    std::string text(const flatbuffers::String* stored) {
        return stored != nullptr && take(stored->size()) ? stored->str() : std::string();
    }

    template <class T, class Element>
    std::vector<T> flat(const flatbuffers::Vector<Element>* stored) {
        const std::size_t bytes = stored == nullptr ? 0 : stored->size() * sizeof(std::remove_pointer_t<Element>);
        if (bytes % sizeof(T) != 0) error_ = Error{ErrorCode::bad_data, "an array ends in the middle of a value"};
        if (bytes == 0 || !take(bytes)) return {};
        if constexpr (sizeof(T) == 1) {
            return {stored->data(), stored->data() + bytes};  // spares clearing them first
        } else {
            std::vector<T> out(bytes / sizeof(T));
            std::memcpy(static_cast<void*>(out.data()), stored->Data(), bytes);
            return out;
        }
    }

    TexturePtr texture(std::uint32_t index) {
        if (index < textures_.size()) return textures_[index];
        if (index != no_index && !error_) error_ = Error{ErrorCode::bad_data, "a material's texture does not exist"};
        return nullptr;
    }

    Joint table(const stored::Joint& joint) {
        model_.placements.push_back({joint.bone(), loaded_as<Mat3x4>(joint.offset()), joint.movable(),
                                     loaded_as<Transform>(joint.before()), loaded_as<Quat>(joint.after()),
                                     loaded_as<Vec3>(joint.scale_factor())});
        return {text(joint.name()), joint.parent(), loaded_as<Transform>(joint.rest()), text(joint.extras())};
    }

    TexturePtr table(const stored::Texture& stored) {
        return std::make_shared<Texture>(
            Texture{text(stored.name()), stored.width(), stored.height(), flat<std::uint8_t>(stored.pixels())});
    }

    std::pair<std::size_t, TextureSampling> table(const stored::Sampling& own) {
        if (own.slot() >= texture_slots && !error_)
            error_ = Error{ErrorCode::bad_data, "a sampling has no texture slot"};
        return {own.slot() % texture_slots,
                {own.uv_set(), static_cast<TextureWrap>(own.wrap_u()), static_cast<TextureWrap>(own.wrap_v()),
                 own.smooth(), static_cast<MinFilter>(own.min_filter()), loaded_as<UvTransform>(own.transform())}};
    }

    Morph table(const stored::Morph& morph) { return {text(morph.name()), morph.rest_weight(), morph.visibility()}; }

    VertexAttribute table(const stored::VertexAttribute& attribute) {
        return {text(attribute.name()), attribute.width(), flat<float>(attribute.values())};
    }

    MorphTarget table(const stored::MorphTarget& target) {
        return {.morph = target.morph(),
                .ramp = flat<Vec2>(target.ramp()),
                .vertices = flat<std::uint32_t>(target.vertices()),
                .positions = flat<Vec3>(target.positions()),
                .normals = flat<Vec3>(target.normals()),
                .tangents = flat<Vec3>(target.tangents())};
    }

    std::vector<Vec2> table(const stored::UvSet& set) { return flat<Vec2>(set.uvs()); }

    detail::RotationTrack table(const stored::RotationTrack& track) {
        return {track.bone(), loaded_as<Quat>(track.constant()), flat<std::array<std::int16_t, 4>>(track.frames())};
    }

    detail::VectorTrack table(const stored::VectorTrack& track) {
        return {track.bone(), loaded_as<Vec3>(track.offset()), loaded_as<Vec3>(track.step()),
                flat<std::array<std::int16_t, 3>>(track.frames())};
    }

    detail::SparseTrack table(const stored::SparseTrack& track) {
        return {static_cast<detail::Channel>(track.channel()), track.target(), flat<float>(track.times()),
                flat<float>(track.values())};
    }

    Clip table(const stored::Clip& clip) {
        return {.name = text(clip.name()),
                .frame_rate = clip.frame_rate(),
                .moves = clip.moves(),
                .error_at_keys = clip.error_at_keys(),
                .error_between_keys = clip.error_between_keys(),
                .extras = text(clip.extras())};
    }

    detail::JointRole table(const stored::JointRole& role) { return {text(role.role()), role.joint()}; }

    static std::string reference(std::uint32_t joint) {
        return joint == no_index ? "" : detail::joint_reference(joint);
    }

    static std::optional<Vec3> optional(const stored::Vec3* value) {
        return value != nullptr ? std::optional(loaded_as<Vec3>(value)) : std::nullopt;
    }

    ColliderDef table(const stored::Collider& collider) {
        return {text(collider.name()),
                static_cast<ColliderShape>(collider.shape()),
                reference(collider.joint()),
                loaded_as<Vec3>(collider.position()),
                loaded_as<Vec3>(collider.end()),
                loaded_as<Vec3>(collider.normal()),
                collider.radius(),
                collider.inside()};
    }

    static SpringSettings table(const stored::SpringSettings& own) {
        return {own.stiffness(), own.drag(),   own.gravity(),  optional(own.gravity_direction()),
                own.wind(),      own.radius(), own.max_angle()};
    }

    std::string table(const stored::Name& name) { return text(name.text()); }

    static ExpressionColor table(const stored::ExpressionColor& bind) {
        return {bind.material(), bind.emissive(), loaded_as<Color>(bind.color())};
    }

    static Gaze table(const stored::Gaze& gaze) {
        const auto frame = loaded_as<std::array<Vec3, 4>>(gaze.frame());
        const auto ranges = loaded_as<std::array<GazeRange, 4>>(gaze.ranges());
        return {static_cast<GazeKind>(gaze.kind()),
                gaze.head(),
                gaze.left_eye(),
                gaze.right_eye(),
                frame[0],
                frame[1],
                frame[2],
                frame[3],
                ranges[0],
                ranges[1],
                ranges[2],
                ranges[3]};
    }

    Material table(const stored::Material& material);
    SpringDef table(const stored::Spring& spring);
    Expression table(const stored::Expression& expression);
    Mesh table(const stored::Mesh& mesh);
    detail::ClipTracks table(const stored::Tracks& tracks);
    detail::ClipTracks table(const stored::CompactClip& stored);

    template <class Stored>
    auto tables(const flatbuffers::Vector<flatbuffers::Offset<Stored>>* stored)
        -> std::vector<decltype(table(*stored->Get(0)))> {
        std::vector<decltype(table(*stored->Get(0)))> out;
        if (stored == nullptr || !take(stored->size() * sizeof out[0])) return out;
        out.reserve(stored->size());
        for (const Stored* each : *stored) out.push_back(table(*each));
        return out;
    }

    const Limits& limits_;
    std::size_t room_;
    std::optional<Error> error_;
    std::vector<TexturePtr> textures_;
    detail::ModelData model_;
};

Material Reader::table(const stored::Material& material) {
    Material out{.name = text(material.name()),
                 .diffuse = loaded_as<Color>(material.diffuse()),
                 .ambient = loaded_as<Color>(material.ambient()),
                 .specular = loaded_as<Color>(material.specular()),
                 .emissive = loaded_as<Color>(material.emissive()),
                 .shininess = material.shininess(),
                 .texture = texture(material.texture()),
                 .normal_texture = texture(material.normal_texture()),
                 .emissive_texture = texture(material.emissive_texture()),
                 .uv_set = material.uv_set(),
                 .wrap_u = static_cast<TextureWrap>(material.wrap_u()),
                 .wrap_v = static_cast<TextureWrap>(material.wrap_v()),
                 .smooth = material.smooth(),
                 .alpha_mode = static_cast<AlphaMode>(material.alpha_mode()),
                 .alpha_cutoff = material.alpha_cutoff(),
                 .double_sided = material.double_sided(),
                 .unlit = material.unlit(),
                 .metallic = material.metallic(),
                 .metallic_roughness_texture = texture(material.metallic_roughness_texture()),
                 .occlusion_texture = texture(material.occlusion_texture()),
                 .occlusion_strength = material.occlusion_strength(),
                 .normal_scale = material.normal_scale(),
                 .emissive_strength = material.emissive_strength(),
                 .extras = text(material.extras())};
    out.roughness = material.roughness();
    for (const auto& [slot, sampling] : tables(material.samplings())) out.samplings[slot] = sampling;
    return out;
}

SpringDef Reader::table(const stored::Spring& spring) {
    SpringDef chain{.name = text(spring.name()),
                    .tip = optional(spring.tip()),
                    .settings = tables(spring.settings()),
                    .colliders = tables(spring.colliders()),
                    .center = reference(spring.center())};
    for (const std::uint32_t joint : flat<std::uint32_t>(spring.joints())) {
        if (take(sizeof(std::string))) chain.joints.push_back(reference(joint));
    }
    return chain;
}

Expression Reader::table(const stored::Expression& expression) {
    return {text(expression.name()),
            text(expression.label()),
            flat<ExpressionMorph>(expression.morphs()),
            tables(expression.colors()),
            expression.binary(),
            static_cast<ExpressionOverride>(expression.blink()),
            static_cast<ExpressionOverride>(expression.look()),
            static_cast<ExpressionOverride>(expression.mouth())};
}

Mesh Reader::table(const stored::Mesh& mesh) {
    return {.name = text(mesh.name()),
            .joint = mesh.joint(),
            .visible = mesh.visible(),
            .positions = flat<Vec3>(mesh.positions()),
            .normals = flat<Vec3>(mesh.normals()),
            .tangents = flat<Vec4>(mesh.tangents()),
            .uv_sets = tables(mesh.uv_sets()),
            .colors = flat<Color>(mesh.colors()),
            .indices = flat<std::uint32_t>(mesh.indices()),
            .parts = flat<MeshPart>(mesh.parts()),
            .influences = mesh.influences(),
            .entries = flat<std::uint16_t>(mesh.entries()),
            .weights = flat<float>(mesh.weights()),
            .dual_quaternion = flat<float>(mesh.dual_quaternion()),
            .morph_targets = tables(mesh.morph_targets()),
            .attributes = tables(mesh.attributes()),
            .visibility_morphs = flat<std::uint32_t>(mesh.visibility_morphs()),
            .extras = text(mesh.extras())};
}

detail::ClipTracks Reader::table(const stored::Tracks& tracks) {
    return {.duration = tracks.duration(),
            .rate = tracks.rate(),
            .frame_count = tracks.frame_count(),
            .rotations = tables(tracks.rotations()),
            .translations = tables(tracks.translations()),
            .scales = tables(tracks.scales()),
            .sparse = tables(tracks.sparse())};
}

detail::ClipTracks Reader::table(const stored::CompactClip& stored) {
    const detail::CompactClip clip{.duration = stored.duration(),
                                   .rate = stored.rate(),
                                   .frame_count = stored.frame_count(),
                                   .anchor_bits = stored.anchor_bits(),
                                   .between_bits = stored.between_bits(),
                                   .rotations = flat<detail::RotationCode>(stored.rotations()),
                                   .vectors = flat<detail::VectorCode>(stored.vectors()),
                                   .constants = flat<detail::ConstantCode>(stored.constants()),
                                   .bits = flat<std::uint8_t>(stored.bits()),
                                   .sparse = tables(stored.sparse())};
    if (!error_ && !is_decodable(clip)) error_ = Error{ErrorCode::bad_data, "a compact clip's codes are damaged"};
    const std::size_t keyed = clip.rotations.size() + clip.vectors.size();
    const std::size_t bytes = keyed * clip.frame_count * sizeof(detail::RotationKey) +
                              (keyed + clip.constants.size()) * sizeof(detail::VectorTrack);
    return take(bytes) ? decode(clip) : detail::ClipTracks{};
}

Error damaged(std::string_view cause) { return {ErrorCode::bad_data, concat("the .bunshin file is damaged: ", cause)}; }

Result<std::span<const std::byte>> body_of(std::span<const std::byte> bytes) {
    if (!is_model_file(bytes)) {
        return Error{ErrorCode::bad_data, bytes.empty() ? "the file is empty" : "it is not a .bunshin file"};
    }
    detail::FileHeader header;
    if (bytes.size() < sizeof header) return damaged("it ends inside its header");
    std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
    if (header.version > detail::file_version) {
        return Error{ErrorCode::unsupported, concat("it is a .bunshin file of version ", header.version,
                                                    ", and this build reads up to version ", detail::file_version,
                                                    ": update Bunshin, or convert its source again")};
    }
    const std::span<const std::byte> body = bytes.subspan(sizeof header);
    if (body.size() != header.body_size) {
        return damaged(concat("it has ", bytes.size(), " bytes, and should have ", sizeof header + header.body_size));
    }
    if (detail::hash_bytes(body, header.version) != header.checksum) return damaged("its checksum is wrong");
    return body;
}

Result<ModelPtr> read_file(const std::filesystem::path& path, const Limits& limits) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) {
        const bool missing = error == std::errc::no_such_file_or_directory;
        return Error{missing ? ErrorCode::not_found : ErrorCode::system, error.message()};
    }
    if (size > limits.file_bytes) return too_large(limits.file_bytes, "bytes", "file_bytes");
    const auto bytes = std::make_unique_for_overwrite<char[]>(size);
    if (!std::ifstream(path, std::ios::binary).read(bytes.get(), static_cast<std::streamsize>(size))) {
        return Error{ErrorCode::system, "the file cannot be read"};
    }
    return read_model(std::as_bytes(std::span(bytes.get(), size)), limits);
}

}  // namespace

bool is_model_file(std::span<const std::byte> bytes) {
    return bytes.size() >= detail::file_magic.size() &&
           std::memcmp(bytes.data(), detail::file_magic.data(), detail::file_magic.size()) == 0;
}

Result<ModelPtr> read_model(std::span<const std::byte> bytes, const Limits& limits) {
    const detail::DefaultFloats default_floats;
    if (bytes.size() > limits.file_bytes) return too_large(limits.file_bytes, "bytes", "file_bytes");
    const Result<std::span<const std::byte>> body = body_of(bytes);
    if (!body) return body.error();
    if (body->size() < 8 || body->size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return damaged("its size is impossible");

    std::vector<std::byte> aligned;
    if (reinterpret_cast<std::uintptr_t>(body->data()) % alignof(double) != 0)
        aligned.assign(body->begin(), body->end());
    const auto* data = reinterpret_cast<const std::uint8_t*>(aligned.empty() ? body->data() : aligned.data());
    const auto most_tables = static_cast<flatbuffers::uoffset_t>(body->size() / 4);
    flatbuffers::Verifier verifier(data, body->size(), 8, most_tables);
    if (!stored::VerifyModelBuffer(verifier)) return damaged("its tables do not fit together");
    Result<ModelPtr> model = Reader(limits).read(*stored::GetModel(data));
    return model ? model : Error{model.error().code, detail::plain_line(model.error().message)};
}

Result<ModelPtr> read_model(const std::filesystem::path& path, const Limits& limits) {
    Result<ModelPtr> model = read_file(path, limits);
    if (model) return model;
    const std::u8string name = path.u8string();
    return Error{model.error().code,
                 concat(detail::plain_line(std::string(name.begin(), name.end())), ": ", model.error().message)};
}

}  // namespace bunshin
