#include "formats/x/vertex_data.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "base/text.h"
#include "formats/x/values.h"
#include "scene/colors.h"

namespace bunshin::x {
namespace {

using detail::concat;

enum class Coding : std::uint8_t { single, half, whole, signed_whole, fraction, signed_fraction };

struct Layout {
    unsigned components, bits;
    Coding coding;
    std::size_t dwords() const { return (components * bits + 31) / 32; }
};

/// By D3DDECLTYPE.
constexpr Layout layouts[] = {
    {1, 32, Coding::single},
    {2, 32, Coding::single},
    {3, 32, Coding::single},
    {4, 32, Coding::single},
    {4, 8, Coding::fraction},
    {4, 8, Coding::whole},
    {2, 16, Coding::signed_whole},
    {4, 16, Coding::signed_whole},
    {4, 8, Coding::fraction},
    {2, 16, Coding::signed_fraction},
    {4, 16, Coding::signed_fraction},
    {2, 16, Coding::fraction},
    {4, 16, Coding::fraction},
    {3, 10, Coding::whole},
    {3, 10, Coding::signed_fraction},
    {2, 16, Coding::half},
    {4, 16, Coding::half},
    {0, 0, Coding::whole},
};
constexpr std::uint32_t float1 = 0, float2 = 1, float3 = 2, float4 = 3, packed_argb = 4, unused = 17;

/// D3DDECLUSAGE.
enum Usage : std::uint32_t { normal = 3, point_size = 4, uv = 5, tangent = 6, binormal = 7, color = 10 };

struct Element {
    std::uint32_t type = 0, usage = 0, set = 0;
};

float decode_half(std::uint32_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto mantissa = static_cast<float>(bits & 1023);
    const float size = exponent == 0 ? std::ldexp(mantissa, -24) : std::ldexp(1024 + mantissa, exponent - 25);
    return bits & 0x8000 ? -size : size;
}

float decode_component(const Layout& layout, const std::uint32_t* data, unsigned component) {
    if (layout.coding == Coding::single) return std::bit_cast<float>(data[component]);
    const unsigned first = component * layout.bits;
    const std::uint32_t largest = (1u << layout.bits) - 1, bits = data[first / 32] >> (first % 32) & largest;
    const auto whole = static_cast<float>(bits);
    const float signed_whole = bits > largest / 2 ? whole - static_cast<float>(largest + 1) : whole;
    switch (layout.coding) {
        case Coding::half:
            return decode_half(bits);
        case Coding::signed_whole:
            return signed_whole;
        case Coding::fraction:
            return whole / static_cast<float>(largest);
        case Coding::signed_fraction:
            return std::max(signed_whole / static_cast<float>(largest >> 1), -1.0f);
        default:
            return whole;
    }
}

/// One element of every vertex. Returns whether all its numbers were finite; the others become 0.
bool decode(std::uint32_t type, std::span<const std::uint32_t> data, std::size_t stride, std::span<Vec4> out) {
    bool finite = true;
    for (std::size_t vertex = 0; vertex < out.size(); ++vertex) {
        float parts[4] = {0, 0, 0, 1};
        for (unsigned component = 0; component < layouts[type].components; ++component) {
            const float part = decode_component(layouts[type], &data[vertex * stride], component);
            finite = finite && std::isfinite(part);
            parts[component] = std::isfinite(part) ? part : 0;
        }
        if (type == packed_argb) std::swap(parts[0], parts[2]);
        out[vertex] = {parts[0], parts[1], parts[2], parts[3]};
    }
    return finite;
}

template <class T, class Convert>
void store(std::span<const Vec4> values, std::vector<T>& out, Convert convert) {
    out.resize(values.size());
    std::transform(values.begin(), values.end(), out.begin(), convert);
}

/// Returns whether the element has a use.
bool store(const Element& element, std::span<const Vec4> values, VertexData& out) {
    const auto direction = [](Vec4 v) { return normalize(Vec3{v.x, v.y, -v.z}); };
    const auto linear = [](float value) { return scene::srgb_to_linear(std::clamp(value, 0.0f, 1.0f)); };
    if (element.usage == uv) {
        store(values, out.uv_sets[element.set], [](Vec4 v) { return Vec2{v.x, v.y}; });
        return true;
    }
    if (element.usage == color) {
        store(values, element.set == 0 ? out.colors : out.further_colors[element.set], [&](Vec4 v) {
            return Color{linear(v.x), linear(v.y), linear(v.z), v.w};
        });
        return true;
    }
    if (element.set != 0) return false;
    switch (element.usage) {
        case normal:
            store(values, out.normals, direction);
            return true;
        case tangent:
            store(values, out.tangents, direction);
            return true;
        case binormal:
            store(values, out.binormals, direction);
            return true;
        default:
            return false;
    }
}

void read_buffer(const Document& document, const Record& record, Values& values, std::span<const Element> elements,
                 std::size_t vertices, VertexData& out) {
    std::vector<std::uint32_t> data(values.count("DWORDs", 1));
    for (std::uint32_t& dword : data) dword = values.dword();
    values.finish();
    std::size_t stride = 0;
    for (const Element& element : elements) stride += layouts[element.type].dwords();
    if (data.size() != stride * vertices) {
        document.warn(record, concat("has ", data.size(), " DWORDs, where ", vertices, " vertices need ",
                                     stride * vertices, "; it is left out"));
        return;
    }
    if (data.empty()) return;

    std::vector<Vec4> decoded(vertices);
    std::span<const std::uint32_t> rest = data;
    for (const Element& element : elements) {
        if (element.type == unused) continue;
        if (!decode(element.type, rest, stride, decoded)) {
            document.warn(record, "has numbers that are not finite; they are read as 0");
        }
        if (!store(element, decoded, out)) {
            document.warn(record, concat("has an element of usage ", element.usage, " and index ", element.set,
                                         ", which is left out"));
        }
        rest = rest.subspan(layouts[element.type].dwords());
    }
}

}  // namespace

void read_decl_data(const Document& document, const Record& record, std::size_t vertices, VertexData& out) {
    Values values(document, record);
    std::vector<Element> elements(values.count("elements", 4));
    for (Element& element : elements) {
        element.type = values.index("element type", std::size(layouts));
        values.dword();  // the tessellator's method
        element.usage = values.dword();
        element.set = values.dword();
    }
    read_buffer(document, record, values, elements, vertices, out);
}

void read_fvf_data(const Document& document, const Record& record, std::size_t vertices, VertexData& out) {
    Values values(document, record);
    const std::uint32_t fvf = values.dword();
    std::vector<Element> elements;
    if (fvf & 0x10) elements.push_back({float3, normal, 0});
    if (fvf & 0x20) elements.push_back({float1, point_size, 0});
    if (fvf & 0x40) elements.push_back({packed_argb, color, 0});
    if (fvf & 0x80) elements.push_back({packed_argb, color, 1});
    constexpr std::uint32_t uv_types[] = {float2, float3, float4, float1};
    for (std::uint32_t set = 0; set < std::min(fvf >> 8 & 15, 8u); ++set) {
        elements.push_back({uv_types[fvf >> (16 + 2 * set) & 3], uv, set});
    }
    read_buffer(document, record, values, elements, vertices, out);
}

}  // namespace bunshin::x
