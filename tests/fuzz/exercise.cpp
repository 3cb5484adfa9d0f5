#include "fuzz/exercise.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "base/text.h"
#include "bunshin/bullets.h"
#include "bunshin/draw_list.h"
#include "bunshin/gpu_mesh.h"
#include "bunshin/match.h"
#include "bunshin/model_file.h"
#include "bunshin/skin.h"

namespace bunshin::test {
namespace {

constexpr std::size_t most_of_each = 3;  // clips, meshes or commands that are tried

void require_success(const Status& status) {
    if (!status) throw std::logic_error("a call that should succeed says: " + status.error().message);
}

void require_plain_line(const std::string& message) {
    const auto is_control = [](char letter) { return static_cast<unsigned char>(letter) < ' '; };
    require(!message.empty() && std::ranges::none_of(message, is_control) && detail::is_utf8(message),
            "a message is one line of UTF-8: " + message);
}

void skin_meshes(const Model& model, std::span<const Mat3x4> palette) {
    for (std::uint32_t mesh = 0; mesh < std::min(model.meshes().size(), most_of_each); ++mesh) {
        std::vector<Vec3> positions(model.meshes()[mesh].positions.size()), normals(positions.size());
        require_success(skin(model, mesh, palette, {positions, normals}));
        if (mesh == 0 && positions.size() < 64) accepted(make_gpu_mesh(model, mesh, {.max_palette = 12}));
    }
}

}  // namespace

void require(bool holds, std::string_view promise) {
    if (!holds) throw std::logic_error("broken: " + std::string(promise));
}

bool accepted(const Status& status) {
    if (!status) require_plain_line(status.error().message);
    for (const std::string& warning : status.warnings()) require_plain_line(warning);
    return static_cast<bool>(status);
}

void exercise(World& world) {
    for (const double seconds : {1.0 / 60, 0.7}) require_success(world.step(seconds));
    world.pose();
    for (const Crowd& crowd : world.crowds()) {
        const std::size_t joints = crowd.model()->joints().size();
        for (const CloneId clone : crowd.clones()) {
            require_success(world.bounds(clone));
            if (joints > 0) require_success(world.joint(clone, joints - 1, {.fraction = 0.5f}));
        }
    }
    DrawList list;
    list.begin({});
    require_success(list.add(world));
    list.finish();
}

void exercise(const ModelPtr& model) {
    const Result<std::vector<std::byte>> file = write_model(*model);
    require_success(file);
    const Result<ModelPtr> again = read_model(*file);
    require_success(again);
    require((*again)->fingerprint() == model->fingerprint(), "a model comes back from its file");

    World world;
    const Result<CloneId> first = world.spawn({.model = model});
    require_success(first);
    world.pose();  // one clone, then a batch: each has its own kernel
    const std::size_t clips = std::min(model->clips().size(), most_of_each);
    for (std::size_t index = 0; index < 6 && clips > 0; ++index) {
        const double start = 0.19 * static_cast<double>(index) * std::min(model->clips()[index % clips].duration, 1e9f);
        const Result<CloneId> clone = world.spawn({.model = model, .clip = index % clips, .start = start});
        require_success(clone);
        if (index >= clips) require_success(world.cross_fade(*clone, (index + 1) % clips, 2));
    }
    exercise(world);
    skin_meshes(*model, *world.palette(world.crowds()[0].clones().back()));
}

void exercise(const ControllerPtr& controller) {
    World world;
    const Result<CloneId> clone = world.spawn({.controller = controller});
    require_success(clone);
    for (std::uint32_t index = 0; index < 4; ++index) {
        world.set_parameter(*clone, index, static_cast<float>(index) - 0.5f);
        world.trigger(*clone, index);
        world.cross_fade(*clone, controller->model()->clips().size() + index, 0.1);
        exercise(world);
    }
    require_success(world.restore(world.save().to_bytes()));
}

void exercise(const CommandListPtr& commands) {
    CommandMatcher matcher(commands);
    for (std::uint32_t command = 0; command < std::min(commands->names().size(), most_of_each); ++command) {
        std::vector<TickInput> inputs;
        for (const PadBits held : perform(*commands, command)) inputs.push_back({held});
        inputs.resize(std::min<std::size_t>(inputs.size(), 200));
        for (const TickInput& input : inputs) matcher.update(input);
        explain_failure(*commands, command, std::span(inputs).first(inputs.size() / 2));
    }
}

void exercise(const FighterKindPtr& fighter) {
    Result<Match> match = Match::start({fighter, fighter}, {.start_distance = 1, .training = true});
    if (!accepted(match)) return;
    for (std::uint32_t move = 0; move < std::min(fighter->moves().size(), most_of_each); ++move) {
        std::vector<PadBits> inputs = perform(*fighter->commands(), move);
        inputs.resize(30);
        for (const PadBits held : inputs) match->step({held, move == 1 ? pad::right : PadBits{0}});
    }
    match->pose();
}

void exercise(const BulletSetPtr& set) {
    Bullets bullets(set, {.limit = 500});
    for (std::size_t kind = 0; kind < set->kinds().size(); ++kind) bullets.set_target(kind, Vec3{1, 0, 3});
    for (std::size_t pattern = 0; pattern < set->patterns().size(); ++pattern) bullets.fire({.pattern = pattern});
    for (const double seconds : {0.02, 0.3, 0.02, 3.0, 20.0}) require_success(bullets.step(seconds));
    DrawList list;
    list.begin({});
    require_success(bullets.draw(list));
}

}  // namespace bunshin::test
