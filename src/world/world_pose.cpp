// World: palettes and morph weights.

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "pose/query.h"
#include "world/placement.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

/// Clones that a thread takes at a time.
constexpr std::size_t pose_block = 4 * pose_run;

/// What one call poses, and where to.
struct Frame {
    bool listed = false;    ///< PoseBuffers::listed, or all rows.
    Mat3x4* out = nullptr;  ///< The caller's memory, or null for the world's.
    std::size_t matrices = 0;
    std::size_t clip_bytes = 0;

    bool staged() const { return reinterpret_cast<std::uintptr_t>(out) % cache_line != 0; }
    bool streaming() const { return !staged() && matrices * sizeof(Mat3x4) >= streaming_bytes; }
    std::uint8_t flags() const { return Poses::has_morphs | (out == nullptr ? Poses::has_palette : 0); }
};

std::size_t stride_of(const Group& group) { return group.controller->model()->data().binding.rig->palette_stride(); }

void fill_morph_weights(const Clone& clone, const Recipe& recipe, Poses& poses) {
    const std::size_t count = clone.model().morphs.size();
    const std::span<float> weights(poses.morph_weights.data() + clone.row * count, count);
    detail::morph_weights(clone.model(), recipe, weights);
    for (const Setting& setting : clone.state->settings.list(clone.details().settings)) {
        if (setting.kind == Setting::morph_weight) weights[setting.index] = setting.value;
    }
}

/// Poses at most `pose_run` clones of one group, each found by `target_of(i)`.
template <class TargetOf>
void pose_some(WorldData& world, const Frame& frame, const Block& run, PoseWorker& worker, const TargetOf& target_of) {
    Group& group = world.state.groups[run.group];
    const Clone first = Clone::in(world.state, group, 0);
    const auto clone_at = [&](std::uint32_t row) { return Clone{first.state, first.group, first.rules, row}; };
    const ControllerData& rules = *first.rules;
    const ModelData& model = first.model();
    const std::size_t count = run.end - run.begin, stride = model.binding.rig->palette_stride();
    const TrackPair* const pairs = group.tracks.data();
    const Header* const headers = group.headers.data();
    const bool bare = rules.bare;

    for (std::size_t i = 0; i < count; ++i) {
        const auto [row, repeated, palette] = target_of(run.begin + i);
        worker.targets[i] = palette;
        Recipe& recipe = worker.recipes[i];
        if (bare && is_plain_pair(pairs[row], headers[row])) [[likely]] {
            recipe.base = describe_pair(pairs[row], rules, &worker.pair_samples[2 * i]);
            recipe.layers = {};
            recipe.edits = {};
        } else {
            new (&recipe) Recipe(describe(clone_at(row), 1, worker.buffers[i]));  // in place: a copy would stall
        }
    }
    for (std::size_t i = 0; frame.staged() && i < count; ++i) worker.targets[i] = &worker.staging[i * stride];
    pose_palettes({&model.binding, std::span(worker.recipes).first(count), std::span(worker.targets).first(count),
                   frame.streaming(), world.options.simd, frame.clip_bytes >= prefetching_bytes},
                  worker.scratch);
    for (std::size_t i = 0; frame.staged() && i < count; ++i) {
        std::copy_n(worker.targets[i], stride, target_of(run.begin + i).palette);
    }
    for (std::size_t i = 0; !model.morphs.empty() && i < count; ++i) {
        const PoseTarget target = target_of(run.begin + i);
        if (!target.repeated) fill_morph_weights(clone_at(target.row), worker.recipes[i], world.poses[run.group]);
    }
}

void pose_block_of(WorldData& world, const Frame& frame, const Block& block, PoseWorker& worker) {
    const PoseBuffers& buffers = world.pose_buffers;
    const std::size_t stride = stride_of(world.state.groups[block.group]);
    // Large recipes go a batch at a time, so that they are still in the nearest cache when the kernel reads them.
    const std::uint32_t size = world.state.groups[block.group].controller->data().bare ? pose_run : pose_batch;
    for (std::uint32_t begin = block.begin; begin < block.end; begin += size) {
        const Block run{block.group, begin, std::min(begin + size, block.end)};
        if (frame.listed) {
            const PoseTarget* targets = buffers.listed[block.group].data();
            pose_some(world, frame, run, worker, [targets](std::size_t i) { return targets[i]; });
        } else {
            pose_some(world, frame, run, worker, [stride, first = buffers.first_palettes[block.group]](std::size_t i) {
                return PoseTarget{static_cast<std::uint32_t>(i), false, first + i * stride};
            });
        }
    }
    if (frame.streaming()) finish_streaming();
}

/// Counts a group into the frame. Makes room for all of its rows, and in every worker, so that no thread allocates.
void add_group(WorldData& world, Frame& frame, std::uint32_t index) {
    const Group& group = world.state.groups[index];
    const ModelData& model = group.controller->model()->data();
    const auto grow = [](auto& values, std::size_t size) {
        if (values.size() < size) values.resize(size);
    };
    for (const Clip& clip : model.clips) frame.clip_bytes += clip.bytes;
    Poses& poses = world.poses[index];
    if (frame.out == nullptr) grow(poses.palettes, group.size() * stride_of(group));
    grow(poses.morph_weights, group.size() * model.morphs.size());
    grow(poses.flags, group.size());
    grow(world.pose_buffers.workers, worker_count(world.options.executor));
    for (PoseWorker& worker : world.pose_buffers.workers) {
        worker.scratch.reserve(model.binding);
        if (frame.staged()) grow(worker.staging, pose_run * stride_of(group));
    }
}

void pose_blocks(WorldData& world, const Frame& frame) {
    // One block's worth of clones is not worth waking threads for, however many models they have.
    std::size_t clones = 0;
    for (const Block& block : world.blocks) clones += block.end - block.begin;
    parallel_blocks(clones > pose_block ? world.options.executor : Executor{}, world.blocks.size(), 1,
                    [&](std::uint32_t worker, std::size_t index, std::size_t) {
                        pose_block_of(world, frame, world.blocks[index], world.pose_buffers.workers[worker]);
                    });
}

void pose_all(WorldData& world, Mat3x4* out) {
    Frame frame{.out = out};
    world.blocks.clear();
    world.pose_buffers.first_palettes.resize(world.state.groups.size());
    for (std::uint32_t index = 0; index < world.state.groups.size(); ++index) {
        const Group& group = world.state.groups[index];
        if (!group.controller) continue;
        add_group(world, frame, index);
        Poses& poses = world.poses[index];
        world.pose_buffers.first_palettes[index] = out != nullptr ? out + frame.matrices : poses.palettes.data();
        frame.matrices += group.size() * stride_of(group);
        const std::uint8_t flags = frame.flags();
        for (std::uint8_t& each : poses.flags) each |= flags;
        world.add_blocks(index, group.size(), pose_block);
    }
    pose_blocks(world, frame);
}

/// The ids have been checked.
void pose_list(WorldData& world, std::span<const CloneId> clones, Mat3x4* out) {
    Frame frame{.listed = true, .out = out};
    std::vector<std::vector<PoseTarget>>& listed = world.pose_buffers.listed;
    listed.resize(world.state.groups.size());
    for (const CloneId id : clones) {
        const Slot& slot = world.state.slots[id.slot];
        if (listed[slot.group].empty()) add_group(world, frame, slot.group);
        Poses& poses = world.poses[slot.group];
        const std::size_t stride = stride_of(world.state.groups[slot.group]);
        Mat3x4* palette = out != nullptr ? out + frame.matrices : &poses.palettes[slot.row * stride];
        frame.matrices += stride;
        // Two threads must not write the same place in the world's memory.
        const bool repeated = poses.has(slot.row, Poses::listed);
        if (!repeated || out != nullptr) listed[slot.group].push_back({slot.row, repeated, palette});
        poses.flags[slot.row] |= Poses::listed;
    }
    world.blocks.clear();
    for (std::uint32_t group = 0; group < listed.size(); ++group) {
        world.add_blocks(group, listed[group].size(), pose_block);
    }
    pose_blocks(world, frame);
    for (std::uint32_t group = 0; group < listed.size(); ++group) {
        for (const PoseTarget& target : listed[group]) {
            std::uint8_t& flags = world.poses[group].flags[target.row];
            flags = (flags & ~Poses::listed) | frame.flags();
        }
        listed[group].clear();
    }
}

Status too_small(std::size_t room, std::size_t needed) {
    return Error{ErrorCode::invalid_argument,
                 concat("the palettes need room for ", needed, " matrices, but were given ", room)};
}

/// Null, with the call failed, unless the clone has been posed.
const Poses* poses_of(const WorldData& world, Call& call, Poses::Flag needed) {
    if (call.failed()) return nullptr;
    const Poses& poses = world.poses[world.state.slots[call.clone.id().slot].group];
    if (poses.has(call.clone.row, needed)) return &poses;
    call.fail(concat("clone ", call.clone.id().slot, " has not been posed in the world's memory; call World::pose"));
    return nullptr;
}

}  // namespace

void Poses::move_last(const Model& model, std::uint32_t last, std::uint32_t row) {
    const auto move = [&](auto& values, std::size_t width) {
        if (row != last) std::copy_n(values.data() + last * width, width, values.data() + row * width);
    };
    if (has(last, has_palette)) move(palettes, model.palette_stride());
    if (has(last, has_morphs)) move(morph_weights, model.morphs().size());
    if (row < flags.size()) flags[row] = last < flags.size() ? flags[last] : 0;
    if (last < flags.size()) flags.resize(last);
    if (last == 0) *this = {};
}

void World::pose() { pose_all(*data_, nullptr); }

Status World::pose(std::span<const CloneId> clones) {
    for (const CloneId id : clones) {
        if (!alive(id)) return stale_id(*data_, id);
    }
    pose_list(*data_, clones, nullptr);
    return {};
}

Status World::pose_into(std::span<Mat3x4> palettes) {
    if (palettes.size() < palette_matrices()) return too_small(palettes.size(), palette_matrices());
    pose_all(*data_, palettes.data());
    return {};
}

Status World::pose_into(std::span<const CloneId> clones, std::span<Mat3x4> palettes) {
    std::size_t needed = 0;
    for (const CloneId id : clones) {
        if (!alive(id)) return stale_id(*data_, id);
        needed += stride_of(data_->state.groups[data_->state.slots[id.slot].group]);
    }
    if (palettes.size() < needed) return too_small(palettes.size(), needed);
    pose_list(*data_, clones, palettes.data());
    return {};
}

std::size_t World::palette_matrices() const {
    std::size_t matrices = 0;
    for (const Crowd& crowd : crowds()) matrices += crowd.clones().size() * crowd.model()->palette_stride();
    return matrices;
}

Result<std::span<const Mat3x4>> World::palette(CloneId clone) const {
    Call call(*data_, clone);
    const Poses* poses = poses_of(*data_, call, Poses::has_palette);
    if (call.failed()) return call.error();
    const Model& model = *call.clone.rules->model;
    return std::span(poses->palettes)
        .subspan(std::size_t{call.clone.row} * model.palette_stride(), model.palette_size());
}

Result<std::span<const float>> World::morph_weights(CloneId clone) const {
    Call call(*data_, clone);
    const Poses* poses = poses_of(*data_, call, Poses::has_morphs);
    if (call.failed()) return call.error();
    const std::size_t count = call.clone.model().morphs.size();
    return std::span(poses->morph_weights).subspan(call.clone.row * count, count);
}

Result<Bounds> World::bounds(CloneId clone) const {
    const Result<std::span<const Mat3x4>> matrices = palette(clone);
    if (!matrices) return matrices.error();
    const Clone posed = Clone::at(data_->state, clone.slot);
    return transform_bounds(world_matrix(posed), posed.rules->model->bounds(*matrices, *morph_weights(clone)));
}

bool Crowd::posed(std::size_t index) const { return world_->poses[group_].has(index, Poses::has_palette); }

std::span<const Mat3x4> Crowd::palettes() const {
    const Poses& poses = world_->poses[group_];
    return {poses.palettes.data(), std::min(poses.palettes.size(), poses.flags.size() * model()->palette_stride())};
}

std::span<const float> Crowd::morph_weights() const {
    const Poses& poses = world_->poses[group_];
    return {poses.morph_weights.data(), poses.flags.size() * model()->morphs().size()};
}

}  // namespace bunshin
