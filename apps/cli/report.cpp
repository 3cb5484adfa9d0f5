#include "cli/report.h"

#include <fmt/core.h>

#include <cstdio>

namespace bunshin::cli {
namespace {

unsigned byte_at(std::string_view text, std::size_t index) { return static_cast<unsigned char>(text[index]); }

/// C0, DEL and C1: what a terminal may act on.
bool is_control(std::string_view character) {
    const unsigned first = byte_at(character, 0);
    return first < 0x20 || first == 0x7F || (first == 0xC2 && byte_at(character, 1) < 0xA0);
}

void report(std::string_view prefix, std::string_view message) {
    std::fputs(fmt::format("bunshin: {}{}\n", prefix, printable(message)).c_str(), stderr);
}

}  // namespace

std::size_t utf8_length(std::string_view text) {
    if (text.empty()) return 0;
    const unsigned first = byte_at(text, 0);
    if (first < 0x80) return 1;
    if (first < 0xC2 || first > 0xF4) return 0;
    const std::size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    if (text.size() < length) return 0;
    unsigned code = first & (0x7Fu >> length);
    for (std::size_t index = 1; index < length; ++index) {
        if ((byte_at(text, index) & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte_at(text, index) & 0x3F);
    }
    const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    const bool surrogate = code >= 0xD800 && code < 0xE000;
    return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

std::string printable(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const std::size_t length = utf8_length(text);
        const bool plain = length > 0 && !is_control(text);
        out += plain ? std::string(text.substr(0, length)) : fmt::format("\\x{:02x}", byte_at(text, 0));
        text.remove_prefix(plain ? length : 1);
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
