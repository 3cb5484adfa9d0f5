#include "library/errors.h"

#include <new>
#include <system_error>

#include "base/text.h"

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
    error.message = message_about(file, error.message);
    return error;
}

std::string message_about(const std::string& file, std::string_view text) {
    return detail::plain_line(detail::concat(file, ": ", text));
}

}  // namespace bunshin::library
