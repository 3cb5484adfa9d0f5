// MSZIP: a size, then blocks that each hold a whole raw DEFLATE stream and may refer to the 32 KiB before them.

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/text.h"
#include "formats/x/encodings.h"
#include "scene/little_endian.h"

namespace bunshin::x {
namespace {

using detail::concat;
using scene::little_endian;

constexpr std::size_t window_size = 32768;

struct Block {
    std::size_t offset = 0, inflated_size = 0;
    std::string_view data;
};

[[noreturn]] void fail(std::size_t offset, std::string_view cause) {
    throw scene::ImportError(concat("byte ", header_size + offset, ": ", cause));
}

std::vector<Block> list_blocks(std::string_view body, scene::Source& source) {
    if (body.size() < 4) fail(body.size(), "the compressed file is cut short");
    const std::size_t declared = little_endian<std::uint32_t>(body.data());
    std::vector<Block> blocks;
    std::size_t total = 0;
    for (std::size_t at = 4; at < body.size();) {
        const std::string_view rest = body.substr(at);
        if (rest.size() < 6 || rest.substr(4, 2) != "CK") {
            if (total + header_size < declared) fail(at, "a compressed block lacks its 'CK' mark");
            source.warnings.add(concat("byte ", header_size + at, ": what follows the last block is ignored"));
            break;
        }
        const std::size_t inflated = little_endian<std::uint16_t>(rest.data());
        const std::size_t stored = little_endian<std::uint16_t>(rest.data() + 2);
        if (stored < 2 || stored > rest.size() - 4) fail(at, "a compressed block is cut short");
        if (inflated > window_size) fail(at, concat("a compressed block claims ", inflated, " bytes, over 32768"));
        source.expand(inflated + sizeof(Block));
        blocks.push_back({at, inflated, rest.substr(6, stored - 2)});
        total += inflated;
        at += 4 + stored;
    }
    if (total + header_size < declared) {
        fail(body.size(), concat("the file is cut short: it holds ", total + header_size, " of ", declared, " bytes"));
    }
    return blocks;
}

}  // namespace

std::string inflate_mszip(std::string_view body, scene::Source& source) {
    const std::vector<Block> blocks = list_blocks(body, source);
    z_stream stream{};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> ender(&stream, inflateEnd);

    std::string out;
    for (const Block& block : blocks) {
        const std::size_t done = out.size(), window = std::min(done, window_size);
        out.resize(done + block.inflated_size);
        auto* next = reinterpret_cast<Bytef*>(out.data()) + done;
        inflateReset(&stream);
        if (window > 0) inflateSetDictionary(&stream, next - window, static_cast<uInt>(window));
        stream.next_in = reinterpret_cast<const Bytef*>(block.data.data());
        stream.avail_in = static_cast<uInt>(block.data.size());
        stream.next_out = next;
        stream.avail_out = static_cast<uInt>(block.inflated_size);
        if (inflate(&stream, Z_FINISH) != Z_STREAM_END || stream.avail_out != 0) {
            fail(block.offset,
                 concat("a compressed block is damaged: ", stream.msg ? stream.msg : "its size is wrong"));
        }
    }
    return out;
}

}  // namespace bunshin::x
