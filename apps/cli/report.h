#pragma once

// Errors, warnings and other text on its way to a terminal.

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "bunshin/result.h"

namespace bunshin::cli {

inline constexpr int exit_done = 0, exit_failed = 1, exit_usage = 2;

/// Ends the program with one line on standard error and `exit_failed`.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Likewise with `exit_usage`.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// C0, DEL and C1: the code points that a terminal may act on.
inline bool is_control(std::uint32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

/// `text` with control characters and broken UTF-8 spelt out as \xNN. Print every name from a file through this.
std::string printable(std::string_view text);

/// One printable line on standard error. Threads may call these at once.
void report_error(std::string_view message);
void report_warning(std::string_view message);

/// Throws Failure if the call failed, and reports its warnings otherwise.
void check(const Status& status);

/// The value of a result, after `check`.
template <class T>
T take(Result<T> result) {
    check(result);
    return *std::move(result);
}

/// "512 B", "3.4 KiB", "1.2 MiB".
std::string format_bytes(std::size_t bytes);

}  // namespace bunshin::cli
