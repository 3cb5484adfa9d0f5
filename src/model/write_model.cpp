#include <algorithm>
#include <array>
#include <cstring>

#include "base/float_mode.h"
#include "base/hash.h"
#include "base/model_parts.h"
#include "base/text.h"
#include "bunshin/model_file.h"
#include "clips/compact.h"
#include "model/file_header.h"
#include "model/model_data.h"
#include "model_file_generated.h"

// Whatever adds to the builder gets a statement of its own: compilers evaluate arguments in different orders, and the
// bytes must not depend on that.

namespace bunshin {
namespace {

using flatbuffers::Offset;

/// More than any one table, with the lengths and padding of its vectors, takes.
constexpr std::size_t table_bytes = 512;

/// A stored struct has the same floats in the same order as its twin.
template <class Stored, class T>
Stored stored_as(const T& value) {
    return std::bit_cast<Stored>(value);
}

std::vector<detail::CompactClip> encode_all(const detail::PackedSet& set) {
    std::vector<detail::CompactClip> clips;
    clips.reserve(set.clips.size());
    for (std::uint32_t clip = 0; clip < set.clips.size(); ++clip) clips.push_back(encode(unpack(set, clip)));
    return clips;
}

class Writer {
public:
    explicit Writer(const detail::ModelData& model) : model_(model) {}

    /// Empty if it would be too large.
    std::span<const std::byte> write() {
        const auto name = text(model_.name);
        const auto joints = tables(model_.joints);
        const auto materials = tables(model_.materials);
        const auto textures = tables(textures_);
        const auto morphs = tables(model_.morphs);
        const auto meshes = tables(model_.meshes);
        const auto bones = structs<stored::Bone>(model_.binding.rig->bones);
        const auto palette = structs<stored::PaletteEntry>(model_.binding.rig->palette);
        const auto clips = tables(model_.clips);
        const detail::PackedSet& set = *model_.binding.set;
        const auto tracks = set.working ? 0 : tables(set.clips);
        const auto compact_clips = set.working ? tables(encode_all(set)) : 0;
        const auto roles = tables(model_.roles);
        const auto copyright = added_text(model_.copyright);
        const auto extras = added_text(model_.extras);
        const auto springs = added(tables(model_.springs.chains));
        const auto colliders = added(tables(model_.springs.colliders));
        const auto expressions = added(tables(model_.face.expressions));
        const auto gaze = added(model_.face.gaze.kind == GazeKind::none ? 0 : table(model_.face.gaze));
        if (!has_room(0)) return {};
        const Convention& convention = model_.convention;
        builder_.Finish(stored::CreateModel(
            builder_, name, joints, textures, materials, morphs, meshes, bones, palette, clips, tracks,
            convention.handedness == Handedness::left, static_cast<std::uint8_t>(convention.up),
            static_cast<std::uint8_t>(convention.front), convention.metres_per_unit, roles, compact_clips, copyright,
            extras, springs, colliders, expressions, gaze));
        return std::as_bytes(std::span(builder_.GetBufferPointer(), builder_.GetSize()));
    }

    /// After `write`: whether it used a field that version 1 lacks.
    bool has_additions() const { return has_additions_; }

private:
    template <class T>
    Offset<T> added(Offset<T> field) {
        has_additions_ |= !field.IsNull();
        return field;
    }

    Offset<flatbuffers::String> added_text(const std::string& value) { return added(value.empty() ? 0 : text(value)); }

    bool has_room(std::size_t bytes) {
        full_ = full_ || builder_.GetSize() + bytes + 8 * table_bytes >= FLATBUFFERS_MAX_BUFFER_SIZE;
        return !full_;
    }

    Offset<flatbuffers::String> text(const std::string& value) {
        return has_room(value.size()) ? builder_.CreateString(value) : 0;
    }

    template <class Number, class T>
    Offset<flatbuffers::Vector<Number>> flat(const std::vector<T>& values) {
        const std::size_t bytes = values.size() * sizeof(T);
        if (bytes == 0 || !has_room(bytes)) return 0;
        Number* numbers = nullptr;
        const auto vector = builder_.CreateUninitializedVector(bytes / sizeof(Number), &numbers);
        std::memcpy(numbers, values.data(), bytes);
        return vector;
    }

    template <class Stored, class T>
    Offset<flatbuffers::Vector<const Stored*>> structs(const std::vector<T>& values) {
        std::vector<Stored> out(values.size());
        std::transform(values.begin(), values.end(), out.begin(), stored_as<Stored, T>);
        return has_room(out.size() * sizeof(Stored)) ? builder_.CreateVectorOfStructs(out) : 0;
    }

    std::uint32_t texture_index(const TexturePtr& texture) {
        if (!texture) return no_index;
        const auto index = std::find(textures_.begin(), textures_.end(), texture.get()) - textures_.begin();
        if (index == std::ssize(textures_)) textures_.push_back(texture.get());
        return static_cast<std::uint32_t>(index);
    }

    Offset<stored::Joint> table(const Joint& joint) {
        const detail::JointPlacement& placement = model_.placements[&joint - model_.joints.data()];
        const auto rest = stored_as<stored::Transform>(joint.rest);
        const auto offset = stored_as<stored::Matrix>(placement.offset);
        const auto before = stored_as<stored::Transform>(placement.before);
        const auto after = stored_as<stored::Vec4>(placement.after);
        const auto factor = stored_as<stored::Vec3>(placement.scale_factor);
        const auto extras = added_text(joint.extras);
        return stored::CreateJoint(builder_, text(joint.name), joint.parent, &rest, placement.bone, &offset,
                                   placement.movable, &before, &after, &factor, extras);
    }

    Offset<stored::Texture> table(const Texture* texture) {
        const auto pixels = flat<std::uint8_t>(texture->pixels);
        return stored::CreateTexture(builder_, text(texture->name), texture->width, texture->height, pixels);
    }

    Offset<stored::Sampling> table(const std::pair<std::uint8_t, TextureSampling>& slot) {
        const TextureSampling& own = slot.second;
        const auto transform = stored_as<stored::UvTransform>(own.transform);
        return stored::CreateSampling(builder_, slot.first, own.uv_set, static_cast<std::uint8_t>(own.wrap_u),
                                      static_cast<std::uint8_t>(own.wrap_v), own.smooth,
                                      static_cast<std::uint8_t>(own.min_filter), &transform);
    }

    Offset<stored::Morph> table(const Morph& morph) {
        has_additions_ |= morph.visibility;
        return stored::CreateMorph(builder_, text(morph.name), morph.rest_weight, morph.visibility);
    }

    Offset<stored::VertexAttribute> table(const VertexAttribute& attribute) {
        const auto values = flat<float>(attribute.values);
        return stored::CreateVertexAttribute(builder_, text(attribute.name), attribute.width, values);
    }

    Offset<stored::MorphTarget> table(const MorphTarget& target) {
        const auto ramp = flat<float>(target.ramp);
        const auto vertices = flat<std::uint32_t>(target.vertices);
        const auto positions = flat<float>(target.positions);
        const auto normals = flat<float>(target.normals);
        const auto tangents = flat<float>(target.tangents);
        return stored::CreateMorphTarget(builder_, target.morph, ramp, vertices, positions, normals, tangents);
    }

    Offset<stored::UvSet> table(const std::vector<Vec2>& uvs) {
        return stored::CreateUvSet(builder_, flat<float>(uvs));
    }

    Offset<stored::RotationTrack> table(const detail::RotationTrack& track) {
        const auto constant = stored_as<stored::Vec4>(track.constant);
        return stored::CreateRotationTrack(builder_, track.bone, &constant, flat<std::int16_t>(track.frames));
    }

    Offset<stored::VectorTrack> table(const detail::VectorTrack& track) {
        const auto offset = stored_as<stored::Vec3>(track.offset);
        const auto step = stored_as<stored::Vec3>(track.step);
        return stored::CreateVectorTrack(builder_, track.bone, &offset, &step, flat<std::int16_t>(track.frames));
    }

    Offset<stored::SparseTrack> table(const detail::SparseTrack& track) {
        const auto times = flat<float>(track.times);
        const auto values = flat<float>(track.values);
        return stored::CreateSparseTrack(builder_, static_cast<std::uint8_t>(track.channel), track.target, times,
                                         values);
    }

    Offset<stored::Clip> table(const Clip& clip) {
        const auto extras = added_text(clip.extras);
        return stored::CreateClip(builder_, text(clip.name), clip.frame_rate, clip.moves, clip.error_at_keys,
                                  clip.error_between_keys, extras);
    }

    Offset<stored::JointRole> table(const detail::JointRole& role) {
        return stored::CreateJointRole(builder_, text(role.role), role.joint);
    }

    Offset<stored::Collider> table(const ColliderDef& collider) {
        const auto position = stored_as<stored::Vec3>(collider.position), end = stored_as<stored::Vec3>(collider.end);
        const auto normal = stored_as<stored::Vec3>(collider.normal);
        return stored::CreateCollider(builder_, text(collider.name), static_cast<std::uint8_t>(collider.shape),
                                      detail::referenced_joint(collider.joint), &position, &end, &normal,
                                      collider.radius, collider.inside);
    }

    Offset<stored::SpringSettings> table(const SpringSettings& own) {
        const auto direction = stored_as<stored::Vec3>(own.gravity_direction.value_or(Vec3{}));
        return stored::CreateSpringSettings(builder_, own.stiffness, own.drag, own.gravity,
                                            own.gravity_direction ? &direction : nullptr, own.wind, own.radius,
                                            own.max_angle);
    }

    Offset<stored::Name> table(const std::string& name) { return stored::CreateName(builder_, text(name)); }

    Offset<stored::ExpressionColor> table(const ExpressionColor& bind) {
        const auto color = stored_as<stored::Vec4>(bind.color);
        return stored::CreateExpressionColor(builder_, bind.material, bind.emissive, &color);
    }

    Offset<stored::Gaze> table(const Gaze& gaze) {
        const auto frame = stored_as<stored::GazeFrame>(std::array{gaze.origin, gaze.front, gaze.up, gaze.left});
        const auto ranges =
            stored_as<stored::GazeRanges>(std::array{gaze.inward, gaze.outward, gaze.downward, gaze.upward});
        return stored::CreateGaze(builder_, static_cast<std::uint8_t>(gaze.kind), gaze.head, gaze.left_eye,
                                  gaze.right_eye, &frame, &ranges);
    }

    Offset<stored::Material> table(const Material& material);
    Offset<stored::Spring> table(const SpringDef& chain);
    Offset<stored::Expression> table(const Expression& expression);
    Offset<stored::Mesh> table(const Mesh& mesh);
    Offset<stored::CompactClip> table(const detail::CompactClip& clip);
    Offset<stored::Tracks> table(const detail::PackedClip& clip);

    template <class T>
    auto tables(const std::vector<T>& values) -> Offset<flatbuffers::Vector<decltype(table(values[0]))>> {
        std::vector<decltype(table(values[0]))> offsets;
        for (const T& value : values) {
            if (has_room(0)) offsets.push_back(table(value));
        }
        return !offsets.empty() && has_room(offsets.size() * sizeof offsets[0]) ? builder_.CreateVector(offsets) : 0;
    }

    const detail::ModelData& model_;
    flatbuffers::FlatBufferBuilder builder_;
    std::vector<const Texture*> textures_;  ///< Each once, in the order that the materials name them.
    bool full_ = false, has_additions_ = false;
};

Offset<stored::Material> Writer::table(const Material& material) {
    const auto diffuse = stored_as<stored::Vec4>(material.diffuse);
    const auto ambient = stored_as<stored::Vec4>(material.ambient);
    const auto specular = stored_as<stored::Vec4>(material.specular);
    const auto emissive = stored_as<stored::Vec4>(material.emissive);
    std::array<std::uint32_t, texture_slots> maps{};
    std::vector<std::pair<std::uint8_t, TextureSampling>> own;
    for (std::size_t slot = 0; slot < texture_slots; ++slot) {
        maps[slot] = texture_index(material.*detail::material_textures[slot]);
        if (material.samplings[slot]) own.emplace_back(static_cast<std::uint8_t>(slot), *material.samplings[slot]);
    }
    const auto samplings = added(tables(own));
    const auto extras = added_text(material.extras);
    has_additions_ |= material.metallic != 0 || material.roughness || material.metallic_roughness_texture ||
                      material.occlusion_texture || material.occlusion_strength != 1 || material.normal_scale != 1 ||
                      material.emissive_strength != 1;
    return stored::CreateMaterial(
        builder_, text(material.name), &diffuse, &ambient, &specular, &emissive, material.shininess, maps[0], maps[1],
        maps[2], material.uv_set, static_cast<std::uint8_t>(material.wrap_u),
        static_cast<std::uint8_t>(material.wrap_v), material.smooth, static_cast<std::uint8_t>(material.alpha_mode),
        material.alpha_cutoff, material.double_sided, material.unlit, material.metallic, material.roughness, maps[3],
        maps[4], material.occlusion_strength, material.normal_scale, material.emissive_strength, samplings, extras);
}

Offset<stored::Spring> Writer::table(const SpringDef& chain) {
    std::vector<std::uint32_t> indices(chain.joints.size());
    std::ranges::transform(chain.joints, indices.begin(), detail::referenced_joint);
    const auto joints = flat<std::uint32_t>(indices);
    const auto settings = tables(chain.settings);
    const auto colliders = tables(chain.colliders);
    const auto tip = stored_as<stored::Vec3>(chain.tip.value_or(Vec3{}));
    return stored::CreateSpring(builder_, text(chain.name), joints, chain.tip ? &tip : nullptr, settings, colliders,
                                detail::referenced_joint(chain.center));
}

Offset<stored::Expression> Writer::table(const Expression& expression) {
    const auto name = text(expression.name);
    const auto label = text(expression.label);
    const auto morphs = expression.morphs.empty() ? 0 : structs<stored::ExpressionMorph>(expression.morphs);
    const auto colors = tables(expression.colors);
    return stored::CreateExpression(
        builder_, name, label, morphs, colors, expression.binary, static_cast<std::uint8_t>(expression.blink),
        static_cast<std::uint8_t>(expression.look), static_cast<std::uint8_t>(expression.mouth));
}

Offset<stored::Mesh> Writer::table(const Mesh& mesh) {
    const auto name = text(mesh.name);
    const auto positions = flat<float>(mesh.positions);
    const auto normals = flat<float>(mesh.normals);
    const auto tangents = flat<float>(mesh.tangents);
    const auto uv_sets = tables(mesh.uv_sets);
    const auto colors = flat<float>(mesh.colors);
    const auto indices = flat<std::uint32_t>(mesh.indices);
    const auto parts = flat<std::uint32_t>(mesh.parts);
    const auto entries = flat<std::uint16_t>(mesh.entries);
    const auto weights = flat<float>(mesh.weights);
    const auto dual_quaternion = flat<float>(mesh.dual_quaternion);
    const auto morph_targets = tables(mesh.morph_targets);
    const auto attributes = added(tables(mesh.attributes));
    const auto visibility = added(flat<std::uint32_t>(mesh.visibility_morphs));
    const auto extras = added_text(mesh.extras);
    return stored::CreateMesh(builder_, name, mesh.joint, mesh.visible, positions, normals, tangents, uv_sets, colors,
                              indices, parts, mesh.influences, entries, weights, dual_quaternion, morph_targets,
                              attributes, visibility, extras);
}

Offset<stored::Tracks> Writer::table(const detail::PackedClip& clip) {
    const auto index = static_cast<std::uint32_t>(&clip - model_.binding.set->clips.data());
    const detail::ClipTracks tracks = detail::unpack(*model_.binding.set, index);
    const auto rotations = tables(tracks.rotations);
    const auto translations = tables(tracks.translations);
    const auto scales = tables(tracks.scales);
    const auto sparse = tables(tracks.sparse);
    return stored::CreateTracks(builder_, tracks.duration, tracks.rate, tracks.frame_count, rotations, translations,
                                scales, sparse);
}

Offset<stored::CompactClip> Writer::table(const detail::CompactClip& clip) {
    const auto rotations = clip.rotations.empty() ? 0 : structs<stored::RotationCode>(clip.rotations);
    const auto vectors = clip.vectors.empty() ? 0 : structs<stored::VectorCode>(clip.vectors);
    const auto constants = clip.constants.empty() ? 0 : structs<stored::ConstantCode>(clip.constants);
    const auto bits = flat<std::uint8_t>(clip.bits);
    const auto sparse = tables(clip.sparse);
    return stored::CreateCompactClip(builder_, clip.duration, clip.rate, clip.frame_count, clip.anchor_bits,
                                     clip.between_bits, rotations, vectors, constants, bits, sparse);
}

}  // namespace

Result<std::vector<std::byte>> write_model(const Model& model) {
    const detail::DefaultFloats default_floats;
    Writer writer(model.data());
    const std::span<const std::byte> body = writer.write();
    if (body.empty()) {
        return Error{ErrorCode::limit_exceeded, detail::concat("model ", detail::quote(model.name()),
                                                               " passes the 2 GiB that a .bunshin file holds")};
    }
    const std::uint32_t version =
        !writer.has_additions() && model.data().roles.empty() && !model.data().binding.set->working ? 1 : 2;
    const detail::FileHeader header{.version = version,
                                    .body_size = static_cast<std::uint32_t>(body.size()),
                                    .checksum = detail::hash_bytes(body, version)};
    std::vector<std::byte> file(sizeof header + body.size());
    std::memcpy(file.data(), &header, sizeof header);
    std::memcpy(file.data() + sizeof header, body.data(), body.size());
    return file;
}

}  // namespace bunshin
