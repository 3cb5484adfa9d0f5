#include "library/errors.h"

#include <algorithm>
#include <new>
#include <system_error>

#include "scene/encoding.h"

namespace bunshin::library {
namespace {

Error current_cause() {
    try {
        throw;
    } catch (const scene::ImportError& error) {
        return {error.code(), error.what()};
    } catch (const std::bad_alloc&) {
        return {ErrorCode::system, "out of memory"};
    } catch (const std::length_error&) {
        return {ErrorCode::limit_exceeded, "it needs more memory than can be addressed"};
    } catch (const std::system_error& error) {
        return {ErrorCode::system, error.code().message()};
    } catch (const std::exception& error) {
        return {ErrorCode::bad_data, error.what()};
    } catch (...) {
        return {ErrorCode::system, "a callback threw an exception"};
    }
}

}  // namespace

Error current_error(const std::string& file) {
    Error error = current_cause();
    error.message = file + ": " + scene::to_utf8(error.message);
    std::ranges::replace_if(
        error.message, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
    return error;
}

}  // namespace bunshin::library
