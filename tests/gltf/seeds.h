#pragma once

// The fuzzer's seeds that hold materials, extras, visibility and VRM, as the files of tests.

#include <optional>
#include <string>
#include <vector>

#include "bunshin/convert.h"
#include "bunshin/library.h"
#include "support/gltf_file.h"
#include "support/text_scenes.h"

namespace bunshin::test {

inline std::string seed(const std::string& name) { return read_file(project_file("tests/fuzz/seeds/" + name)); }

/// Any image that it names is a grey of 100.
inline Result<ModelPtr> load_text(const std::string& text, const LoadOptions& options = {}) {
    return Library().load(bytes_of(text), "file", options, [](std::string_view) {
        const std::string image = plain_tga(100, 100, 100);
        return std::optional(std::vector(bytes_of(image).begin(), bytes_of(image).end()));
    });
}

inline std::string all_warnings(const Status& status) {
    std::string all;
    for (const std::string& warning : status.warnings()) all += warning + '\n';
    return all;
}

struct Converted {
    std::string file, warnings;
};

inline Converted converted(const std::string& text, const std::string& extension, const LoadOptions& options = {}) {
    const TempFolder folder;
    folder.write("rough.tga", plain_tga(100, 100, 100));
    const Status status = convert(folder.write("in", text), folder.path() / ("out" + extension), options);
    if (!status) throw std::runtime_error(status.error().message);
    return {read_file(folder.path() / ("out" + extension)), all_warnings(status)};
}

}  // namespace bunshin::test
