#include "bench/textbook.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/mat4x4.hpp>

#include "bunshin/pose.h"
#include "cli/report.h"

namespace bunshin::bench {
namespace {

glm::vec3 to_glm(Vec3 v) { return {v.x, v.y, v.z}; }
glm::quat to_glm(Quat q) { return {q.w, q.x, q.y, q.z}; }
glm::mat4 to_glm(const Mat3x4& matrix) { return {glm::transpose(glm::make_mat3x4(matrix.m[0]))}; }

glm::vec3 between(const glm::vec3& a, const glm::vec3& b, float t) { return glm::mix(a, b, t); }
glm::quat between(const glm::quat& a, const glm::quat& b, float t) { return glm::slerp(a, b, t); }

template <class T>
struct Keys {
    std::vector<float> times;
    std::vector<T> values;

    /// Stretches in which nothing changes keep only their ends.
    void add(float time, const T& value) {
        if (values.size() >= 2 && values.back() == value && values[values.size() - 2] == value) {
            times.back() = time;
            return;
        }
        times.push_back(time);
        values.push_back(value);
    }

    T at(float time) const {
        const auto next = static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
        if (next == times.size()) return values.back();
        return between(values[next - 1], values[next], (time - times[next - 1]) / (times[next] - times[next - 1]));
    }
};

struct JointKeys {
    Keys<glm::vec3> position, scale;
    Keys<glm::quat> rotation;
};

struct ClipKeys {
    double duration = 0;
    std::vector<JointKeys> joints;
};

std::vector<Transform> rest_pose(const Model& model) {
    std::vector<Transform> locals;
    for (const Joint& joint : model.joints()) locals.push_back(joint.rest);
    return locals;
}

/// The joints that the palette follows and those above them, parents first.
std::vector<std::uint32_t> needed_joints(const Model& model) {
    std::vector<bool> needed(model.joints().size());
    for (std::uint32_t entry = 0; entry < model.palette_size(); ++entry) {
        for (std::uint32_t joint = model.palette_joint(entry); joint != no_index && !needed[joint];
             joint = model.joints()[joint].parent) {
            needed[joint] = true;
        }
    }
    std::vector<std::uint32_t> joints;
    for (std::uint32_t joint = 0; joint < needed.size(); ++joint) {
        if (needed[joint]) joints.push_back(joint);
    }
    return joints;
}

/// `no_index` gives the stored pose.
ClipKeys keys_of(const Model& model, std::uint32_t clip, std::span<const std::uint32_t> joints) {
    constexpr double most_frames = 100000;
    const Clip info = clip == no_index ? Clip{} : model.clips()[clip];
    const auto frames =
        static_cast<std::uint32_t>(std::clamp<double>(std::round(info.duration * info.frame_rate), 1, most_frames));
    ClipKeys keys{info.duration, std::vector<JointKeys>(joints.size())};
    std::vector<Transform> locals = rest_pose(model);
    for (std::uint32_t frame = 0; frame <= frames; ++frame) {
        const auto time = static_cast<float>(keys.duration * frame / frames);
        if (clip != no_index) cli::check(sample(model, clip, time, locals));
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const Transform& local = locals[joints[i]];
            keys.joints[i].position.add(time, to_glm(local.position));
            keys.joints[i].rotation.add(time, to_glm(local.rotation));
            keys.joints[i].scale.add(time, to_glm(local.scale));
        }
    }
    return keys;
}

}  // namespace

struct TextbookCrowd::State {
    std::vector<std::uint32_t> joints, parents;
    std::vector<ClipKeys> clips;  // the stored pose last
    std::vector<std::uint32_t> entry_joints;
    std::vector<glm::mat4> inverse_binds;
    std::vector<Blend> clones;
    std::vector<glm::mat4> matrices;  // for each joint, and last the identity
    std::vector<glm::mat4> palettes;

    const ClipKeys& keys(std::uint32_t clip) const { return clip == no_index ? clips.back() : clips[clip]; }
    glm::mat4& matrix(std::uint32_t joint) { return joint == no_index ? matrices.back() : matrices[joint]; }

    void pose(const Blend& clone, glm::mat4* palette) {
        const auto first_time = static_cast<float>(clone.starts[0]);
        const auto second_time = static_cast<float>(clone.starts[1]);
        const float weight = clone.second_weight;
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const JointKeys& a = keys(clone.clips[0]).joints[i];
            const JointKeys& b = keys(clone.clips[1]).joints[i];
            glm::mat4 local = glm::mat4_cast(between(a.rotation.at(first_time), b.rotation.at(second_time), weight));
            const glm::vec3 scale = between(a.scale.at(first_time), b.scale.at(second_time), weight);
            for (int axis = 0; axis < 3; ++axis) local[axis] *= scale[axis];
            local[3] = glm::vec4(between(a.position.at(first_time), b.position.at(second_time), weight), 1);
            matrix(joints[i]) = matrix(parents[i]) * local;
        }
        for (std::size_t entry = 0; entry < entry_joints.size(); ++entry)
            palette[entry] = matrix(entry_joints[entry]) * inverse_binds[entry];
    }
};

TextbookCrowd::TextbookCrowd(const Model& model, std::span<const Blend> blends) : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.joints = needed_joints(model);
    for (const std::uint32_t joint : state.joints) state.parents.push_back(model.joints()[joint].parent);
    for (std::uint32_t clip = 0; clip < model.clips().size(); ++clip)
        state.clips.push_back(keys_of(model, clip, state.joints));
    state.clips.push_back(keys_of(model, no_index, state.joints));

    std::vector<Mat3x4> rest(model.joints().size());
    std::vector<Mat3x4> palette(model.palette_size());
    cli::check(to_model_space(model, rest_pose(model), rest));
    cli::check(to_palette(model, rest, palette));
    for (std::uint32_t entry = 0; entry < palette.size(); ++entry) {
        const std::uint32_t joint = model.palette_joint(entry);
        state.entry_joints.push_back(joint);
        state.inverse_binds.push_back(
            to_glm(joint == no_index ? palette[entry] : inverse(rest[joint]) * palette[entry]));
    }
    state.clones.assign(blends.begin(), blends.end());
    state.matrices.assign(model.joints().size() + 1, glm::mat4(1));
    state.palettes.resize(blends.size() * palette.size());
}

TextbookCrowd::~TextbookCrowd() = default;

void TextbookCrowd::run_frame() {
    glm::mat4* palette = state_->palettes.data();
    for (Blend& clone : state_->clones) {
        for (int i = 0; i < 2; ++i) {
            const double duration = state_->keys(clone.clips[i]).duration;
            if (duration > 0) clone.starts[i] = std::fmod(clone.starts[i] + frame_seconds, duration);
        }
        state_->pose(clone, palette);
        palette += state_->entry_joints.size();
    }
}

Mat3x4 TextbookCrowd::palette_entry(std::size_t clone, std::uint32_t entry) const {
    const glm::mat4& matrix = state_->palettes[clone * state_->entry_joints.size() + entry];
    Mat3x4 out;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) out.m[row][column] = matrix[column][row];
    }
    return out;
}

}  // namespace bunshin::bench
