#include "formats/gltf/write/binary.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/aligned.h"
#include "scene/source.h"

namespace bunshin::gltf {
namespace {

constexpr std::size_t alignment = 4;

void set_bounds(AccessorRecord& accessor, std::span<const float> numbers) {
    accessor.min.assign(numbers.begin(), numbers.begin() + static_cast<std::ptrdiff_t>(accessor.width));
    accessor.max = accessor.min;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const std::size_t axis = index % accessor.width;
        accessor.min[axis] = std::min(accessor.min[axis], numbers[index]);
        accessor.max[axis] = std::max(accessor.max[axis], numbers[index]);
    }
}

void check_length(std::size_t length) {
    if (length <= std::numeric_limits<std::uint32_t>::max()) return;
    throw scene::ImportError("a .glb file cannot pass 4 GiB", ErrorCode::limit_exceeded);
}

void append_word(std::vector<std::byte>& out, std::size_t word) {
    for (int shift = 0; shift < 32; shift += 8) out.push_back(static_cast<std::byte>(word >> shift));
}

void append_chunk(std::vector<std::byte>& out, std::uint32_t type, std::span<const std::byte> data, char padding) {
    append_word(out, detail::round_up(data.size(), alignment));
    append_word(out, type);
    out.insert(out.end(), data.begin(), data.end());
    out.resize(detail::round_up(out.size(), alignment), static_cast<std::byte>(padding));
}

}  // namespace

std::uint32_t Binary::add_view(std::span<const std::byte> data, Usage usage) {
    check_length(bytes.size() + data.size());
    views.push_back({bytes.size(), data.size(), usage});
    bytes.insert(bytes.end(), data.begin(), data.end());
    bytes.resize(detail::round_up(bytes.size(), alignment));
    return static_cast<std::uint32_t>(views.size() - 1);
}

std::uint32_t Binary::add(AccessorRecord accessor) {
    accessors.push_back(std::move(accessor));
    return static_cast<std::uint32_t>(accessors.size() - 1);
}

std::uint32_t Binary::add_floats(std::span<const float> numbers, std::size_t width, Usage usage, bool with_bounds) {
    if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
        throw scene::ImportError("it has a number that a float cannot hold");
    }
    AccessorRecord accessor{
        .view = add_view(std::as_bytes(numbers), usage), .count = numbers.size() / width, .width = width};
    if (with_bounds) set_bounds(accessor, numbers);
    return add(std::move(accessor));
}

std::uint32_t Binary::add_joints(std::span<const std::uint16_t> fours) {
    return add({add_view(std::as_bytes(fours), Usage::vertices), Component::uint16, fours.size() / 4, 4});
}

std::uint32_t Binary::add_indices(std::span<const std::uint32_t> indices) {
    if (std::ranges::max(indices) >= 0xFFFF) {  // which as 16 bits would restart a strip
        return add({add_view(std::as_bytes(indices), Usage::indices), Component::uint32, indices.size()});
    }
    const std::vector<std::uint16_t> narrow(indices.begin(), indices.end());
    return add({add_view(std::as_bytes(std::span(narrow)), Usage::indices), Component::uint16, narrow.size()});
}

std::uint32_t Binary::add_flags(std::span<const float> numbers) {
    std::vector<std::byte> flags(numbers.size());
    std::ranges::transform(numbers, flags.begin(), [](float number) { return static_cast<std::byte>(number != 0); });
    return add({add_view(flags, Usage::other), Component::uint8, flags.size()});
}

std::uint32_t Binary::add_offsets(std::size_t count, std::span<const std::uint32_t> vertices,
                                  std::span<const Vec3> offsets) {
    std::vector<std::size_t> order(offsets.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return vertices[index]; });
    std::vector<std::uint32_t> moved;
    std::vector<float> values;
    for (std::size_t next = 0; next < order.size();) {
        const std::uint32_t vertex = vertices[order[next]];
        Vec3 sum;
        for (; next < order.size() && vertices[order[next]] == vertex; ++next) sum = sum + offsets[order[next]];
        if (sum == Vec3{}) continue;
        moved.push_back(vertex);
        for (const float part : {sum.x, sum.y, sum.z}) values.push_back(std::isfinite(part) ? part : 0);
    }
    if (moved.size() > count / 2) {
        std::vector<float> dense(3 * count);
        for (std::size_t i = 0; i < moved.size(); ++i)
            std::copy_n(&values[3 * i], 3, &dense[std::size_t{3} * moved[i]]);
        return add_floats(dense, 3, Usage::vertices, true);
    }
    AccessorRecord accessor{.count = count, .width = 3, .sparse_count = moved.size()};
    values.resize(values.size() + 3);  // the zeros count for the bounds
    set_bounds(accessor, values);
    values.resize(values.size() - 3);
    if (!moved.empty()) {
        accessor.sparse_indices = add_view(std::as_bytes(std::span(moved)), Usage::other);
        accessor.sparse_values = add_view(std::as_bytes(std::span(values)), Usage::other);
    }
    return add(std::move(accessor));
}

std::vector<std::byte> make_glb(std::string_view json, std::span<const std::byte> binary) {
    const std::size_t length = glb_header_size + chunk_header_size + detail::round_up(json.size(), alignment) +
                               (binary.empty() ? 0 : chunk_header_size + detail::round_up(binary.size(), alignment));
    check_length(length);
    std::vector<std::byte> file;
    file.reserve(length);
    append_word(file, glb_magic);
    append_word(file, 2);
    append_word(file, length);
    append_chunk(file, json_chunk_type, std::as_bytes(std::span(json)), ' ');
    if (!binary.empty()) append_chunk(file, binary_chunk_type, binary, 0);
    return file;
}

}  // namespace bunshin::gltf
