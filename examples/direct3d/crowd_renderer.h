#pragma once

// Draws a DrawList with Direct3D 11: instanced, textured, and skinned on the GPU by each vertex's four heaviest joints.
// It leaves out morphs, blending, specular light and sprites.

#include <bunshin/draw_list.h>
#include <d3d11.h>
#include <wrl/client.h>

#include <map>
#include <utility>

using Microsoft::WRL::ComPtr;

/// Throws std::runtime_error if the call failed.
void check(HRESULT result, const char* what);

class CrowdRenderer {
public:
    explicit CrowdRenderer(ID3D11Device* device);

    /// Into the bound render target, which should be sRGB and have a depth buffer. Models must be left-handed.
    void draw(const bunshin::DrawList& list, bunshin::Vec3 sunlight);

private:
    struct MeshBuffers {
        ComPtr<ID3D11Buffer> vertices, indices;
    };

    ComPtr<ID3D11Buffer> make_buffer(UINT binding, std::span<const std::byte> bytes) const;
    const MeshBuffers& buffers_of(const bunshin::DrawBatch& batch);
    ID3D11ShaderResourceView* view_of(const bunshin::TexturePtr& texture);
    void upload_palettes(std::span<const bunshin::Mat3x4> palettes);
    void upload_instances(const bunshin::DrawList& list);

    ComPtr<ID3D11Device> device_;
    ComPtr<ID3D11DeviceContext> context_;
    ComPtr<ID3D11VertexShader> vertex_shader_;
    ComPtr<ID3D11PixelShader> pixel_shader_;
    ComPtr<ID3D11InputLayout> layout_;
    ComPtr<ID3D11SamplerState> sampler_;
    ComPtr<ID3D11RasterizerState> culling_[3];  // of back faces, of mirrored ones, of none
    ComPtr<ID3D11Buffer> constants_, instances_;
    ComPtr<ID3D11Texture2D> palettes_;
    ComPtr<ID3D11ShaderResourceView> palettes_view_;
    std::size_t instance_room_ = 0, palette_rows_ = 0;
    // These keep what they have seen alive, so no address comes twice.
    std::map<std::pair<bunshin::ModelPtr, std::uint32_t>, MeshBuffers> meshes_;
    std::map<bunshin::TexturePtr, ComPtr<ID3D11ShaderResourceView>> textures_;
};
