#include "formats/x/reader.h"

#include "formats/x/animations.h"
#include "formats/x/document.h"
#include "formats/x/facing.h"
#include "formats/x/frames.h"
#include "formats/x/meshes.h"
#include "scene/document.h"

namespace bunshin::x {

bool recognises(std::span<const std::byte> bytes) { return has_signature(scene::opening_text(bytes)); }

scene::Scene read(scene::Source& source) {
    const Document document(source);
    scene::Scene scene;
    Hierarchy hierarchy = read_frames(document, scene);
    if (scene.nodes.empty()) {
        add_animated_frames(document, hierarchy, scene);
        if (scene.nodes.empty()) {
            document.check_readable(document.root());
            throw scene::ImportError("the file has no Frame, no Mesh and no Animation");
        }
        source.warnings.add(
            "the file has animations but no frames, so its keys fit only the model that they were made for");
    }
    read_meshes(document, hierarchy, scene);
    turn_mirrored_faces(scene);
    read_animations(document, hierarchy, scene);
    return scene;
}

}  // namespace bunshin::x
