#include "library/formats.h"

#include <string>
#include <string_view>

#include "formats/fbx/reader.h"
#include "formats/gltf/reader.h"
#include "formats/x/reader.h"

namespace bunshin::library {
namespace {

struct Format {
    std::string_view name;
    bool (*recognises)(std::span<const std::byte> bytes);
    scene::Scene (*read)(scene::Source& source);
};

// The first that recognises a file reads it.
constexpr Format formats[] = {
    {"glTF", gltf::recognises, gltf::read},
    {"FBX", fbx::recognises, fbx::read},
    {"DirectX .x", x::recognises, x::read},
};

}  // namespace

scene::Scene read_any_format(scene::Source& source) {
    if (source.bytes.empty()) throw scene::ImportError("the file is empty");
    std::string names;
    for (const Format& format : formats) {
        if (format.recognises(source.bytes)) return format.read(source);
        names.append(format.name).append(", ");
    }
    throw scene::ImportError("not a model in a known format (" + names + ".bunshin)", ErrorCode::unsupported);
}

}  // namespace bunshin::library
