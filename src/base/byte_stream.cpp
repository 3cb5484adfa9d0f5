#include "base/byte_stream.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"

namespace bunshin::detail {

ByteWriter::ByteWriter(std::string_view kind, std::uint32_t version) {
    append(std::as_bytes(std::span(kind)));
    write(version);
}

void ByteWriter::append(std::span<const std::byte> bytes) {
    const std::size_t end = bytes_.size();
    bytes_.resize(end + bytes.size());
    std::copy(bytes.begin(), bytes.end(), bytes_.data() + end);
}

std::vector<std::byte> ByteWriter::finish() {
    write(hash_bytes(bytes_));
    return std::move(bytes_);
}

Result<ByteReader> ByteReader::open(std::span<const std::byte> bytes, std::string_view kind, std::uint32_t newest) {
    const std::span<const std::byte> label = std::as_bytes(std::span(kind));
    std::uint64_t checksum = 0;
    if (bytes.size() < label.size() + sizeof newest + sizeof checksum ||
        !std::equal(label.begin(), label.end(), bytes.begin())) {
        return Error{ErrorCode::bad_data, concat("these ", bytes.size(), " bytes are not a ", kind)};
    }
    const std::span<const std::byte> content = bytes.first(bytes.size() - sizeof checksum);
    ByteReader(bytes.last(sizeof checksum), kind).read(checksum);
    if (checksum != hash_bytes(content)) {
        return Error{ErrorCode::bad_data, concat("the ", kind, " is damaged or cut short: its checksum is wrong")};
    }
    ByteReader reader(content.subspan(label.size()), kind);
    reader.read(reader.version_);
    if (reader.version_ == 0 || reader.version_ > newest) {
        return Error{ErrorCode::unsupported, concat("the ", kind, " has version ", reader.version_,
                                                    "; this build reads versions 1 to ", newest)};
    }
    return reader;
}

void ByteReader::take(std::span<std::byte> out) {
    overrun_ = overrun_ || out.size() > left_.size();
    if (overrun_) return;
    std::copy_n(left_.begin(), out.size(), out.begin());
    left_ = left_.subspan(out.size());
}

std::size_t ByteReader::read_count(std::size_t bytes_each) {
    std::uint64_t count = 0;
    read(count);
    overrun_ = overrun_ || count > left_.size() / bytes_each;
    return overrun_ ? 0 : count;
}

Status ByteReader::finish() const {
    if (!overrun_ && left_.empty()) return {};
    return Error{ErrorCode::bad_data, concat("the ", kind_, " is damaged: its counts do not match its size")};
}

}  // namespace bunshin::detail
