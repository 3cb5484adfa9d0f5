#include <fmt/format.h>

#include "bullets/show.h"
#include "window/canvas.h"

namespace bunshin::shooter {
namespace {

using app::Align;
using app::Canvas;
using app::Ink;

constexpr Ink white = 0xFFFFFFFF, dim = 0xB8C0E0FF, gold = 0xFFD257FF, blue = 0x5CC8FFFF, rose = 0xFF4F8BFF;
constexpr Ink trough = 0x00000090;
constexpr float margin = 24;

/// 1234567 as "1,234,567".
std::string grouped(std::uint64_t number) {
    return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

void bar(Canvas& canvas, Vec2 from, Vec2 size, float share, Ink ink) {
    canvas.box({from.x - 2, from.y - 2}, {from.x + size.x + 2, from.y + size.y + 2}, trough, 3);
    if (share > 0) canvas.box(from, {from.x + size.x * share, from.y + size.y}, ink, 2);
}

void draw_score(Canvas& canvas, const Progress& progress) {
    canvas.text({margin, 34}, 38, gold, grouped(progress.score));
    for (std::uint32_t life = 0; life < progress.lives; ++life) {
        const float x = margin + 11 + 28 * static_cast<float>(life);
        canvas.polygon({{x, 62}, {x + 11, 86}, {x - 11, 86}}, white);
    }
    for (std::uint32_t bomb = 0; bomb < progress.bombs; ++bomb) {
        canvas.disc({margin + 11 + 28 * static_cast<float>(bomb), 106}, 8, blue);
    }
    canvas.text({canvas.width() - margin, 34}, 30, white, fmt::format("WAVE {}", progress.wave), Align::right);

    const float left = canvas.width() / 2 - 300;
    bar(canvas, {left, 14}, {600, 9}, progress.health, rose);
    for (std::size_t arm = 0; arm < arm_count; ++arm) {
        bar(canvas, {left + 102 * static_cast<float>(arm), 30}, {90, 4}, progress.arms[arm], gold);
    }
}

void draw_figures(Canvas& canvas, const Game& game, const DrawList& list, const Timings& timings) {
    const float bottom = canvas.height(), right = canvas.width() - margin;
    canvas.box({0, bottom - 34}, {canvas.width(), bottom}, trough);
    canvas.text({margin, bottom - 58}, 28, white, grouped(game.bullets().size()) + " bullets");
    canvas.text(
        {margin, bottom - 17}, 16, dim,
        fmt::format("tick {:.2f} ms    draw list {:.2f} ms    draw {:.1f} ms    {} models, {} matrices    {} hits",
                    timings.tick, timings.list, timings.draw, grouped(list.objects().size()),
                    grouped(list.palettes().size()), grouped(game.progress().hits)));
    canvas.text({right, bottom - 17}, 16, dim, "arrows move    Z fire    X bomb    Shift slow    V field    P pause",
                Align::right);
}

void draw_banner(Canvas& canvas, const Progress& progress, bool paused) {
    const auto banner = [&](std::string_view title, Ink ink, std::string_view line) {
        canvas.text({canvas.width() / 2, canvas.height() / 2}, 64, ink, title, Align::centre);
        canvas.text({canvas.width() / 2, canvas.height() / 2 + 52}, 24, white, line, Align::centre);
    };
    if (paused) return banner("PAUSED", white, "");
    if (progress.act == Act::entrance)
        banner("THE MOTH QUEEN", rose, "Shoot her arms off. Moths break; lights do not.");
    if (progress.act == Act::victory) banner("WAVE CLEARED", gold, "One more life");
    if (progress.act == Act::game_over) banner("GAME OVER", rose, "Fire to play again");
}

}  // namespace

void draw_hud(const app::Screen& screen, const Game& game, const DrawList& list, const Timings& timings, bool paused) {
    Canvas canvas(screen);
    draw_score(canvas, game.progress());
    draw_figures(canvas, game, list, timings);
    draw_banner(canvas, game.progress(), paused);
}

}  // namespace bunshin::shooter
