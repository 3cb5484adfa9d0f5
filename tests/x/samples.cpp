#include "x/samples.h"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <sstream>

#include "formats/x/reader.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

void put(std::string& out, std::uint64_t value, int bytes) {
    for (int i = 0; i < bytes; ++i) out += static_cast<char>(value >> (8 * i));
}

bool is_number(const std::string& word) { return word[0] == '-' || (word[0] >= '0' && word[0] <= '9'); }
bool is_float(const std::string& word) { return is_number(word) && word.find('.') != std::string::npos; }

void put_list(std::string& out, const std::vector<std::string>& list, bool doubles) {
    put(out, is_float(list[0]) ? 7 : 6, 2);
    put(out, list.size(), 4);
    for (const std::string& word : list) {
        if (!is_float(word)) {
            put(out, std::stoll(word), 4);
        } else if (doubles) {
            put(out, std::bit_cast<std::uint64_t>(std::stod(word)), 8);
        } else {
            put(out, std::bit_cast<std::uint32_t>(std::stof(word)), 4);
        }
    }
}

void put_word(std::string& out, const std::string& word) {
    if (word == "{" || word == "}") return put(out, word == "{" ? 10 : 11, 2);
    if (word == "template" || word == "DWORD") return put(out, word == "DWORD" ? 41 : 31, 2);
    if (word[0] == '<') {
        put(out, 5, 2);
        out += word.substr(1, 16);
        return;
    }
    const bool quoted = word[0] == '"';
    const std::string text = quoted ? word.substr(1, word.size() - 2) : word;
    put(out, quoted ? 2 : 1, 2);
    put(out, text.size(), 4);
    out += text;
    if (quoted) put(out, 20, 2);
}

scene::Pose pose_of(const scene::Scene& scene, int take, double seconds) {
    return take < 0 ? scene::evaluate(scene) : scene::evaluate(scene, scene.takes.at(take), seconds);
}

}  // namespace

const std::string x_arm = R"(xof 0303txt 0032
template AnimTicksPerSecond { <9e415a43-7ba6-4a73-8743-b73d47e88476> DWORD AnimTicksPerSecond; }
AnimTicksPerSecond { 30; }
Material cloth { 1.0;0.5;0.0;1.0;; 8.0; 1.0;1.0;1.0;; 0.0;0.0;0.0;; TextureFilename { "art\\cloth.bmp"; } }
Frame root {
 Frame arm {
  FrameTransformMatrix { 1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 0.0,0.0,2.0,1.0;; }
 }
 Mesh square {
  4; 0.0;0.0;2.0;, 0.0;1.0;2.0;, 1.0;1.0;2.0;, 1.0;0.0;2.0;;
  1; 4;0,1,2,3;;
  MeshNormals { 1; 0.0;0.0;-1.0;; 1; 4;0,0,0,0;; }
  MeshTextureCoords { 4; 0.0;1.0;, 0.0;0.0;, 1.0;0.0;, 1.0;1.0;; }
  MeshMaterialList { 1; 1; 0; { cloth } }
  XSkinMeshHeader { 1; 2; 2; }
  SkinWeights { "root"; 2; 0,1; 1.0,1.0; 1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 0.0,0.0,0.0,1.0;; }
  SkinWeights { "arm"; 2; 2,3; 1.0,1.0; 1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 0.0,0.0,-2.0,1.0;; }
 }
}
AnimationSet swing {
 Animation {
  { arm }
  AnimationKey { 0; 2; 0;4;1.0,0.0,0.0,0.0;;, 30;4;0.70710678,0.0,0.70710678,0.0;;; }
 }
}
)";

std::string x_triangle(std::string_view children, std::string_view name) {
    return "Mesh " + std::string(name) + " { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; " + std::string(children) + " }\n";
}

std::string to_binary(std::string_view text, bool doubles) {
    std::string body(text.substr(16));
    std::replace(body.begin(), body.end(), ',', ' ');
    std::replace(body.begin(), body.end(), ';', ' ');
    std::string out = doubles ? "xof 0303bin 0064" : "xof 0303bin 0032";
    std::istringstream words(body);
    std::vector<std::string> list;
    for (std::string word; words >> word;) {
        if (!list.empty() && (!is_number(word) || is_float(word) != is_float(list[0]))) {
            put_list(out, list, doubles);
            list.clear();
        }
        if (is_number(word)) {
            list.push_back(word);
        } else {
            put_word(out, word);
        }
    }
    return out;
}

std::string to_mszip(std::string_view file, std::size_t block_size) {
    std::string out(file.substr(0, 16)), body(file.substr(16));
    out.replace(9, 3, "zip");
    put(out, file.size(), 4);
    auto* data = reinterpret_cast<Bytef*>(body.data());
    for (std::size_t at = 0; at < body.size(); at += block_size) {
        const std::size_t size = std::min(block_size, body.size() - at), window = std::min<std::size_t>(at, 32768);
        std::string packed(compressBound(size), '\0');
        z_stream stream{};
        deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
        if (window > 0) deflateSetDictionary(&stream, data + at - window, static_cast<uInt>(window));
        stream.next_in = data + at;
        stream.avail_in = static_cast<uInt>(size);
        stream.next_out = reinterpret_cast<Bytef*>(packed.data());
        stream.avail_out = static_cast<uInt>(packed.size());
        deflate(&stream, Z_FINISH);
        packed.resize(stream.total_out);
        deflateEnd(&stream);
        put(out, size, 2);
        put(out, packed.size() + 2, 2);
        out += "CK" + packed;
    }
    return out;
}

testing::AssertionResult XFile::warns(std::string_view part) const {
    for (const std::string& warning : warnings) {
        if (warning.find(part) != std::string::npos) return testing::AssertionSuccess() << warning;
    }
    return testing::AssertionFailure() << "the warnings are " << testing::PrintToString(warnings);
}

std::vector<scene::Vector> XFile::vertices(int take, double seconds) const {
    const scene::Pose pose = pose_of(scene, take, seconds);
    std::vector<scene::Vector> all;
    for (const scene::Instance& instance : scene.instances) {
        for (const scene::Vector& vertex : scene::posed_vertices(scene, instance, pose)) all.push_back(vertex);
    }
    return all;
}

scene::Vector XFile::position(std::string_view node, int take, double seconds) const {
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        if (scene.nodes[i].name == node) return {pose_of(scene, take, seconds).worlds[i][3]};
    }
    throw std::runtime_error("no node named " + std::string(node));
}

XFile read_x(std::string_view file, const LoadOptions& options) {
    // A buffer of exactly the file's size lets a sanitizer see any read past its end.
    const std::vector<std::byte> bytes(bytes_of(file).begin(), bytes_of(file).end());
    scene::Source source;
    source.bytes = bytes;
    source.name = "sample";
    source.options = options;
    scene::Scene scene = x::read(source);
    return {std::move(scene), source.warnings.list()};
}

testing::AssertionResult is_refused(std::string_view file, std::string_view part, const LoadOptions& options) {
    try {
        read_x(file, options);
    } catch (const scene::ImportError& error) {
        const std::string_view message = error.what();
        return testing::AssertionResult(message.find(part) != std::string_view::npos) << "the error is: " << message;
    }
    return testing::AssertionFailure() << "the file was read";
}

testing::AssertionResult same_points(const std::vector<scene::Vector>& got, const std::vector<scene::Vector>& want,
                                     double tolerance) {
    if (got.size() != want.size()) return testing::AssertionFailure() << got.size() << " points, not " << want.size();
    std::vector<scene::Vector> left = got;
    for (const scene::Vector& point : want) {
        const auto match = std::find_if(left.begin(), left.end(), [&](const scene::Vector& each) {
            return glm::distance(each, point) <= tolerance;
        });
        if (match == left.end()) {
            return testing::AssertionFailure() << "nothing at " << point.x << " " << point.y << " " << point.z;
        }
        left.erase(match);
    }
    return testing::AssertionSuccess();
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

}  // namespace bunshin::test
