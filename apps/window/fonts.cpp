#include "window/fonts.h"

#include <SDL_stdinc.h>
#include <imgui.h>

#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

#include "cli/environment.h"
#include "cli/files.h"

namespace bunshin::app {
namespace {

std::vector<std::filesystem::path> font_folders() {
    std::vector<std::filesystem::path> folders = {cli::program_folder() / "../share/bunshin/fonts",
                                                  "/System/Library/Fonts/Supplemental"};
    for (const char* below : {"truetype/dejavu", "dejavu-sans-fonts", "dejavu", "TTF", "opentype/noto", "noto-cjk"}) {
        folders.push_back(std::filesystem::path("/usr/share/fonts") / below);
    }
    if (const char* windows = SDL_getenv("WINDIR")) folders.push_back(cli::utf8_path(windows) / "Fonts");
    return folders;
}

/// The first of these files that there is, or nothing.
std::string find_font(std::initializer_list<const char*> names) {
    const std::vector<std::filesystem::path> folders = font_folders();
    for (const char* name : names) {
        for (const std::filesystem::path& folder : folders) {
            std::error_code ignored;
            if (is_regular_file(folder / name, ignored)) return (folder / name).string();
        }
    }
    return {};
}

ImFont* add_font(const std::string& file, float size, const ImWchar* letters) {
    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    if (!file.empty()) return fonts.AddFontFromFileTTF(file.c_str(), size, nullptr, letters);
    ImFontConfig config;
    config.SizePixels = size < 20 ? 13 : size;  // it is drawn for 13 pixels
    return fonts.AddFontDefault(&config);
}

void merge_japanese(float size) {
    const std::string file = find_font({"YuGothM.ttc", "msgothic.ttc", "Arial Unicode.ttf", "NotoSansCJK-Regular.ttc"});
    if (file.empty()) return;
    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.MergeMode = true;
    config.OversampleH = 1;
    fonts.AddFontFromFileTTF(file.c_str(), size, &config, fonts.GetGlyphRangesJapanese());
}

}  // namespace

ImFont* add_fonts(bool japanese) {
    // Latin, Greek and Cyrillic; punctuation; arrows; shapes.
    static constexpr ImWchar letters[] = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2027, 0x2190, 0x2199, 0x25A0, 0x25CF, 0};
    static constexpr ImWchar heading_letters[] = {0x20, 0xFF, 0x2190, 0x2199, 0};
    constexpr float text_size = 15;
    add_font(find_font({"DejaVuSans.ttf", "segoeui.ttf", "Arial.ttf"}), text_size, letters);
    if (japanese) merge_japanese(text_size);
    return add_font(find_font({"DejaVuSans-Bold.ttf", "segoeuib.ttf", "Arial Bold.ttf"}), 48, heading_letters);
}

}  // namespace bunshin::app
