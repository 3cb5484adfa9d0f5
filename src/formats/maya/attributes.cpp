#include "formats/maya/attributes.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <unordered_map>

namespace bunshin::maya {
namespace {

/// The long names of the attributes that are read.
std::string_view short_name(std::string_view name) {
    // clang-format off
    static const std::unordered_map<std::string_view, std::string_view> names = {
        {"translate", "t"}, {"rotate", "r"}, {"scale", "s"}, {"shear", "sh"}, {"rotateOrder", "ro"},
        {"rotateAxis", "ra"}, {"rotatePivot", "rp"}, {"scalePivot", "sp"}, {"rotatePivotTranslate", "rpt"},
        {"scalePivotTranslate", "spt"}, {"inheritsTransform", "it"}, {"visibility", "v"}, {"offsetParentMatrix", "opm"},
        {"jointOrient", "jo"}, {"segmentScaleCompensate", "ssc"}, {"inverseScale", "is"}, {"bindPose", "bps"},
        {"worldMatrix", "wm"}, {"xformMatrix", "xm"}, {"members", "m"}, {"message", "msg"}, {"drawOverride", "do"},
        {"startJoint", "hsj"},
        // Curves
        {"output", "o"}, {"outTime", "o"}, {"input", "i"}, {"keyTimeValue", "ktv"}, {"tangentType", "tan"},
        {"weightedTangents", "wgt"}, {"keyTanInType", "kit"}, {"keyTanOutType", "kot"}, {"keyTanInX", "kix"},
        {"keyTanInY", "kiy"}, {"keyTanOutX", "kox"}, {"keyTanOutY", "koy"}, {"preInfinity", "pre"},
        {"postInfinity", "pst"}, {"linearValues", "lv"}, {"angularValues", "av"}, {"unitlessValues", "uv"},
        // Meshes and their history
        {"intermediateObject", "io"}, {"vrts", "vt"}, {"pnts", "pt"}, {"edge", "ed"}, {"face", "fc"}, {"normals", "n"},
        {"uvSet", "uvst"}, {"uvSetPoints", "uvsp"}, {"colorSet", "clst"}, {"colorSetPoints", "clsp"},
        {"representation", "rprt"}, {"displayColors", "dcol"}, {"inMesh", "i"}, {"inputGeometry", "ig"},
        {"outputGeometry", "og"}, {"inputPolymesh", "ip"}, {"vlist", "vl"}, {"vertex", "vt"}, {"tweak", "tk"},
        {"transform", "txf"}, {"normalMode", "nm"}, {"inputComponents", "ic"}, {"ics", "ic"}, {"groupId", "gi"},
        {"envelope", "en"}, {"matrix", "ma"}, {"bindPreMatrix", "pm"}, {"geomMatrix", "gm"}, {"weightList", "wl"},
        {"weights", "w"}, {"skinningMethod", "skm"}, {"blendWeights", "bw"},
        // Materials
        {"instObjGroups", "iog"}, {"objectGroups", "og"}, {"objectGrpCompList", "gcl"}, {"objectGroupId", "gid"},
        {"dagSetMembers", "dsm"}, {"surfaceShader", "ss"}, {"color", "c"}, {"diffuse", "dc"}, {"transparency", "it"},
        {"incandescence", "ic"}, {"specularColor", "sc"}, {"cosinePower", "cp"}, {"eccentricity", "ec"},
        {"baseColor", "bc"}, {"base_color", "bc"}, {"outColor", "oc"}, {"normalCamera", "n"}, {"bumpValue", "bv"},
        {"bumpInterp", "bi"}, {"fileTextureName", "ftn"}, {"wrapU", "wu"}, {"wrapV", "wv"}, {"mirrorU", "mu"},
        {"mirrorV", "mv"}, {"repeatUV", "re"}, {"offset", "of"}, {"rotateUV", "ro"}, {"coverage", "c"},
        {"translateFrame", "tf"}, {"rotateFrame", "rf"}, {"uvCoord", "uv"}, {"uvSets", "uvs"},
        {"bumpDepth", "bd"},
        // Physically based shaders
        {"base", "b"}, {"baseWeight", "bw"}, {"metalness", "m"}, {"baseMetalness", "m"}, {"specularRoughness", "sr"},
        {"specular_roughness", "sr"}, {"emission", "e"}, {"emissionColor", "ec"}, {"emission_color", "ec"},
        {"emissionLuminance", "elu"}, {"opacity", "op"}};
    // clang-format on
    const auto found = names.find(name);
    return found == names.end() ? name : found->second;
}

/// Recognises one number of a transform's triple, such as "tx", "jointOrientZ" or "shxy".
bool parse_component(std::string_view name, Attribute& out) {
    constexpr std::string_view shears[] = {"shxy", "shxz", "shyz", "shearXY", "shearXZ", "shearYZ"};
    if (const auto* found = std::find(std::begin(shears), std::end(shears), name); found != std::end(shears)) {
        out = {"sh", {}, static_cast<int>(found - shears) % 3};
        return true;
    }
    const std::size_t axis = name.empty() ? std::string_view::npos : std::string_view("xyzXYZ").find(name.back());
    if (axis == std::string_view::npos) return false;
    constexpr std::string_view triples[] = {"t", "r", "s", "ra", "rp", "sp", "rpt", "spt", "jo", "is"};
    const std::string_view triple = short_name(name.substr(0, name.size() - 1));
    if (std::find(std::begin(triples), std::end(triples), triple) == std::end(triples)) return false;
    out = {std::string(triple), {}, static_cast<int>(axis % 3)};
    return true;
}

std::uint32_t leading_number(std::string_view text) {
    std::uint32_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

}  // namespace

Attribute parse_attribute(std::string_view path) {
    Attribute result;
    if (path.find('[') == std::string_view::npos && parse_component(path.substr(path.rfind('.') + 1), result)) {
        return result;
    }
    std::size_t arrays = 0;
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find('.'));
        path.remove_prefix(std::min(part.size() + 1, path.size()));
        const std::size_t bracket = part.find('[');
        if (!result.name.empty()) result.name += '.';
        result.name += short_name(part.substr(0, bracket));
        if (bracket != std::string_view::npos && arrays < result.index.size()) {
            result.index[arrays++] = leading_number(part.substr(bracket + 1));
        } else if (result.name == "iog") {
            ++arrays;  // the first instance is written without its index
        }
    }
    if (result.name == "i.ig") result.name = "ip.ig";  // "input" is short for one thing on curves, another on deformers
    return result;
}

std::uint32_t range_length(std::string_view path) {
    const std::size_t bracket = path.rfind('['), colon = path.rfind(':');
    if (bracket == std::string_view::npos || colon == std::string_view::npos || colon < bracket) return 0;
    const std::uint32_t first = leading_number(path.substr(bracket + 1)), last = leading_number(path.substr(colon + 1));
    return last - std::min(first, last);
}

bool parse_face_range(std::string_view text, std::uint32_t& first, std::uint32_t& last) {
    if (!text.starts_with("f[")) return false;
    first = last = leading_number(text.substr(2));
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        last = leading_number(text.substr(colon + 1));
    }
    if (text == "f[*]") last = std::numeric_limits<std::uint32_t>::max();
    return true;
}

}  // namespace bunshin::maya
