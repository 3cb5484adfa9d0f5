#include "viewer/viewer.h"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "bunshin/face.h"
#include "cli/report.h"
#include "viewer/stage_choices.h"

namespace bunshin::app {
namespace {

void smooth(float& average, float latest) { average = average == 0 ? latest : average + (latest - average) * 0.15f; }

template <class Work>
void measure(float& average, const Work& work) {
    smooth(average, milliseconds_of(work));
}

/// The index in `after` of what has the same name as `before[index]`, or `no_index`.
template <class Named>
std::uint32_t same_name(std::span<const Named> before, std::uint32_t index, std::span<const Named> after) {
    if (index >= before.size()) return no_index;
    if (index < after.size() && after[index].name == before[index].name) return index;
    const auto found = std::ranges::find(after, before[index].name, &Named::name);
    return found == after.end() ? no_index : static_cast<std::uint32_t>(found - after.begin());
}

/// The same cast for another version of the model, without what that has lost.
Cast carry_over(const Cast& cast, const Model& before, const Model& after) {
    Cast kept{
        .clones = cast.clones, .clip = same_name(before.clips(), cast.clip, after.clips()), .springs = cast.springs};
    for (const std::uint32_t clip : cast.mix) kept.mix.push_back(same_name(before.clips(), clip, after.clips()));
    for (const auto& [clip, weight] : cast.blend) kept.blend[same_name(before.clips(), clip, after.clips())] = weight;
    for (const std::uint32_t slot : cast.tinted)
        kept.tinted.insert(same_name(before.materials(), slot, after.materials()));
    for (const std::uint32_t mesh : cast.toggled) kept.toggled.insert(same_name(before.meshes(), mesh, after.meshes()));
    for (const auto& [morph, weight] : cast.morphs)
        kept.morphs[same_name(before.morphs(), morph, after.morphs())] = weight;
    const std::span<const Expression> faces = face_of(before).expressions, new_faces = face_of(after).expressions;
    for (const auto& [expression, weight] : cast.expressions)
        kept.expressions[same_name(faces, expression, new_faces)] = weight;
    kept.expressions.erase(no_index);
    if (face_of(after).gaze.kind != GazeKind::none) kept.look_at = cast.look_at;
    std::erase(kept.mix, no_index);
    kept.blend.erase(no_index);
    kept.tinted.erase(no_index);
    kept.toggled.erase(no_index);
    kept.morphs.erase(no_index);
    return kept;
}

}  // namespace

Viewer::Viewer(Screen& screen, const WorldOptions& options, Show show)
    : screen_(screen), world_options_(options), show_(std::move(show)) {}

void Viewer::set_load_options(const LoadOptions& options) {
    load_options_ = options;
    load_options_.clip_files.clear();
    load_options_.cuts.clear();
    load_options_.retarget = {};
    load_options_.mirrors.clear();
}

void Viewer::adopt(Document document) {
    document_ = std::move(document);
    watch_ = FileWatch(document_.files);
    exhibit_ = std::make_unique<Exhibit>(document_.model, world_options_, show_.up);
    path_text_ = document_.files.model.string();
    error_ = document_.refusal;
    const auto has_states = [](const LayerDef& layer) { return !layer.states.empty(); };
    if (!document_.controller || std::ranges::none_of(document_.controller->def().layers, has_states)) {
        rehearsal_.reset();
    } else if (rehearsal_) {
        rehearsal_->change_to(document_.controller);
    } else {
        rehearsal_ =
            std::make_unique<Rehearsal>(document_.controller, world_options_, exhibit_->upright(), exhibit_->size());
    }
    choose_clip(show_.cast.clip);
}

void Viewer::start(Document document, const Show& show) {
    show_ = show;
    rehearsal_.reset();
    rehearsing_ = show.cast.clip == no_index;
    const std::span<const Clip> clips = document.model->clips();
    // A retargeted clip is what the user came to see.
    const std::vector<MotionMap>& motions = document.rig_map.motions;
    const bool retargeted = !motions.empty() && !motions[0].clips.empty();
    const auto moving = std::ranges::find_if(clips.begin() + (retargeted ? std::ranges::min(motions[0].clips) : 0),
                                             clips.end(), &Clip::moves);
    if (show_.cast.clip == no_index && show_.cast.clones == 1 && moving != clips.end()) {
        show_.cast.clip = static_cast<std::uint32_t>(moving - clips.begin());
    }
    painting_weights_ = show_.stage.heat_map_joint != no_index;
    adopt(std::move(document));
    exhibit_->seek(show_.time);
    playing_ = show_.time == 0;
    frame_model();
}

void Viewer::open(const std::filesystem::path& file) {
    Result<Document> document = open_document({.model = file, .options = load_options_});
    if (!document) {
        error_ = document.error().message;
        return;
    }
    Show fresh{.stage = show_.stage, .overlays = show_.overlays};
    fresh.overlays.joint = fresh.stage.heat_map_joint = no_index;
    fresh.stage.ground.hills = 0;
    search_text_.clear();
    output_text_.clear();
    start(*std::move(document), fresh);
}

bool Viewer::load(const Files& files) {
    Result<Document> document = open_document(files);
    if (!document) {
        error_ = document.error().message;
        return false;
    }
    change_to(*std::move(document));
    return true;
}

void Viewer::change_to(Document document) {
    const Model &before = *document_.model, &after = *document.model;
    show_.cast = carry_over(show_.cast, before, after);
    show_.overlays.joint = same_name(before.joints(), show_.overlays.joint, after.joints());
    const double time = exhibit_->time();
    const float size = exhibit_->size();
    adopt(std::move(document));
    exhibit_->seek(time);
    if (std::abs(std::log2(exhibit_->size() / size)) > 1) frame_model();  // it was exported in another unit
}

void Viewer::reload() {
    if (exhibit_) load(Files(document_.files));
}

void Viewer::add_clips(const std::filesystem::path& file) {
    if (!exhibit_) return open(file);
    Files files = document_.files;
    if (std::ranges::find(files.options.clip_files, file) != files.options.clip_files.end()) return reload();
    // Retargeted clips, cuts and mirrors stay at the end of the list, so the new clips come before them.
    std::size_t first_new = document_.model->clips().size();
    if (document_.refusal.empty()) first_new -= files.options.cuts.size() + files.options.mirrors.size();
    for (const MotionMap& motion : document_.rig_map.motions) {
        for (const std::uint32_t clip : motion.clips) first_new = std::min<std::size_t>(first_new, clip);
    }
    files.options.clip_files.push_back(file);
    Result<Document> document = open_document(files);
    const auto advises_retargeting = [&](const std::string& message) {
        return message.find(file.filename().string()) != std::string::npos &&
               message.find("--retarget") != std::string::npos;
    };
    if (document ? std::ranges::any_of(document->warnings, advises_retargeting)
                 : advises_retargeting(document.error().message))
        return retarget(file);
    if (!document) {
        error_ = document.error().message;
        return;
    }
    change_to(*std::move(document));
    const std::span<const Clip> clips = document_.model->clips();
    if (first_new >= clips.size()) return;
    std::size_t moving = first_new;
    while (moving < clips.size() && !clips[moving].moves) ++moving;
    choose_clip(static_cast<std::uint32_t>(moving < clips.size() ? moving : first_new));
}

void Viewer::set_up_axis(Axis up) {
    show_.up = up;
    rehearsal_.reset();
    adopt(Document(document_));
    frame_model();
}

void Viewer::choose_clip(std::uint32_t clip) {
    show_.cast.clip = clip;
    clip_chosen_ = true;
    exhibit_->set_cast(show_.cast);
    exhibit_->seek(0);
    exhibit_->find_ground();
    markers_ = find_markers(document_, clip);
    update_comparison();
}

void Viewer::frame_model() {
    // The model has to fit between the panels.
    const auto width = static_cast<float>(screen_.width()), height = static_cast<float>(screen_.height());
    const bool narrowed = panels_shown_ && width > 3 * side_panel_width && height > 4 * timeline_height;
    const float free_height = narrowed ? height - 1.5f * timeline_height : height;
    const float aspect = (narrowed ? width - 2 * side_panel_width : width) / free_height;
    const Bounds bounds = following_ ? exhibit_->bounds_at(exhibit_->time()) : exhibit_->clip_bounds();
    orbit_ = exhibit_->frame(show_, bounds, aspect);
    followed_ = {};
    if (comparison_ && rehearsal() == nullptr) {
        orbit_.yaw = show_.yaw.value_or(0);
        orbit_.frame(comparison_->bounds(), aspect);
    }
    if (show_.cast.clones > small_crowd) return;
    orbit_.distance *= height / free_height;
    if (narrowed) orbit_.pan({0, -timeline_height / 2 / height});
}

float Viewer::frame_rate() const {
    const float rate = show_.cast.clip == no_index ? 0 : document_.model->clips()[show_.cast.clip].frame_rate;
    return rate > 0 ? rate : 30;
}

void Viewer::step_frames(int count) {
    playing_ = false;
    if (rehearsal() != nullptr) return rehearsal_->step(std::max(count, 0) / 60.0);
    exhibit_->seek((std::round(exhibit_->time() * frame_rate()) + count) / frame_rate());
}

bool Viewer::covers(Vec2 point) {
    if (!exhibit_) return false;
    const Bounds bounds = comparison_ ? comparison_->bounds() : exhibit_->bounds_at(exhibit_->time());
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    Vec2 low{1, 1}, high{0, 0};
    for (const float x : {bounds.min.x, bounds.max.x}) {
        for (const float y : {bounds.min.y, bounds.max.y}) {
            for (const float z : {bounds.min.z, bounds.max.z}) {
                const std::optional<Vec2> seen = project(orbit_.camera(screen_.aspect()), {x, y, z});
                if (!seen) continue;
                low = {std::min(low.x, seen->x), std::min(low.y, seen->y)};
                high = {std::max(high.x, seen->x), std::max(high.y, seen->y)};
            }
        }
    }
    const Vec2 share{point.x / size.x, point.y / size.y};
    const float margin = 0.03f;  // a thin skeleton is hard to hit
    return std::max({low.x - share.x, share.x - high.x, low.y - share.y, share.y - high.y}) <= margin;
}

void Viewer::take_drops(const Input& input) {
    if (input.dropped_files.empty()) return;
    // Of several files dropped beside the character, the first is the model and the rest are its clips.
    bool adding = covers(input.drop_position);
    for (const std::filesystem::path& file : input.dropped_files) {
        std::exchange(adding, true) ? add_clips(file) : open(file);
        if (!error_.empty()) return;
    }
}

void Viewer::take_keys(const Input& input) {
    const auto pressed = [&](SDL_Scancode key) { return input.keys.pressed(key); };
    const auto toggle = [&](SDL_Scancode key, bool& value) { value = value != pressed(key); };
    toggle(SDL_SCANCODE_TAB, panels_shown_);
    if (!exhibit_) return;
    toggle(SDL_SCANCODE_SPACE, playing_);
    toggle(SDL_SCANCODE_L, looping_);
    toggle(SDL_SCANCODE_M, rehearsing_);
    toggle(SDL_SCANCODE_K, show_.overlays.skeleton);
    toggle(SDL_SCANCODE_X, show_.overlays.axes);
    toggle(SDL_SCANCODE_B, show_.overlays.bounds);
    toggle(SDL_SCANCODE_W, painting_weights_);
    if (pressed(SDL_SCANCODE_LEFT)) step_frames(-1);
    if (pressed(SDL_SCANCODE_RIGHT)) step_frames(1);
    if (pressed(SDL_SCANCODE_HOME)) exhibit_->seek(0);
    if (pressed(SDL_SCANCODE_F)) frame_model();
    if (pressed(SDL_SCANCODE_R)) reload();
    toggle(SDL_SCANCODE_C, side_by_side_);
    if (pressed(SDL_SCANCODE_C)) update_comparison();
    if (pressed(SDL_SCANCODE_S)) {
        ShadowKind& kind = show_.stage.shadows.kind;
        kind = static_cast<ShadowKind>((static_cast<std::size_t>(kind) + 1) % shadow_names.size());
    }
    const auto clips = static_cast<std::uint32_t>(document_.model->clips().size());
    const std::uint32_t clip = show_.cast.clip;
    if (clips > 0 && pressed(SDL_SCANCODE_DOWN)) choose_clip(clip == no_index ? 0 : (clip + 1) % clips);
    if (clips > 0 && pressed(SDL_SCANCODE_UP)) choose_clip(clip == no_index || clip == 0 ? clips - 1 : clip - 1);
}

void Viewer::take_mouse() {
    const ImGuiIO& io = ImGui::GetIO();
    if (io.WantCaptureMouse) return;
    const Vec2 moved{io.MouseDelta.x / io.DisplaySize.y, io.MouseDelta.y / io.DisplaySize.y};
    const auto dragged = [&](ImGuiMouseButton button) { return io.MouseDownDuration[button] > 0; };
    if (dragged(ImGuiMouseButton_Right) || dragged(ImGuiMouseButton_Middle) ||
        (dragged(ImGuiMouseButton_Left) && io.KeyShift)) {
        orbit_.pan({-moved.x, moved.y});
    } else if (dragged(ImGuiMouseButton_Left)) {
        orbit_.turn(-4 * moved.x, 4 * moved.y);
    }
    if (io.MouseWheel == 0) return;
    const float size = comparison_ ? comparison_->bounds().max.y : exhibit_->size();
    orbit_.distance = std::clamp(orbit_.distance * std::pow(0.87f, io.MouseWheel), 0.01f * size, 2000 * size);
}

void Viewer::rehearse(double seconds) {
    World& world = rehearsal_->world();
    rehearsal_->set_clones(show_.cast.clones);
    times_.clones = show_.cast.clones;
    measure(times_.step, [&] {
        if (playing_) rehearsal_->step(seconds);
    });
    measure(times_.pose, [&] { world.pose(); });
    const Vec3 place = cli::take(world.transform(rehearsal_->lead())).position;
    orbit_.target = orbit_.target + (place - std::exchange(followed_, place));
}

Status Viewer::draw_scene() {
    if (const Rehearsal* live = rehearsal()) {
        return exhibit_->draw_others(screen_.renderer(), orbit_, screen_.aspect(), show_, live->world(), live->lead());
    }
    return comparison_ ? draw_comparison() : exhibit_->draw(screen_.renderer(), orbit_, screen_.aspect(), show_);
}

void Viewer::animate() {
    if (rehearsal() != nullptr) return rehearse(screen_.frame_seconds() * speed_);
    orbit_.target = orbit_.target - std::exchange(followed_, {});
    exhibit_->set_cast(show_.cast);
    if (std::exchange(times_.clones, show_.cast.clones) != show_.cast.clones) update_comparison();
    const double seconds = screen_.frame_seconds() * speed_;
    if (playing_ && !looping_ && exhibit_->duration() > 0 && exhibit_->time() < exhibit_->duration() &&
        exhibit_->time() + seconds >= exhibit_->duration()) {
        exhibit_->seek(exhibit_->duration());
        playing_ = false;
    }
    measure(times_.step, [&] {
        if (playing_) exhibit_->step(seconds);
    });
    measure(times_.pose, [&] { exhibit_->pose(); });
    if (!following_ || comparison_) return;
    const Bounds bounds = exhibit_->rough_bounds();
    const Vec3 middle = lerp(bounds.min, bounds.max, 0.5f);
    orbit_.target =
        lerp(orbit_.target, {middle.x, orbit_.target.y, middle.z}, 1 - std::exp(-6 * screen_.frame_seconds()));
}

std::string Viewer::title() const {
    if (!exhibit_) return "Bunshin";
    std::string text = document_.files.model.filename().string();
    if (rehearsal() != nullptr)
        return cli::printable(fmt::format("{} in state {} - Bunshin", text, rehearsal_->state()));
    if (show_.cast.clip != no_index) text += ": " + document_.model->clips()[show_.cast.clip].name;
    if (!playing_) text += fmt::format(", frame {:.0f}", exhibit_->time() * frame_rate());
    return cli::printable(text) + " - Bunshin";
}

bool Viewer::frame(const Input& input) {
    take_drops(input);
    if (exhibit_ && watch_.changed(screen_.frame_seconds())) reload();
    take_keys(input);
    if (panels_shown_) draw_panels();
    draw_notices();
    if (exhibit_) {
        take_mouse();
        animate();
        show_.stage.heat_map_joint = painting_weights_ ? show_.overlays.joint : no_index;
        measure(times_.draw, [&] {
            const Status drawn = draw_scene();
            if (!drawn) error_ = drawn.error().message;
        });
    } else {
        DrawList nothing;
        nothing.begin(orbit_.camera(screen_.aspect()));
        cli::check(screen_.renderer().draw(nothing, show_.stage));
    }
    if (ImGui::GetFrameCount() > 2) smooth(times_.frame, 1000 * ImGui::GetIO().DeltaTime);
    screen_.set_title(title());
    return !input.keys.pressed(SDL_SCANCODE_ESCAPE);
}

}  // namespace bunshin::app
