#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/finite.h"
#include "base/text.h"
#include "bunshin/scene.h"
#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::scene {

/// Checks a SceneDef and restates it in Bunshin's convention. Throws ImportError.
Scene from_def(const SceneDef& def, Source& source);

/// A SceneDef on its way to a Scene, once its nodes are there.
struct DefReader {
    const SceneDef& def;
    Source& source;
    Conversion conversion;
    Scene scene;
    std::vector<std::uint32_t> nodes;  ///< Each NodeDef's place in the scene.
    std::vector<Matrix> globals;       ///< For each NodeDef, in the stored pose.
    std::string subject;               ///< What is being read, for messages.

    template <class... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const {
        throw ImportError(detail::concat(subject, ": ", parts...), ErrorCode::invalid_argument);
    }

    void check_index(std::uint32_t index, std::size_t count, const char* kind) const {
        if (index >= count) refuse("it names ", kind, ' ', index, ", but the scene has ", count);
    }

    /// A list of floats, vectors or matrices that is finite, and empty or of the right length.
    template <class T>
    void check_list(const std::vector<T>& values, std::size_t count, const char* name) const {
        if (!values.empty() && values.size() != count) refuse("it has ", values.size(), ' ', name, ", not ", count);
        if (!detail::all_finite(values)) refuse("its ", name, " are not all finite");
    }

    /// Refuses a matrix that has none.
    Matrix inverse_of(const Matrix& matrix, const char* name) const;
};

void add_clip(DefReader& reader, const ClipDef& clip);

}  // namespace bunshin::scene
