#pragma once

// The border between the exceptions inside the import library and the Results outside it.

#include <string>
#include <utility>

#include "base/float_mode.h"
#include "bunshin/result.h"
#include "scene/source.h"

namespace bunshin::library {

/// One line of UTF-8 that starts with the file's name.
std::string message_about(const std::string& file, std::string_view text);

/// The exception that is being handled, with such a message.
Error current_error(const std::string& file);

/// What `body` returns, or else the Error that it throws.
template <class Body>
auto guarded(const std::string& file, const Body& body) -> decltype(body()) {
    const detail::DefaultFloats default_floats;
    try {
        return body();
    } catch (...) {
        return current_error(file);
    }
}

template <class T>
T value_or_throw(Result<T> result) {
    if (!result) throw scene::ImportError(result.error().message, result.error().code);
    return *std::move(result);
}

}  // namespace bunshin::library
