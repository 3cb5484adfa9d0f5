#include "library/formats.h"

#include <string>
#include <string_view>
#include <utility>

#include "base/text_file.h"
#include "bunshin/model_file.h"
#include "formats/bvh/reader.h"
#include "formats/fbx/reader.h"
#include "formats/gltf/reader.h"
#include "formats/maya/reader.h"
#include "formats/x/reader.h"
#include "formats/xsi/reader.h"
#include "library/errors.h"
#include "library/unbake.h"

namespace bunshin::library {
namespace {

struct Format {
    std::string_view name;
    bool (*recognises)(std::span<const std::byte> bytes);
    scene::Scene (*read)(scene::Source& source);
};

scene::Scene read_baked(scene::Source& source) {
    return unbake(value_or_throw(in_convention(value_or_throw(read_model(source.bytes, source.options.limits)), {})));
}

// The first that recognises a file reads it.
constexpr Format formats[] = {
    {".bunshin", is_model_file, read_baked},
    {"glTF", gltf::recognises, gltf::read},
    {"FBX", fbx::recognises, fbx::read},
    {"DirectX .x", x::recognises, x::read},
    {"Maya .ma and .anim", maya::recognises, maya::read},
    {"dotXSI", xsi::recognises, xsi::read},
    {"BVH", bvh::recognises, bvh::read},
};

scene::Scene read_recognised(scene::Source& source) {
    if (source.bytes.empty()) throw scene::ImportError("the file is empty");
    std::string names;
    for (const Format& format : formats) {
        if (format.recognises(source.bytes)) return format.read(source);
        names.append(names.empty() ? "" : ", ").append(format.name);
    }
    throw scene::ImportError("not a model in a known format (" + names + ")", ErrorCode::unsupported);
}

}  // namespace

scene::Scene read_any_format(scene::Source& source) {
    const std::optional<std::string> narrow = detail::from_wide_text(source.text());
    if (!narrow) return read_recognised(source);
    // No scene refers to its file's bytes.
    const std::span<const std::byte> wide = std::exchange(source.bytes, std::as_bytes(std::span(*narrow)));
    try {
        scene::Scene scene = read_recognised(source);
        source.bytes = wide;
        return scene;
    } catch (...) {
        source.bytes = wide;
        throw;
    }
}

}  // namespace bunshin::library
