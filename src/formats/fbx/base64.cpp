#include "formats/fbx/base64.h"

#include <array>

namespace bunshin::fbx {
namespace {

constexpr std::uint8_t not_a_digit = 0xFF;

constexpr std::array<std::uint8_t, 256> digit_values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> values{};
    values.fill(not_a_digit);
    for (std::size_t i = 0; i < digits.size(); ++i)
        values[static_cast<unsigned char>(digits[i])] = static_cast<std::uint8_t>(i);
    return values;
}();

}  // namespace

bool Base64Decoder::append(std::string_view piece, std::vector<std::byte>& out) {
    const std::size_t before = out.size();
    out.resize(before + piece.size() * 3 / 4 + 1);
    // Local copies, which a store to `out` cannot alias.
    std::byte* next = out.data() + before;
    std::uint32_t bits = bits_;
    int bit_count = bit_count_;
    for (const char letter : piece) {
        const auto code = static_cast<unsigned char>(letter);
        if (digit_values[code] == not_a_digit) {
            if (letter != '=' && code > ' ') return false;
            if (letter == '=') bit_count = 0;
            continue;
        }
        bits = bits << 6 | digit_values[code];
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        *next++ = static_cast<std::byte>(bits >> bit_count);
    }
    bits_ = bits;
    bit_count_ = bit_count;
    out.resize(static_cast<std::size_t>(next - out.data()));
    return true;
}

}  // namespace bunshin::fbx
