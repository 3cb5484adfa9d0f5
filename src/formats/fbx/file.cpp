#include "formats/fbx/file.h"

#include <glm/gtc/quaternion.hpp>

#include "scene/encoding.h"

namespace bunshin::fbx {
namespace {

void read_axes(Record record, const Properties& properties, Settings& settings) {
    static constexpr std::string_view names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    glm::dmat3 to_ours(0);
    for (int ours = 0; ours < 3; ++ours) {
        const std::int64_t theirs = properties.integer(names[ours][0], ours);
        if (theirs < 0 || theirs > 2) continue;
        to_ours[static_cast<int>(theirs)][ours] = properties.number(names[ours][1], 1) < 0 ? -1 : 1;
    }
    const double handedness = glm::determinant(to_ours);
    if (handedness == 0) return record.warn("does not name three different axes; Y is taken as up");
    settings.mirror = handedness;
    settings.turn = glm::quat_cast(to_ours * handedness);
}

double read_frame_rate(Record root, const Properties& properties) {
    constexpr double ntsc = 1000.0 / 1001;
    static constexpr double by_mode[] = {30, 120, 100,  60,        50, 48, 30, 30,        30 * ntsc, 30 * ntsc,
                                         25, 24,  1000, 24 * ntsc, 0,  96, 72, 60 * ntsc, 120 * ntsc};
    constexpr std::int64_t custom = 14;
    const std::int64_t mode = properties.integer("TimeMode", 0);
    double rate = mode > 0 && mode < std::ssize(by_mode) ? by_mode[mode] : 0;
    if (mode == custom) rate = properties.number("CustomFrameRate", 0);
    if (rate <= 0) rate = scene::parse_number(root["Version5"]["Settings"]["FrameRate"].text()).value_or(0);
    return rate >= 0.001 && rate <= 1e6 ? rate : by_mode[0];
}

Settings read_settings(Record root) {
    Record record = root["GlobalSettings"];
    if (!record) record = root["Objects"]["GlobalSettings"];
    const Properties properties(record);
    Settings settings;
    read_axes(record, properties, settings);
    if (const double centimetres = properties.number("UnitScaleFactor", 1); centimetres > 0) {
        settings.metres = centimetres / 100;
    } else {
        record.warn("has a UnitScaleFactor that is not positive; centimetres are assumed");
    }
    settings.frame_rate = read_frame_rate(root, properties);

    const Record header = root["FBXHeaderExtension"];
    constexpr std::int64_t old_ticks = 127;
    if (header["FBXHeaderVersion"].integer(0) >= 1004 &&
        header["OtherFlags"]["TCDefinition"].integer(old_ticks) != old_ticks) {
        settings.ticks_per_second = 141120000;
    }
    settings.from_blender =
        header["Creator"].text().starts_with("Blender") || root["Creator"].text().starts_with("Blender");
    return settings;
}

}  // namespace

File::File(scene::Source& from)
    : source(from), document(from), objects(document), settings(read_settings(document.root())) {}

}  // namespace bunshin::fbx
