#include "crowd_renderer.h"

#include <d3dcompiler.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

using namespace bunshin;

namespace {

// Palettes lie in a texture, 1,024 matrices to a row. A StructuredBuffer would be the plain choice, but the shader
// compiler of Wine 8 has no buffers, SV_InstanceID or calls of functions.
constexpr UINT matrices_per_row = 1024;

constexpr std::string_view shader_source = R"(
cbuffer Frame : register(b0) { float4 clip_x, clip_y, clip_z, clip_w, to_sun; };
Texture2D<float4> palettes : register(t0);
Texture2D<float4> picture : register(t1);
SamplerState smooth : register(s0);

struct Vertex {
    float3 position : POSITION, normal : NORMAL;
    float2 uv : TEXCOORD;
    float4 color : COLOR, entries : ENTRIES, weights : WEIGHTS;
    float4 world_x : WORLD0, world_y : WORLD1, world_z : WORLD2;
    float4 diffuse : DIFFUSE, ambient : AMBIENT, emissive : EMISSIVE;
    float first_matrix : FIRST;
};

struct Pixel {
    float4 position : SV_Position;
    float3 normal : NORMAL, diffuse : DIFFUSE, ambient : AMBIENT, emissive : EMISSIVE;
    float2 uv : TEXCOORD;
};

#define ROW(k, row) palettes.Load(int3(columns.k + row, lines.k, 0)) * v.weights.k
#define TIMES(a, b, c, p) float3(dot(a, p), dot(b, p), dot(c, p))

Pixel vertex_main(Vertex v) {
    float4 indices = v.entries + v.first_matrix;
    float4 lines = floor(indices / 1024);
    float4 columns = 3 * (indices - 1024 * lines);
    float4 x = ROW(x, 0) + ROW(y, 0) + ROW(z, 0) + ROW(w, 0);
    float4 y = ROW(x, 1) + ROW(y, 1) + ROW(z, 1) + ROW(w, 1);
    float4 z = ROW(x, 2) + ROW(y, 2) + ROW(z, 2) + ROW(w, 2);
    float4 place = float4(v.position, 1), normal = float4(v.normal, 0);
    place.xyz = TIMES(x, y, z, place);
    place.xyz = TIMES(v.world_x, v.world_y, v.world_z, place);
    normal.xyz = TIMES(x, y, z, normal);
    Pixel p;
    p.position = float4(TIMES(clip_x, clip_y, clip_z, place), dot(clip_w, place));
    p.normal = normalize(TIMES(v.world_x, v.world_y, v.world_z, normal));
    p.diffuse = v.color.rgb * v.diffuse.rgb;
    p.ambient = v.ambient.rgb;
    p.emissive = v.emissive.rgb;
    p.uv = v.uv;
    return p;
}

float4 pixel_main(Pixel p) : SV_Target {
    float3 light = 0.4 * p.ambient + max(dot(normalize(p.normal), to_sun.xyz), 0);
    return float4(picture.Sample(smooth, p.uv).rgb * p.diffuse * light + p.emissive, 1);
}
)";

struct Constants {
    Mat4 view_projection;
    Vec4 to_sun;
};

struct Vertex {
    Vec3 position, normal;
    Vec2 uv;
    Color color;
    float entries[4] = {}, weights[4] = {};
};

struct Instance {
    Mat3x4 world;
    Color diffuse, ambient, emissive;
    float first_matrix = 0;
};

constexpr D3D11_INPUT_ELEMENT_DESC element(const char* name, UINT index, DXGI_FORMAT format, UINT slot) {
    const auto rate = slot == 0 ? D3D11_INPUT_PER_VERTEX_DATA : D3D11_INPUT_PER_INSTANCE_DATA;
    return {name, index, format, slot, D3D11_APPEND_ALIGNED_ELEMENT, rate, slot};
}

constexpr DXGI_FORMAT float1 = DXGI_FORMAT_R32_FLOAT, float2 = DXGI_FORMAT_R32G32_FLOAT,
                      float3 = DXGI_FORMAT_R32G32B32_FLOAT, float4 = DXGI_FORMAT_R32G32B32A32_FLOAT;

constexpr D3D11_INPUT_ELEMENT_DESC elements[] = {
    element("POSITION", 0, float3, 0), element("NORMAL", 0, float3, 0),  element("TEXCOORD", 0, float2, 0),
    element("COLOR", 0, float4, 0),    element("ENTRIES", 0, float4, 0), element("WEIGHTS", 0, float4, 0),
    element("WORLD", 0, float4, 1),    element("WORLD", 1, float4, 1),   element("WORLD", 2, float4, 1),
    element("DIFFUSE", 0, float4, 1),  element("AMBIENT", 0, float4, 1), element("EMISSIVE", 0, float4, 1),
    element("FIRST", 0, float1, 1)};

ComPtr<ID3DBlob> compile(const char* entry, const char* profile) {
    ComPtr<ID3DBlob> code, errors;
    const HRESULT result = D3DCompile(shader_source.data(), shader_source.size(), entry, nullptr, nullptr, entry,
                                      profile, 0, 0, &code, &errors);
    check(result, errors ? static_cast<const char*>(errors->GetBufferPointer()) : entry);
    return code;
}

std::vector<Vertex> vertices_of(const Mesh& mesh) {
    std::vector<Vertex> vertices(mesh.positions.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        Vertex& vertex = vertices[i] = {mesh.positions[i], mesh.normals[i]};
        if (!mesh.uv_sets.empty()) vertex.uv = mesh.uv_sets[0][i];
        if (!mesh.colors.empty()) vertex.color = mesh.colors[i];
        float sum = 0;
        for (std::size_t k = 0; k < std::min(mesh.influences, 4u); ++k) {
            vertex.entries[k] = mesh.entries[i * mesh.influences + k];
            sum += vertex.weights[k] = mesh.weights[i * mesh.influences + k];
        }
        for (float& weight : vertex.weights) weight /= sum;
    }
    return vertices;
}

}  // namespace

void check(HRESULT result, const char* what) {
    if (FAILED(result)) throw std::runtime_error(std::string(what) + ": error " + std::to_string(result));
}

CrowdRenderer::CrowdRenderer(ID3D11Device* device) : device_(device) {
    device->GetImmediateContext(&context_);
    const ComPtr<ID3DBlob> vertex = compile("vertex_main", "vs_4_0"), pixel = compile("pixel_main", "ps_4_0");
    check(device->CreateVertexShader(vertex->GetBufferPointer(), vertex->GetBufferSize(), nullptr, &vertex_shader_),
          "vertex shader");
    check(device->CreatePixelShader(pixel->GetBufferPointer(), pixel->GetBufferSize(), nullptr, &pixel_shader_),
          "pixel shader");
    check(device->CreateInputLayout(elements, std::size(elements), vertex->GetBufferPointer(), vertex->GetBufferSize(),
                                    &layout_),
          "input layout");
    const D3D11_SAMPLER_DESC sampler{.Filter = D3D11_FILTER_MIN_MAG_MIP_LINEAR,
                                     .AddressU = D3D11_TEXTURE_ADDRESS_WRAP,
                                     .AddressV = D3D11_TEXTURE_ADDRESS_WRAP,
                                     .AddressW = D3D11_TEXTURE_ADDRESS_WRAP,
                                     .ComparisonFunc = D3D11_COMPARISON_NEVER,
                                     .MaxLOD = D3D11_FLOAT32_MAX};
    check(device->CreateSamplerState(&sampler, &sampler_), "sampler");
    for (int i = 0; i < 3; ++i) {
        const D3D11_RASTERIZER_DESC state{.FillMode = D3D11_FILL_SOLID,
                                          .CullMode = i == 2 ? D3D11_CULL_NONE : D3D11_CULL_BACK,
                                          .FrontCounterClockwise = i == 1,
                                          .DepthClipEnable = TRUE};
        check(device->CreateRasterizerState(&state, &culling_[i]), "rasteriser state");
    }
    const Constants constants{};
    constants_ = make_buffer(D3D11_BIND_CONSTANT_BUFFER, std::as_bytes(std::span(&constants, 1)));
}

ComPtr<ID3D11Buffer> CrowdRenderer::make_buffer(UINT binding, std::span<const std::byte> bytes) const {
    const D3D11_BUFFER_DESC description{.ByteWidth = static_cast<UINT>(bytes.size()), .BindFlags = binding};
    const D3D11_SUBRESOURCE_DATA data{bytes.data()};
    ComPtr<ID3D11Buffer> buffer;
    check(device_->CreateBuffer(&description, &data, &buffer), "buffer");
    return buffer;
}

const CrowdRenderer::MeshBuffers& CrowdRenderer::buffers_of(const DrawBatch& batch) {
    MeshBuffers& buffers = meshes_[{batch.model, batch.mesh}];
    if (!buffers.vertices) {
        const Mesh& mesh = batch.model->meshes()[batch.mesh];
        const std::vector<Vertex> vertices = vertices_of(mesh);
        buffers = {make_buffer(D3D11_BIND_VERTEX_BUFFER, std::as_bytes(std::span(vertices))),
                   make_buffer(D3D11_BIND_INDEX_BUFFER, std::as_bytes(std::span(mesh.indices)))};
    }
    return buffers;
}

ID3D11ShaderResourceView* CrowdRenderer::view_of(const TexturePtr& texture) {
    ComPtr<ID3D11ShaderResourceView>& view = textures_[texture];
    if (view) return view.Get();
    const Texture white{"white", 1, 1, {255, 255, 255, 255}};
    const Texture& picture = texture ? *texture : white;
    const D3D11_TEXTURE2D_DESC description{.Width = picture.width,
                                           .Height = picture.height,
                                           .ArraySize = 1,
                                           .Format = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                                           .SampleDesc = {1, 0},
                                           .BindFlags = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET,
                                           .MiscFlags = D3D11_RESOURCE_MISC_GENERATE_MIPS};
    ComPtr<ID3D11Texture2D> copy;
    check(device_->CreateTexture2D(&description, nullptr, &copy), "texture");
    check(device_->CreateShaderResourceView(copy.Get(), nullptr, &view), "view of a texture");
    context_->UpdateSubresource(copy.Get(), 0, nullptr, picture.pixels.data(), 4 * picture.width, 0);
    context_->GenerateMips(view.Get());
    return view.Get();
}

void CrowdRenderer::upload_palettes(std::span<const Mat3x4> palettes) {
    const std::size_t rows = (palettes.size() + matrices_per_row - 1) / matrices_per_row;
    if (rows > palette_rows_) {
        const D3D11_TEXTURE2D_DESC description{.Width = 3 * matrices_per_row,
                                               .Height = static_cast<UINT>(rows),
                                               .MipLevels = 1,
                                               .ArraySize = 1,
                                               .Format = float4,
                                               .SampleDesc = {1, 0},
                                               .Usage = D3D11_USAGE_DYNAMIC,
                                               .BindFlags = D3D11_BIND_SHADER_RESOURCE,
                                               .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE};
        check(device_->CreateTexture2D(&description, nullptr, &palettes_), "palettes");
        check(device_->CreateShaderResourceView(palettes_.Get(), nullptr, &palettes_view_), "view of the palettes");
        palette_rows_ = rows;
    }
    D3D11_MAPPED_SUBRESOURCE mapped{};
    check(context_->Map(palettes_.Get(), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped), "mapping the palettes");
    for (std::size_t row = 0; row < rows; ++row) {
        const std::span<const Mat3x4> rest = palettes.subspan(row * matrices_per_row);
        std::memcpy(static_cast<char*>(mapped.pData) + row * mapped.RowPitch, rest.data(),
                    std::min<std::size_t>(rest.size(), matrices_per_row) * sizeof(Mat3x4));
    }
    context_->Unmap(palettes_.Get(), 0);
}

void CrowdRenderer::upload_instances(const DrawList& list) {
    if (list.instances().size() > instance_room_) {
        instance_room_ = 2 * list.instances().size();
        const D3D11_BUFFER_DESC description{.ByteWidth = static_cast<UINT>(instance_room_ * sizeof(Instance)),
                                            .Usage = D3D11_USAGE_DYNAMIC,
                                            .BindFlags = D3D11_BIND_VERTEX_BUFFER,
                                            .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE};
        check(device_->CreateBuffer(&description, nullptr, &instances_), "instances");
    }
    D3D11_MAPPED_SUBRESOURCE mapped{};
    check(context_->Map(instances_.Get(), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped), "mapping the instances");
    auto* out = static_cast<Instance*>(mapped.pData);
    for (const DrawInstance& instance : list.instances()) {
        const DrawObject& object = list.objects()[instance.object];
        const DrawMaterial& material = list.materials()[instance.material];
        const Color own = material.diffuse, tint = object.tint;
        *out++ = {object.transform,
                  {own.r * tint.r, own.g * tint.g, own.b * tint.b},
                  material.ambient,
                  material.emissive,
                  static_cast<float>(object.first_matrix)};
    }
    context_->Unmap(instances_.Get(), 0);
}

void CrowdRenderer::draw(const DrawList& list, Vec3 sunlight) {
    if (list.batches().empty()) return;
    upload_palettes(list.palettes());
    upload_instances(list);
    const Constants constants{view_projection(list.camera(), ClipDepth::from_zero),
                              {-sunlight.x, -sunlight.y, -sunlight.z}};
    context_->UpdateSubresource(constants_.Get(), 0, nullptr, &constants, 0, 0);

    context_->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context_->IASetInputLayout(layout_.Get());
    context_->VSSetShader(vertex_shader_.Get(), nullptr, 0);
    context_->VSSetConstantBuffers(0, 1, constants_.GetAddressOf());
    context_->VSSetShaderResources(0, 1, palettes_view_.GetAddressOf());
    context_->PSSetShader(pixel_shader_.Get(), nullptr, 0);
    context_->PSSetConstantBuffers(0, 1, constants_.GetAddressOf());
    context_->PSSetSamplers(0, 1, sampler_.GetAddressOf());
    for (const DrawBatch& batch : list.batches()) {
        if (!batch.in_view) continue;
        const MeshPart& part = batch.model->meshes()[batch.mesh].parts[batch.part];
        const MeshBuffers& mesh = buffers_of(batch);
        ID3D11Buffer* const streams[] = {mesh.vertices.Get(), instances_.Get()};
        const UINT strides[] = {sizeof(Vertex), sizeof(Instance)}, offsets[] = {0, 0};
        ID3D11ShaderResourceView* const picture = view_of(batch.texture);
        const bool double_sided = batch.model->materials()[part.material].double_sided;
        context_->IASetVertexBuffers(0, 2, streams, strides, offsets);
        context_->IASetIndexBuffer(mesh.indices.Get(), DXGI_FORMAT_R32_UINT, 0);
        context_->PSSetShaderResources(1, 1, &picture);
        context_->RSSetState(culling_[double_sided ? 2 : batch.mirrored ? 1 : 0].Get());
        context_->DrawIndexedInstanced(part.index_count, batch.instance_count, part.first_index, 0,
                                       batch.first_instance);
    }
}
