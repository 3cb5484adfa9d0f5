#include "cli/report.h"

#include <fmt/format.h>
#include <utf8/unchecked.h>

#include <cstdio>
#include <system_error>

namespace bunshin::cli {
namespace {

void report(std::string_view prefix, std::string_view message) {
    try {
        fmt::print(stderr, "bunshin: {}{}\n", prefix, printable(message));  // unlike fputs, right on Windows's console
    } catch (const std::system_error&) {
        std::clearerr(stderr);  // there is nowhere left to report this
    }
}

}  // namespace

std::string printable(std::string_view text) {
    std::string out;
    auto broken = utf8::find_invalid(text.begin(), text.end());
    for (auto next = text.begin(); next != text.end();) {
        auto start = next;
        if (next == broken) {
            broken = utf8::find_invalid(++next, text.end());
        } else if (!is_control(utf8::unchecked::next(next))) {
            out.append(start, next);
            continue;
        }
        for (; start != next; ++start) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
    }
    return out;
}

void report_error(std::string_view message) { report("", message); }

void report_warning(std::string_view message) { report("warning: ", message); }

void check(const Status& status) {
    if (!status) throw Failure(printable(status.error().message));
    for (const std::string& warning : status.warnings()) report_warning(warning);
}

std::string format_bytes(std::size_t bytes) {
    if (bytes < 1024) return fmt::format("{} B", bytes);
    const double kibibytes = static_cast<double>(bytes) / 1024;
    return kibibytes < 1024 ? fmt::format("{:.1f} KiB", kibibytes) : fmt::format("{:.1f} MiB", kibibytes / 1024);
}

}  // namespace bunshin::cli
