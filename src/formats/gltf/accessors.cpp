#include "formats/gltf/accessors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/text.h"

namespace bunshin::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are stored");

using detail::concat;

template <class T>
T load(const std::byte* at) {
    T value;
    std::memcpy(&value, at, sizeof value);
    return value;
}

template <class T>
float load_integer(const std::byte* at, bool normalized) {
    const auto value = static_cast<float>(load<T>(at));
    return normalized ? std::max(value / static_cast<float>(std::numeric_limits<T>::max()), -1.0f) : value;
}

/// Where an accessor's numbers lie; all of them are inside their view.
struct Elements {
    const std::byte* first = nullptr;
    std::size_t stride = 0;
    Component component = Component::float32;
    bool normalized = false;

    void read(std::size_t element, std::span<float> out) const {
        for (std::size_t index = 0; index < out.size(); ++index) {
            out[index] = read_number(first + element * stride + index * size_of(component), component, normalized);
        }
    }

    void read(std::size_t element, std::span<std::uint32_t> out) const {
        out[0] = 0;
        std::memcpy(out.data(), first + element * stride, size_of(component));
    }
};

Component component_of(const Value& owner) {
    const std::size_t code = owner["componentType"].whole();
    if (code < static_cast<std::size_t>(Component::int8) || code > static_cast<std::size_t>(Component::float32)) {
        owner["componentType"].fail("is not a component type");
    }
    return static_cast<Component>(code);
}

Component index_component_of(const Value& owner) {
    const Component component = component_of(owner);
    if (component == Component::float32) owner["componentType"].fail("is not an integer type");
    return component;
}

std::size_t width_of(const Value& accessor) {
    constexpr std::pair<std::string_view, std::size_t> types[] = {
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    for (const auto& [name, width] : types) {
        if (accessor["type"].text() == name) return width;
    }
    accessor["type"].fail("is not SCALAR, VEC2, VEC3, VEC4 or MAT4");
}

/// `owner` has `bufferView` and `byteOffset`.
Elements locate(const Value& owner, Buffers& buffers, std::size_t count, std::size_t width, Component component) {
    const View view = buffers.view(owner["bufferView"]);
    const std::size_t size = width * size_of(component), offset = owner["byteOffset"].whole(0);
    const std::size_t stride = view.stride != 0 ? view.stride : size;
    if (stride < size) owner.fail(concat("has elements of ", size, " bytes in a view whose stride is ", stride));
    const std::size_t end = count == 0 ? offset : offset + (count - 1) * stride + size;
    if (end > view.bytes.size()) owner.fail(concat("ends at byte ", end, " of a view that has ", view.bytes.size()));
    return {view.bytes.data() + offset, stride, component};
}

/// The elements that a sparse accessor replaces.
struct Sparse {
    Sparse(const Value& accessor, std::size_t width, Buffers& buffers)
        : json(accessor["sparse"]), count(json["count"].whole()), whole_count(accessor["count"].whole()) {
        if (count > whole_count) json["count"].fail("is above the accessor's own");
        places = locate(json["indices"], buffers, count, 1, index_component_of(json["indices"]));
        values = locate(json["values"], buffers, count, width, component_of(accessor));
        values.normalized = accessor["normalized"].flag(false);
    }

    std::uint32_t place(std::size_t element) const {
        std::uint32_t found = 0;
        places.read(element, {&found, 1});
        if (found >= whole_count) json.fail(concat("replaces element ", found, ", which does not exist"));
        return found;
    }

    Value json;
    std::size_t count, whole_count;
    Elements places, values;
};

void warn_of_repair(std::size_t accessor, scene::Warnings& warnings) {
    warnings.add(concat("accessors[", accessor, "] holds NaN or infinity, which is replaced by 0"));
}

Vec3 read_offset(const Elements& elements, std::size_t element, bool& repaired) {
    float parts[3];
    elements.read(element, parts);
    for (float& part : parts) {
        repaired |= !std::isfinite(part);
        if (!std::isfinite(part)) part = 0;
    }
    return {parts[0], parts[1], parts[2]};
}

}  // namespace

float read_number(const std::byte* at, Component component, bool normalized) {
    switch (component) {
        case Component::int8:
            return load_integer<std::int8_t>(at, normalized);
        case Component::uint8:
            return load_integer<std::uint8_t>(at, normalized);
        case Component::int16:
            return load_integer<std::int16_t>(at, normalized);
        case Component::uint16:
            return load_integer<std::uint16_t>(at, normalized);
        case Component::int32:
            return load_integer<std::int32_t>(at, normalized);
        case Component::uint32:
            return load_integer<std::uint32_t>(at, normalized);
        case Component::float32:
            break;
    }
    return load<float>(at);
}

void repair_numbers(Array& array, std::size_t accessor, scene::Warnings& warnings) {
    const auto is_broken = [](float number) { return !std::isfinite(number); };
    if (std::ranges::none_of(array.numbers, is_broken)) return;
    std::ranges::replace_if(array.numbers, is_broken, 0.0f);
    warn_of_repair(accessor, warnings);
}

void check_width(const Array& array, const Value& reference, std::size_t least, std::size_t most) {
    if (array.width >= least && array.width <= most) return;
    reference.fail(concat("refers to elements of ", array.width, " numbers, not ", most));
}

Vec3 Offsets::at(std::uint32_t vertex) const {
    const auto found = std::ranges::lower_bound(vertices, vertex);
    return found != vertices.end() && *found == vertex ? values[found - vertices.begin()] : Vec3{};
}

template <class T>
void Accessors::apply_sparse(const Value& accessor, std::size_t width, std::vector<T>& numbers) {
    const Sparse sparse(accessor, width, buffers_);
    for (std::size_t element = 0; element < sparse.count; ++element) {
        sparse.values.read(element, std::span(numbers).subspan(sparse.place(element) * width, width));
    }
}

template <class T>
std::vector<T> Accessors::decode(const Value& accessor, std::size_t width) {
    const std::size_t count = accessor["count"].whole();
    Elements elements;
    if (accessor["bufferView"]) {
        elements = locate(accessor, buffers_, count, width, component_of(accessor));
        elements.normalized = accessor["normalized"].flag(false);
    } else if (count > source_.bytes.size() + source_.expanded_bytes) {
        accessor["count"].fail("is far beyond the file's size");
    }
    source_.expand(count, width * sizeof(T));
    std::vector<T> numbers(count * width);
    for (std::size_t element = 0; element < count && elements.first != nullptr; ++element) {
        elements.read(element, std::span(numbers).subspan(element * width, width));
    }
    if (accessor["sparse"]) apply_sparse(accessor, width, numbers);
    return numbers;
}

ArrayPtr Accessors::array(const Value& reference) {
    const std::uint32_t index = reference.index(list_.size());
    if (const auto known = decoded_.find(index); known != decoded_.end()) return known->second;
    auto array = std::make_shared<Array>();
    array->width = width_of(list_.at(index));
    array->numbers = decode<float>(list_.at(index), array->width);
    repair_numbers(*array, index, source_.warnings);
    return decoded_[index] = array;
}

ArrayPtr Accessors::array(const Value& reference, std::size_t width) {
    ArrayPtr decoded = array(reference);
    check_width(*decoded, reference, width, width);
    return decoded;
}

OffsetsPtr Accessors::stored_offsets(const Value& accessor, std::size_t index, std::size_t width) {
    const std::size_t count = accessor["count"].whole();
    if (!accessor["bufferView"]) return std::make_shared<Offsets>(Offsets{count});
    Elements elements = locate(accessor, buffers_, count, width, component_of(accessor));
    elements.normalized = accessor["normalized"].flag(false);
    OffsetsPtr& known = stored_offsets_[{accessor["bufferView"].whole(), accessor["byteOffset"].whole(0), count, width,
                                         static_cast<std::size_t>(elements.component), elements.normalized ? 1u : 0u}];
    if (known) return known;
    source_.expand(count, offset_bytes);  // zeros take no room, but counting them bounds the time
    Offsets offsets{count};
    bool repaired = false;
    for (std::size_t element = 0; element < count; ++element) {
        const Vec3 offset = read_offset(elements, element, repaired);
        if (offset == Vec3{}) continue;
        offsets.vertices.push_back(static_cast<std::uint32_t>(element));
        offsets.values.push_back(offset);
    }
    if (repaired) warn_of_repair(index, source_.warnings);
    offsets.vertices.shrink_to_fit();
    offsets.values.shrink_to_fit();
    return known = std::make_shared<Offsets>(std::move(offsets));
}

OffsetsPtr Accessors::offsets(const Value& reference) {
    const std::uint32_t index = reference.index(list_.size());
    if (const auto known = offsets_.find(index); known != offsets_.end()) return known->second;
    const Value accessor = list_.at(index);
    const std::size_t width = width_of(accessor);
    check_width({.width = width}, reference, 3, 4);
    const OffsetsPtr stored = stored_offsets(accessor, index, width);
    if (!accessor["sparse"]) return offsets_[index] = stored;

    const Sparse sparse(accessor, width, buffers_);
    source_.expand(stored->vertices.size() + sparse.count, offset_bytes);
    std::vector<std::pair<std::uint32_t, Vec3>> all;
    all.reserve(stored->vertices.size() + sparse.count);
    for (std::size_t i = 0; i < stored->vertices.size(); ++i) all.emplace_back(stored->vertices[i], stored->values[i]);
    bool repaired = false;
    for (std::size_t i = 0; i < sparse.count; ++i)
        all.emplace_back(sparse.place(i), read_offset(sparse.values, i, repaired));
    if (repaired) warn_of_repair(index, source_.warnings);
    std::ranges::stable_sort(all, {}, &std::pair<std::uint32_t, Vec3>::first);
    Offsets merged{stored->count};
    for (std::size_t i = 0; i < all.size(); ++i) {
        const bool replaced = i + 1 < all.size() && all[i + 1].first == all[i].first;
        if (replaced || all[i].second == Vec3{}) continue;
        merged.vertices.push_back(all[i].first);
        merged.values.push_back(all[i].second);
    }
    return offsets_[index] = std::make_shared<Offsets>(std::move(merged));
}

void Accessors::forget() {
    decoded_.clear();
    offsets_.clear();
    stored_offsets_.clear();
}

std::vector<std::uint32_t> Accessors::indices(const Value& reference) {
    const Value accessor = list_.item(reference);
    if (width_of(accessor) != 1) reference.fail("does not refer to scalars");
    index_component_of(accessor);
    return decode<std::uint32_t>(accessor, 1);
}

}  // namespace bunshin::gltf
