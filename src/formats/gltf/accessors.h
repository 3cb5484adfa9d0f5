#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "bunshin/math.h"
#include "formats/gltf/buffers.h"
#include "formats/gltf/constants.h"

namespace bunshin::gltf {

/// An accessor's elements, decoded. Every number is finite.
struct Array {
    std::size_t width = 1;  ///< Numbers in an element.
    std::vector<float> numbers;

    std::size_t size() const { return numbers.size() / width; }
    const float* operator[](std::size_t element) const { return &numbers[element * width]; }
    Vec3 vec3(std::size_t element) const { return {(*this)[element][0], (*this)[element][1], (*this)[element][2]}; }
};
using ArrayPtr = std::shared_ptr<const Array>;

/// A morph target's accessor, without its zeros.
struct Offsets {
    std::size_t count = 0;                ///< Of its elements, zeros included.
    std::vector<std::uint32_t> vertices;  ///< Rising.
    std::vector<Vec3> values;

    Vec3 at(std::uint32_t vertex) const;
};
using OffsetsPtr = std::shared_ptr<const Offsets>;
/// What each element that is stored counts against the limit.
inline constexpr std::size_t offset_bytes = sizeof(std::uint32_t) + sizeof(Vec3);

/// One stored number. Signed normalised values stop at -1.
float read_number(const std::byte* at, Component component, bool normalized);

/// Replaces what is not finite by 0, with a warning that names the accessor.
void repair_numbers(Array& array, std::size_t accessor, scene::Warnings& warnings);

class Accessors {
public:
    Accessors(const Value& root, Buffers& buffers, scene::Source& source)
        : list_(root["accessors"]), buffers_(buffers), source_(source) {}

    /// Each accessor is decoded once, until `forget`.
    ArrayPtr array(const Value& reference);
    /// Likewise, if its elements have this many numbers.
    ArrayPtr array(const Value& reference, std::size_t width);
    /// For scalars that a float would round.
    std::vector<std::uint32_t> indices(const Value& reference);
    /// Takes memory only for the elements that are not zero. Each is decoded once, until `forget`.
    OffsetsPtr offsets(const Value& reference);
    void forget();

private:
    template <class T>
    std::vector<T> decode(const Value& accessor, std::size_t width);
    template <class T>
    void apply_sparse(const Value& accessor, std::size_t width, std::vector<T>& numbers);
    OffsetsPtr stored_offsets(const Value& accessor, std::size_t index, std::size_t width);

    Value list_;
    Buffers& buffers_;
    scene::Source& source_;
    std::map<std::uint32_t, ArrayPtr> decoded_;
    std::map<std::uint32_t, OffsetsPtr> offsets_;
    /// By where and how the numbers lie, since sparse accessors may all start from one view.
    std::map<std::array<std::size_t, 6>, OffsetsPtr> stored_offsets_;
};

/// Throws, naming `reference`, unless the array's elements have from `least` to `most` numbers.
void check_width(const Array& array, const Value& reference, std::size_t least, std::size_t most);

}  // namespace bunshin::gltf
