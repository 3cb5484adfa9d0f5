#include "c/errors.h"

#include <algorithm>
#include <exception>
#include <new>

#include "base/text.h"

namespace bunshin::c {
namespace {

static_assert(static_cast<int>(ErrorCode::invalid_argument) + 1 == BUNSHIN_INVALID_ARGUMENT &&
              static_cast<int>(ErrorCode::system) + 1 == BUNSHIN_SYSTEM);

// Not a string: it must work with no memory left, and leave no destructor behind in a library that is unloaded.
thread_local char last_message[2048];

bunshin_status remember(ErrorCode code, std::string_view message) noexcept {
    std::size_t size = std::min(message.size(), sizeof last_message - 1);
    while (size > 0 && size < message.size() && (message[size] & 0xC0) == 0x80) --size;  // not within a letter
    last_message[message.copy(last_message, size)] = '\0';
    return static_cast<bunshin_status>(code) + 1;
}

}  // namespace

void refuse(std::string_view subject, std::string_view fault, ErrorCode code) {
    throw Error{code, detail::concat(subject, ' ', fault)};
}

void check(const Status& status) {
    if (!status) throw Error(status.error());
}

void check_index(std::size_t index, std::size_t count, const char* name) {
    if (index >= count) refuse(name, detail::concat(index, " does not exist; there are ", count), ErrorCode::not_found);
}

void check_choice(std::uint32_t value, std::uint32_t last, const char* name) {
    if (value > last) refuse(name, detail::concat("is ", value, "; it must be from 0 to ", last));
}

bunshin_status run_guarded(void (*call)(const void* body), const void* body) noexcept {
    try {
        call(body);
        return BUNSHIN_OK;
    } catch (const Error& error) {
        return remember(error.code, error.message);
    } catch (const std::bad_alloc&) {
        return remember(ErrorCode::system, "out of memory");
    } catch (const std::exception& error) {
        return remember(ErrorCode::system, error.what());
    } catch (...) {
        return remember(ErrorCode::system, "a callback threw an exception");
    }
}

}  // namespace bunshin::c

const char* bunshin_last_error() { return bunshin::c::last_message; }

uint32_t bunshin_version() { return BUNSHIN_C_VERSION; }
