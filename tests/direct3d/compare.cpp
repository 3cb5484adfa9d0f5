// Draws the scene of the Direct3D example with OpenGL, right-handed, and holds the example's picture against it.
//     compare_direct3d MODEL.bunshin DIRECT3D.bmp FOLDER
// It leaves both pictures in the folder, as PNG files. scripts/test-windows runs it.

#include <cstdio>

#include "../../examples/direct3d/parade.h"
#include "bunshin/library.h"
#include "bunshin/model_file.h"
#include "render/scenes.h"
#include "window/picture.h"

using namespace bunshin;
using namespace bunshin::test;

int main(int count, char** arguments) {
    if (count != 4) return 2;
    Parade parade(value_of(read_model(arguments[1])));
    const TexturePtr direct3d = value_of(Library().load_texture(arguments[2]));
    const std::filesystem::path folder = arguments[3];

    Stage stage = flat_stage();
    stage.lights = {{parade.sunlight(), {1, 1, 1}}, {0.4f, 0.4f, 0.4f}, {0.4f, 0.4f, 0.4f}};
    stage.sky.zenith = stage.sky.horizon = {0.5f, 0.6f, 0.75f};
    stage.detail_error = 0;
    const std::unique_ptr<app::Screen> screen = value_of(
        app::Screen::open({.width = direct3d->width, .height = direct3d->height, .samples = 1, .headless = true}));
    const auto draw_after = [&](double seconds) {
        screen->begin_frame();
        const Status drawn = screen->renderer().draw(parade.advance(seconds), stage);
        screen->end_frame();
        if (!drawn) throw std::runtime_error(drawn.error().message);
        return screen->capture();
    };
    const Texture opengl = draw_after(1);
    if (!app::write_picture(folder / "opengl.png", opengl) || !app::write_picture(folder / "direct3d.png", *direct3d))
        return 1;

    // The second figure shows that the check can fail.
    const double same_moment = difference(*direct3d, opengl), next_frame = difference(*direct3d, draw_after(1.0 / 60));
    std::printf("Pixels that differ from OpenGL's: %.3f%%; from its next frame's: %.3f%%\n", 100 * same_moment,
                100 * next_frame);
    constexpr double allowed = 0.005;
    return same_moment <= allowed && next_frame > allowed ? 0 : 1;
}
