#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "cli/environment.h"
#include "cli/files.h"
#include "cli/report.h"
#include "cli/show_arguments.h"
#include "window/picture.h"

namespace bunshin::cli {
namespace {

struct RenderSettings {
    ShowArguments arguments;
    std::filesystem::path output;
    std::uint32_t sheet = 0, frames = 0;
};

/// Draws an exhibit at one moment after another.
class Studio {
public:
    Studio(const ModelPtr& model, app::Show show, const app::ScreenOptions& options)
        : show_(std::move(show)),
          exhibit_(model, {.simd = simd_cap()}, show_.up),
          screen_(take(app::Screen::open(options))) {
        exhibit_.set_cast(show_.cast);
        exhibit_.find_ground();
    }

    app::Exhibit& exhibit() { return exhibit_; }
    OrbitCamera frame(const Bounds& bounds) const { return exhibit_.frame(show_, bounds, screen_->aspect()); }

    Texture shoot(double time, const OrbitCamera& camera, const std::string& caption = {}) {
        exhibit_.swing_to(time);
        exhibit_.pose();
        screen_->begin_frame();
        const Status drawn = exhibit_.draw(screen_->renderer(), camera, screen_->aspect(), show_);
        ImGui::GetForegroundDrawList()->AddText({5, 3}, IM_COL32(15, 20, 30, 255), caption.c_str());
        screen_->end_frame();
        check(drawn);
        return screen_->capture();
    }

private:
    app::Show show_;
    app::Exhibit exhibit_;
    std::unique_ptr<app::Screen> screen_;
};

void paste(const Texture& cell, Texture& sheet, std::size_t left, std::size_t top) {
    const std::size_t row = std::size_t{4} * cell.width;
    for (std::size_t y = 0; y < cell.height; ++y) {
        std::copy_n(&cell.pixels[y * row], row, &sheet.pixels[((top + y) * sheet.width + left) * 4]);
    }
}

/// The number of columns that leaves the most room for a figure a little taller than it is wide.
std::uint32_t sheet_columns(std::uint32_t cells, const app::ScreenOptions& size) {
    std::uint32_t best = 1;
    double best_room = 0;
    for (std::uint32_t columns = 1; columns <= cells; ++columns) {
        const std::uint32_t rows = (cells + columns - 1) / columns;
        const double room = std::min(1.25 * size.width / columns, 1.0 * size.height / rows);
        if (room > best_room) std::tie(best, best_room) = std::pair(columns, room);
    }
    return best;
}

void write_sheet(const RenderSettings& settings, const ModelPtr& model, const app::Show& show) {
    app::ScreenOptions cell = settings.arguments.screen;
    Texture sheet{.width = cell.width, .height = cell.height};
    const std::uint32_t columns = sheet_columns(settings.sheet, cell);
    cell.width /= columns;
    cell.height /= (settings.sheet + columns - 1) / columns;
    if (cell.width == 0 || cell.height == 0) throw UsageError("--size is too small for so many pictures");
    sheet.pixels.resize(std::size_t{4} * sheet.width * sheet.height, 255);

    Studio studio(model, show, cell);
    const OrbitCamera centred = studio.frame(studio.exhibit().clip_bounds(true));
    for (std::uint32_t index = 0; index < settings.sheet; ++index) {
        const double time = studio.exhibit().duration() * index / std::max(settings.sheet - 1, 1u);
        const Bounds bounds = studio.exhibit().bounds_at(time);
        OrbitCamera camera = centred;
        camera.target = camera.target + Vec3{bounds.min.x + bounds.max.x, 0, bounds.min.z + bounds.max.z} * 0.5f;
        paste(studio.shoot(time, camera, fmt::format("{:.2f} s", time)), sheet,
              std::size_t{index % columns} * cell.width, std::size_t{index / columns} * cell.height);
    }
    check(app::write_picture(settings.output, sheet));
}

void write_frames(const RenderSettings& settings, const ModelPtr& model, const app::Show& show) {
    Studio studio(model, show, settings.arguments.screen);
    const OrbitCamera camera = studio.frame(studio.exhibit().clip_bounds());
    const double span = show.cast.clip == no_index ? 1 : studio.exhibit().duration();
    for (std::uint32_t index = 0; index < settings.frames; ++index) {
        std::filesystem::path file = settings.output;
        file.replace_filename(
            utf8_path(fmt::format("{}_{:04}{}", file.stem().string(), index, file.extension().string())));
        check(app::write_picture(file, studio.shoot(span * index / settings.frames, camera)));
    }
}

int render(RenderSettings& settings) {
    const std::filesystem::path extension = settings.output.extension();
    if (extension != ".png" && extension != ".PNG" && extension != ".jpg" && extension != ".jpeg") {
        throw UsageError("--output: the name must end in .png or .jpg");
    }
    if (settings.sheet > 0 && settings.frames > 0) throw UsageError("give --sheet or --frames, not both");
    settings.arguments.screen.headless = true;
    const ModelPtr model = load_model(settings.arguments.model);
    app::Show show = resolve_show(settings.arguments, *model);
    const bool needs_clip = settings.sheet > 0 || (settings.frames > 0 && show.cast.clones == 1);
    if (needs_clip && model->clips().empty()) {
        throw Failure(settings.arguments.model.file.string() + " has no clip for --sheet or --frames to show");
    }
    if (needs_clip && show.cast.clip == no_index) {
        const std::span<const Clip> clips = model->clips();
        const auto moving = std::ranges::find_if(clips, &Clip::moves);
        show.cast.clip = moving == clips.end() ? 0 : static_cast<std::uint32_t>(moving - clips.begin());
    }

    if (settings.sheet > 0) {
        write_sheet(settings, model, show);
    } else if (settings.frames > 0) {
        write_frames(settings, model, show);
    } else {
        Studio studio(model, show, settings.arguments.screen);
        const OrbitCamera camera = studio.frame(studio.exhibit().bounds_at(std::max(show.time, 0.0)));
        check(app::write_picture(settings.output, studio.shoot(show.time, camera)));
    }
    return exit_done;
}

}  // namespace

void add_render_command(Program& program) {
    Command& command = program.add_command("render", "Draw a model or a crowd to a picture, with no display");
    auto& settings = command.keep<RenderSettings>();
    command.option("-o,--output", settings.output, "The picture: .png or .jpg").value_name("OUT").required();
    command.option("--sheet", settings.sheet, "A contact sheet of N moments, from the clip's start to its end")
        .range(1, 1024)
        .default_text.clear();
    command.option("--frames", settings.frames, "N frames of one loop of the clip, as OUT_0000.png and so on")
        .range(1, 10000)
        .default_text.clear();
    add_show_arguments(command, settings.arguments);
    command.example("bunshin render assets/ninja.glb --clip kick --time 0.25 --shadow volume -o kick.png");
    command.example("bunshin render assets/ninja.glb --clones 10000 --tint gi -o crowd.png");
    command.example("bunshin render assets/ninja.glb --clip run --sheet 8 --skeleton -o run.png");
    command.run = [&settings] { return render(settings); };
}

}  // namespace bunshin::cli
