#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace bunshin::fbx {

/// Decodes text that comes in pieces, which may be cut anywhere or padded one by one.
class Base64Decoder {
public:
    /// False if the piece is not base64.
    bool append(std::string_view piece, std::vector<std::byte>& out);

private:
    std::uint32_t bits_ = 0;
    int bit_count_ = 0;
};

}  // namespace bunshin::fbx
