#include "world/poser.h"

#include <algorithm>

#include "base/float_mode.h"
#include "base/parallel.h"
#include "base/prefetch.h"
#include "pose/query.h"
#include "world/shown_view.h"
#include "world/spring_clock.h"

namespace bunshin::detail {
namespace {

/// Clones that a thread takes at a time.
constexpr std::size_t pose_block = 4 * pose_run;

/// What one call poses, and where to.
struct Frame {
    bool listed = false;    ///< GroupWork::listed, or all rows.
    Mat3x4* out = nullptr;  ///< The caller's memory, or null for the world's.
    float fraction = 1;
    GoalSet goals = GoalSet::shown;
    bool bounds = false, keeps_previous = false;
    std::span<const std::uint32_t> query;  ///< Joints to find, in place of a pose.
    bool carries_springs = false;          ///< In place of either.
    bool repeats_springs = false;          ///< Whether a list has a clone with springs twice.
    std::size_t matrices = 0;
    std::size_t clip_bytes = 0;

    bool poses() const { return query.empty() && !carries_springs; }
    bool staged() const { return poses() && reinterpret_cast<std::uintptr_t>(out) % cache_line != 0; }
    bool streaming() const { return poses() && !staged() && matrices * sizeof(Mat3x4) >= streaming_bytes; }

    /// A row's flags after this pose.
    std::uint16_t flags(std::uint16_t before) const {
        const int kept = before & (Shown::has_palette | Shown::has_previous | Shown::has_matrix | Shown::carries);
        return static_cast<std::uint16_t>(
            kept | Shown::posed | (out != nullptr ? Shown::outside : Shown::inside | Shown::has_palette) |
            (bounds ? Shown::has_bounds : 0) | (before & Shown::carries ? Shown::has_sockets : 0));
    }
};

std::size_t stride_of(const Group& group) { return group.controller->model()->data().binding.rig->palette_stride(); }

std::size_t work_rows_of(const ControllerData& rules) {
    return std::max<std::size_t>(rules.springs ? rules.springs->work_rows : 0,
                                 rules.ragdolls.empty() ? 0 : 4 * max_ragdoll_bones);
}

double time_at(const WorldData& world, float fraction) {
    return world.state.counters.time - (1.0 - fraction) * world.last_step;
}

/// For the clones that a worker has just described.
void start_springs(WorldData& world, const Frame& frame, CloneView clone, std::size_t count, PoseWorker& worker) {
    Shown& shown = world.shown[clone.group - world.state.groups.data()];
    const SpringPlan& plan = *clone.rules->springs;
    const double time = frame.carries_springs ? world.shown_time : time_at(world, frame.fraction);
    const bool keeps = frame.query.empty();
    for (std::size_t i = 0; i < count; ++i) {
        clone.row = worker.rows[i];
        SpringClock spare;
        SpringClock& clock = keeps ? shown.spring_clocks[clone.row] : spare = shown.spring_clocks[clone.row];
        Goals& goals = worker.parts[i].goals;
        if (!frame.carries_springs) {
            const Details& details = clone.details();
            clock.moved =
                details.moved_tick == present_tick(clone) && (details.previous_position != clone.transform().position ||
                                                              details.previous_rotation != clone.transform().rotation);
        } else if (clock.start = SpringClock::running; !clock.moved && goals.transform != nullptr) {
            // The game moves this clone before a step, so the move that it has made by now was not shown yet.
            goals.transform = new (&worker.parts[i].transform) Transform(own_transform(clone, 0));
        }
        SpringRun& run = worker.springs[i];
        run_spring_clock(clock, time, clone.header().time_scale, world.wind, run);
        float* memory = shown.spring_memory.data() + std::size_t{clone.row} * plan.memory;
        run.plan = &plan;
        run.memory = memory;
        run.next_memory = keeps ? memory : nullptr;
        goals.springs = &run;
        prefetch(memory, plan.memory);
    }
}

template <class Values>
void grow(Values& values, std::size_t size) {
    if (values.size() < size) values.resize(size);
}

/// Gives their margin.
float fill_morph_weights(const CloneView& clone, const Recipe& recipe, Shown& shown) {
    const std::size_t count = clone.model().morphs.size();
    const std::span<float> weights(shown.morph_weights.data() + clone.row * count, count);
    detail::morph_weights(clone.model(), recipe, weights);
    for (const Setting& setting : clone.state->settings.list(clone.details().settings)) {
        if (setting.kind == Setting::morph_weight) weights[setting.index] = setting.value;
    }
    return bounds_margin(clone.model(), weights);
}

/// Asks for what describing and solving a batch of rows will read. The processor does not follow so many arrays by
/// itself, with a kernel's work between each few lines of them.
BUNSHIN_INLINE void prefetch_rows(const WorldData& world, std::uint32_t index, std::size_t first, bool placed) {
    const Group& group = world.state.groups[index];
    if (first + 2 * pose_batch > group.size()) return;
    const ControllerData& rules = group.controller->data();
    const auto ask_for = [first](const auto& column, std::size_t width)
                             BUNSHIN_INLINE_LAMBDA { prefetch(column.data() + first * width, pose_batch * width); };
    ask_for(group.tracks, 1);
    ask_for(group.layers, rules.layer_states());
    ask_for(group.roots, rules.root_states());
    ask_for(group.goals, rules.simulated.values);
    ask_for(world.shown[index].goals, rules.shown.values);
    ask_for(world.shown[index].spring_clocks, rules.springs ? 1 : 0);
    const bool in_world =
        rules.springs || rules.simulated.in_world || rules.shown.in_world || group.headers[first].constraints != 0;
    ask_for(group.transforms, in_world ? 1 : 0);
    ask_for(group.details, (in_world && placed) || rules.springs ? 1 : 0);
    // The lists hang from the headers, so those are asked for a batch sooner.
    prefetch(&group.headers[first + pose_batch], pose_batch);
    for (const Header& header : std::span(group.headers).subspan(first, pose_batch)) {
        if (header.tracks != 0) prefetch(&world.state.tracks.nodes[header.tracks - 1], 1);
    }
}

/// Poses at most `pose_run` clones of one group, each found by `target_of(i)`.
template <class TargetOf>
void pose_run_of(WorldData& world, const Frame& frame, const Block& run, PoseWorker& worker,
                 const TargetOf& target_of) {
    CloneView clone = CloneView::in(world.state, world.state.groups[run.group], 0);
    const ModelData& model = clone.model();
    Shown& shown = world.shown[run.group];
    const std::size_t count = run.end - run.begin, stride = model.binding.rig->palette_stride();
    for (std::size_t i = 0; i < count; ++i) {
        const PoseTarget target = target_of(run.begin + i);
        worker.rows[i] = target.row;
        worker.targets[i] = target.palette;
    }
    const GoalSet goals = run.level + 1 == detail_levels ? std::min(frame.goals, GoalSet::simulated) : frame.goals;
    describe_rows(clone, std::span(worker.rows).first(count), frame.fraction, {goals, shown.goals.data()},
                  worker.parts.data(), worker.recipes.data());
    if (goals == GoalSet::shown && clone.rules->springs) start_springs(world, frame, clone, count, worker);
    if (!clone.rules->bare || clone.rules->springs) {
        prefetch_rows(world, run.group, worker.rows[count - 1] + 1,
                      frame.fraction != 1 || !world.state.attachments.nodes.empty());
    }
    PaletteJob job{.binding = &model.binding,
                   .recipes = std::span(worker.recipes).first(count),
                   .streaming = frame.streaming(),
                   .simd = world.options.simd,
                   .prefetching = frame.clip_bytes >= prefetching_bytes,
                   .level = run.level,
                   .work_rows = work_rows_of(*clone.rules),
                   .sockets = world.pose_buffers.groups[run.group].sockets[run.level]};
    if (frame.poses()) job.palettes = std::span(worker.targets).first(count);
    if (frame.bounds && !model.entry_bounds.empty()) job.boxes = model.entry_boxes[run.level];
    if (frame.bounds || !job.sockets.empty() || !model.morphs.empty())
        job.outputs = std::span(worker.outputs).first(count);
    for (std::size_t i = 0; i < job.outputs.size(); ++i) {
        const PoseTarget target = target_of(run.begin + i);
        PoseOutput& output =
            worker.outputs[i] = {frame.poses() ? nullptr : target.palette, nullptr, model.bounds_slack};
        // Two threads must not write the same place in the world's memory.
        if (!frame.poses() || target.repeated) continue;
        clone.row = target.row;
        if (shown.has(target.row, Shown::carries)) output.sockets = &shown.sockets[target.row * job.sockets.size()];
        if (frame.bounds) output.bounds = &shown.bounds[target.row];
        if (frame.bounds && job.boxes.empty()) *output.bounds = model.rest_bounds;
        if (!model.morphs.empty()) output.margin = fill_morph_weights(clone, worker.recipes[i], shown);
    }
    for (std::size_t i = 0; frame.staged() && i < count; ++i) worker.targets[i] = &worker.staging[i * stride];
    pose_palettes(job, worker.scratch);
    for (std::size_t i = 0; frame.staged() && i < count; ++i)
        std::copy_n(worker.targets[i], stride, target_of(run.begin + i).palette);
}

void pose_block_of(WorldData& world, const Frame& frame, const Block& block, PoseWorker& worker) {
    const GroupWork& work = world.pose_buffers.groups[block.group];
    const std::size_t stride = stride_of(world.state.groups[block.group]);
    // Large recipes go a batch at a time, so that they are still in the nearest cache when the kernel reads them.
    const ControllerData& rules = world.state.groups[block.group].controller->data();
    const std::uint32_t size = rules.bare && !rules.springs ? pose_run : pose_batch;
    for (std::uint32_t begin = block.begin; begin < block.end; begin += size) {
        const Block run{block.group, begin, std::min(begin + size, block.end), block.level};
        if (frame.listed) {
            pose_run_of(world, frame, run, worker,
                        [targets = work.listed[block.level].data()](std::size_t i) { return targets[i]; });
        } else {
            pose_run_of(world, frame, run, worker, [stride, first = work.first_palette](std::size_t i) {
                return PoseTarget{static_cast<std::uint32_t>(i), false, first + i * stride};
            });
        }
    }
    if (frame.streaming()) finish_streaming();
}

/// Counts a group into the frame. Makes room for all of its rows, and in every worker.
void begin_group(WorldData& world, Frame& frame, std::uint32_t index) {
    const Group& group = world.state.groups[index];
    const ModelData& model = group.controller->model()->data();
    Shown& shown = world.shown[index];
    GroupWork& work = world.pose_buffers.groups[index];
    world.pose_buffers.begun.push_back(index);
    work.begun = true;
    work.wanted = 0;
    frame.clip_bytes += model.clip_bytes;
    for (std::size_t level = 0; level < detail_levels; ++level) {
        work.listed[level].clear();
        if (frame.listed) work.listed[level].reserve(group.size());
        work.sockets[level].clear();
        for (const std::uint32_t joint : frame.poses() ? shown.socket_joints : frame.query) {
            const JointPlacement& placement = model.placements[joint];
            work.sockets[level].push_back(
                socket_at_level(*model.binding.rig, {placement.bone, placement.offset}, level));
        }
    }
    grow(world.pose_buffers.workers, worker_count(world.options.executor));
    for (PoseWorker& worker : world.pose_buffers.workers) {
        worker.scratch.reserve(model.binding, work_rows_of(group.controller->data()));
        worker.scratch.reserve_most(model.binding, std::extent_v<decltype(RecipeParts::samples)>, max_layers);
        if (frame.staged()) grow(worker.staging, pose_run * stride_of(group));
    }
    if (!frame.poses()) return;
    frame.out == nullptr ? grow(shown.palettes, group.size() * stride_of(group)) : grow(shown.addresses, group.size());
    grow(shown.morph_weights, group.size() * model.morphs.size());
    grow(shown.sockets, group.size() * shown.socket_joints.size());
    if (frame.bounds) grow(shown.bounds, group.size());
    if (!frame.keeps_previous) return;
    frame.out == nullptr ? grow(shown.previous_palettes, shown.palettes.size())
                         : grow(shown.previous_addresses, shown.addresses.size());
    grow(shown.previous_morph_weights, shown.morph_weights.size());
}

void begin_frame(WorldData& world) {
    PoseBuffers& buffers = world.pose_buffers;
    for (const std::uint32_t index : buffers.begun) buffers.groups[index].begun = false;
    buffers.begun.clear();
    grow(buffers.groups, world.state.groups.size());
    world.blocks.clear();
}

/// Begins every group that a pose has clones of, and takes the rest of the memory that it needs. No row changes.
void plan_pose(WorldData& world, Frame& frame, const PoseOptions& options) {
    begin_frame(world);
    PoseBuffers& buffers = world.pose_buffers;
    for (std::uint32_t index = 0; (!options.clones || frame.keeps_previous) && index < world.state.groups.size();
         ++index) {
        const std::size_t rows = world.state.groups[index].size();
        if (rows != 0 && !options.clones) begin_group(world, frame, index);
        if (!frame.keeps_previous) continue;
        make_room_for(world.shown[index].matrices, rows);
        make_room_for(world.shown[index].previous_matrices, rows);
    }
    for (const CloneId id : options.clones.value_or(std::span<const CloneId>())) {
        const std::uint32_t index = world.state.slots[id.slot].group;
        if (!buffers.groups[index].begun) begin_group(world, frame, index);
        ++buffers.groups[index].wanted;
    }
    std::size_t blocks = 0;
    for (const std::uint32_t index : buffers.begun) {
        GroupWork& work = buffers.groups[index];
        for (std::size_t level = 0; work.wanted != 0 && level < detail_levels; ++level)
            make_room_for(work.listed[level], work.wanted);  // with repeats
        blocks += std::max(work.wanted, world.state.groups[index].size()) / pose_block + detail_levels;
    }
    make_room_for(world.blocks, blocks);
}

void run_frame(WorldData& world, const Frame& frame) {
    for (const std::uint32_t index : world.pose_buffers.begun) {
        for (std::uint32_t level = 0; frame.listed && level < detail_levels; ++level) {
            world.add_blocks(index, world.pose_buffers.groups[index].listed[level].size(), pose_block, level);
        }
    }
    // One block's worth of clones is not worth waking threads for, however many models they have.
    std::size_t clones = 0;
    for (const Block& block : world.blocks) clones += block.end - block.begin;
    parallel_blocks(clones > pose_block ? world.options.executor : Executor{}, world.blocks.size(), 1,
                    [&](std::uint32_t worker, std::size_t index, std::size_t) {
                        pose_block_of(world, frame, world.blocks[index], world.pose_buffers.workers[worker]);
                    });
}

void pose_all(WorldData& world, Frame& frame, std::uint32_t level) {
    for (std::uint32_t index = 0; index < world.state.groups.size(); ++index) {
        const Group& group = world.state.groups[index];
        if (!group.controller) continue;
        Shown& shown = world.shown[index];
        const std::size_t stride = stride_of(group);
        Mat3x4* first = frame.out != nullptr ? frame.out + frame.matrices : shown.palettes.data();
        world.pose_buffers.groups[index].first_palette = first;
        frame.matrices += group.size() * stride;
        const Frame known = frame;  // a copy, which the flags cannot alias
        for (std::uint16_t& flags : shown.flags) flags = known.flags(flags);
        for (std::size_t row = 0; frame.out != nullptr && row < group.size(); ++row)
            shown.addresses[row] = first + row * stride;
        world.add_blocks(index, group.size(), pose_block, level);
    }
}

std::size_t level_of(const CloneView& clone, const PoseOptions& options) {
    auto level = static_cast<std::size_t>(options.detail);
    if (options.full_detail_distance == HUGE_VALF) return level;
    const Vec3 way = inlined::subtract(rough_position(clone), options.viewer);
    const float square = inlined::dot(way, way), near = options.full_detail_distance * options.full_detail_distance;
    return std::max<std::size_t>(level, (square > near ? 1 : 0) + (square > 4 * near ? 1 : 0));
}

void list_clone(WorldData& world, Frame& frame, const PoseOptions& options, CloneId id) {
    const Slot& slot = world.state.slots[id.slot];
    GroupWork& work = world.pose_buffers.groups[slot.group];
    Shown& shown = world.shown[slot.group];
    const std::size_t stride = stride_of(world.state.groups[slot.group]);
    Mat3x4* palette = frame.out != nullptr ? frame.out + frame.matrices : &shown.palettes[slot.row * stride];
    frame.matrices += stride;
    const bool repeated = shown.has(slot.row, Shown::listed);
    if (repeated && frame.out == nullptr) return;
    if (repeated && !shown.spring_clocks.empty()) {
        frame.repeats_springs = true;
        return;
    }
    work.listed[level_of(CloneView::at(world.state, id.slot), options)].push_back({slot.row, repeated, palette});
    shown.flags[slot.row] = frame.flags(shown.flags[slot.row]) | Shown::listed;
    if (frame.out != nullptr) shown.addresses[slot.row] = palette;
}

/// Springs run once in a pose, so a clone that a list has again gets a copy.
void copy_repeated_palettes(const WorldData& world, std::span<const CloneId> clones, Mat3x4* out) {
    for (const CloneId id : clones) {
        const Slot& slot = world.state.slots[id.slot];
        const Shown& shown = world.shown[slot.group];
        const std::size_t stride = stride_of(world.state.groups[slot.group]);
        if (!shown.spring_clocks.empty() && shown.addresses[slot.row] != out)
            std::copy_n(shown.addresses[slot.row], stride, out);
        out += stride;
    }
}

void end_lists(WorldData& world) {
    for (const std::uint32_t index : world.pose_buffers.begun) {
        for (const OwnedVector<PoseTarget>& targets : world.pose_buffers.groups[index].listed) {
            for (const PoseTarget& target : targets) world.shown[index].flags[target.row] &= ~Shown::listed;
        }
    }
}

/// Before a pose: what it is about to replace becomes the previous one.
void keep_previous_poses(WorldData& world, const PoseOptions& options) {
    const Shown::Flag memory = options.into ? Shown::outside : Shown::inside;
    for (Shown& shown : world.shown) {
        for (std::uint16_t& flags : shown.flags) {
            flags =
                (flags & ~Shown::has_previous) | (!options.clones && (flags & memory) != 0 ? Shown::has_previous : 0);
        }
        if (options.clones) continue;
        options.into ? shown.addresses.swap(shown.previous_addresses) : shown.palettes.swap(shown.previous_palettes);
        shown.morph_weights.swap(shown.previous_morph_weights);
    }
    for (const CloneId id : options.clones.value_or(std::span<const CloneId>())) {
        Shown& shown = world.shown_of(id);
        const CloneView clone = CloneView::at(world.state, id.slot);
        if (!shown.has(clone.row, memory)) continue;
        const auto keep = [&](const auto& now, auto& previous, std::size_t width) {
            std::copy_n(now.data() + clone.row * width, width, previous.data() + clone.row * width);
        };
        options.into ? keep(shown.addresses, shown.previous_addresses, 1)
                     : keep(shown.palettes, shown.previous_palettes, stride_of(*clone.group));
        keep(shown.morph_weights, shown.previous_morph_weights, clone.model().morphs.size());
        shown.flags[clone.row] |= Shown::has_previous;
    }
}

/// After a pose, for every clone: one that was not posed may still have moved.
void keep_previous_matrices(WorldData& world, bool kept_before) {
    for (std::size_t index = 0; index < world.state.groups.size(); ++index) {
        const Group& group = world.state.groups[index];
        if (!group.controller) continue;
        Shown& shown = world.shown[index];
        shown.matrices.swap(shown.previous_matrices);
        grow(shown.matrices, group.size());
        grow(shown.previous_matrices, group.size());
        for (CloneView clone = CloneView::in(world.state, group, 0); clone.row < group.size(); ++clone.row) {
            new (&shown.matrices[clone.row]) Mat3x4(shown_matrix(world, clone));  // in place: a copy would stall
            if (!kept_before || !shown.has(clone.row, Shown::has_matrix))
                shown.previous_matrices[clone.row] = shown.matrices[clone.row];
            shown.flags[clone.row] |= Shown::has_matrix;
        }
    }
}

}  // namespace

void pose_clones(WorldData& world, const PoseOptions& options) {
    const DefaultFloats default_floats;
    Frame frame{.listed = options.clones || options.full_detail_distance != HUGE_VALF,
                .out = options.into ? options.into->data() : nullptr,
                .fraction = options.fraction,
                .bounds = options.bounds,
                .keeps_previous = options.keep_previous};
    if (world.springs_restored) carry_springs_over_restore(world);
    plan_pose(world, frame, options);
    if (options.keep_previous) keep_previous_poses(world, options);
    if (!frame.listed) {
        pose_all(world, frame, static_cast<std::uint32_t>(options.detail));
    } else if (options.clones) {
        for (const CloneId id : *options.clones) list_clone(world, frame, options, id);
    } else {
        for (const Group& group : world.state.groups) {
            for (const CloneId id : group.ids) list_clone(world, frame, options, id);
        }
    }
    end_lists(world);
    run_frame(world, frame);
    if (frame.repeats_springs) copy_repeated_palettes(world, *options.clones, frame.out);
    world.shown_fraction = options.fraction;
    world.shown_time = time_at(world, options.fraction);
    world.springs_restored = false;
    const bool kept_before = std::exchange(world.keeps_previous, options.keep_previous);
    if (options.keep_previous) keep_previous_matrices(world, kept_before);
}

void carry_springs_over_restore(WorldData& world) {
    const double since = world.state.counters.time - world.shown_time;
    if (since < -time_slack) return;
    Frame frame{.listed = true,
                .fraction = since > time_slack ? static_cast<float>(std::max(1 - since / world.last_step, 0.0)) : 1,
                .carries_springs = true};
    begin_frame(world);
    for (std::uint32_t index = 0; since <= world.last_step + time_slack && index < world.state.groups.size(); ++index) {
        const OwnedVector<SpringClock>& clocks = world.shown[index].spring_clocks;
        if (!clocks.empty()) begin_group(world, frame, index);
        for (std::uint32_t row = 0; row < clocks.size(); ++row) {
            if (clocks[row].start == SpringClock::restored && clocks[row].time == world.shown_time)
                world.pose_buffers.groups[index].listed[0].push_back({row});
        }
    }
    run_frame(world, frame);
    world.springs_restored = false;
}

void find_joints(WorldData& world, std::span<const CloneId> clones, std::span<const std::uint32_t> joints, Mat3x4* out,
                 float fraction, GoalSet goals) {
    if (joints.empty()) return;
    Frame frame{.listed = true, .fraction = fraction, .goals = goals, .query = joints};
    begin_frame(world);
    for (const CloneId id : clones) {
        const Slot& slot = world.state.slots[id.slot];
        GroupWork& work = world.pose_buffers.groups[slot.group];
        if (!work.begun) begin_group(world, frame, slot.group);
        work.listed[0].push_back({slot.row, false, std::exchange(out, out + joints.size())});
    }
    run_frame(world, frame);
}

}  // namespace bunshin::detail
