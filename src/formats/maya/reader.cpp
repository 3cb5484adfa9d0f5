#include "formats/maya/reader.h"

#include <algorithm>

#include "base/text.h"
#include "formats/maya/anim.h"
#include "formats/maya/meshes.h"

namespace bunshin::maya {
namespace {

enum class Form : std::uint8_t { none, ascii, anim, binary };

Form form_of(std::span<const std::byte> bytes) {
    const std::string_view header = scene::Source{.bytes = bytes}.text().substr(0, 24);
    if ((header.starts_with("FOR4") || header.starts_with("FOR8")) && header.find("Maya") != std::string_view::npos)
        return Form::binary;
    const std::string opening = scene::opening_text(bytes);
    std::string_view text = opening;
    while (text.starts_with("//") || text.starts_with('#')) {
        if (text.starts_with("//Maya ASCII")) return Form::ascii;
        text = scene::trim(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
    }
    if (text.starts_with("animVersion")) return Form::anim;
    const bool is_script =
        text.starts_with("requires") || text.starts_with("currentUnit") || text.starts_with("createNode");
    return is_script ? Form::ascii : Form::none;
}

/// What a comment in the header says, such as "//Codeset: 932"; or nothing.
std::string codeset_of(std::span<const std::byte> bytes) {
    constexpr std::string_view label = "Codeset:";
    const std::string opening = scene::opening_text(bytes);
    for (std::string_view text = opening; text.starts_with("//");) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n")), comment = scene::trim(line.substr(2));
        if (comment.starts_with(label)) return std::string(scene::trim(comment.substr(label.size())));
        text = scene::trim(text.substr(line.size()));
    }
    return {};
}

/// Maya ends every scene with a comment. A file that is cut between statements shows no other sign of it.
void check_ending(const scene::Document& document, scene::Source& source) {
    if (document.text().substr(0, 1024).find("//Last modified:") != std::string_view::npos &&
        document.text().rfind("// End of ") == std::string_view::npos) {
        source.warnings.add("the file lacks Maya's closing line, so it may have been cut short");
    }
}

}  // namespace

bool recognises(std::span<const std::byte> bytes) { return form_of(bytes) != Form::none; }

scene::Scene read(scene::Source& source) {
    const Form form = form_of(source.bytes);
    if (form == Form::binary) {
        throw scene::ImportError(
            "this is a Maya binary scene (.mb), which only Maya reads: save it as Maya ASCII (.ma) "
            "with File > Save Scene As, or export it as FBX",
            ErrorCode::unsupported);
    }
    const scene::Document document(source, codeset_of(source.bytes));
    if (form == Form::anim) return read_anim(document, source);

    const Graph graph = parse_graph(document, source);
    check_ending(document, source);
    scene::Scene scene;
    const Hierarchy hierarchy = read_hierarchy(graph, source, scene);
    if (scene.nodes.empty()) {
        const std::vector<std::string>& warnings = source.warnings.list();
        throw scene::ImportError(
            detail::concat("the scene has no transforms or joints", warnings.empty() ? "" : "; " + warnings[0]));
    }
    read_meshes(graph, hierarchy, source, scene);
    scene.copyright = graph.copyright;
    return scene;
}

}  // namespace bunshin::maya
