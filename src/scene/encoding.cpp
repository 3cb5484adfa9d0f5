#include "scene/encoding.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <fast_float/fast_float.h>
#include <utf8proc.h>

#include <cstdlib>
#include <memory>
#include <span>

#include "base/text.h"
#include "base/text_file.h"

namespace bunshin::scene {

std::string fold_name(std::string_view name) {
    if (detail::is_ascii(name)) return detail::lower_case(name);
    utf8proc_uint8_t* folded = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &folded,
                     static_cast<utf8proc_option_t>(UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
    if (size < 0) return detail::lower_case(name);
    return {reinterpret_cast<const char*>(folded), static_cast<std::size_t>(size)};
}

std::optional<std::vector<std::byte>> from_base64(const std::string& text) {
    std::vector<std::byte> bytes;
    std::string decoded;
    for (const absl::string_view piece : absl::StrSplit(text, '=')) {
        if (!absl::Base64Unescape(piece, &decoded)) return std::nullopt;
        const std::span<const std::byte> more = std::as_bytes(std::span(decoded));
        bytes.insert(bytes.end(), more.begin(), more.end());
    }
    return bytes;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double number = 0;
    const char* end = text.data() + text.size();
    const fast_float::from_chars_result result = fast_float::from_chars(text.data(), end, number);
    if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
    return number;
}

}  // namespace bunshin::scene
