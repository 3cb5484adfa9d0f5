// A crowd in a Direct3D 11 window, on bunshin::runtime alone.
//     example_direct3d MODEL.bunshin [PICTURE.bmp]
// With a picture's name, it saves the scene after one second and ends.

#include <bunshin/model_file.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <stdexcept>

#include "crowd_renderer.h"
#include "parade.h"

namespace {

constexpr UINT width = 1280, height = 720;

LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message == WM_DESTROY) PostQuitMessage(0);
    return DefWindowProcA(window, message, first, second);
}

bool still_open() {
    for (MSG message; PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE);) {
        if (message.message == WM_QUIT) return false;
        DispatchMessageA(&message);
    }
    return true;
}

HWND open_window() {
    const WNDCLASSA kind{.lpfnWndProc = on_message, .hInstance = GetModuleHandleA(nullptr), .lpszClassName = "Bunshin"};
    RegisterClassA(&kind);
    constexpr DWORD style = WS_CAPTION | WS_SYSMENU | WS_VISIBLE;
    RECT frame{0, 0, width, height};
    AdjustWindowRect(&frame, style, FALSE);
    return CreateWindowA(kind.lpszClassName, "Bunshin in Direct3D 11", style, CW_USEDEFAULT, CW_USEDEFAULT,
                         frame.right - frame.left, frame.bottom - frame.top, nullptr, nullptr, kind.hInstance, nullptr);
}

struct Display {
    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> context;
    ComPtr<IDXGISwapChain> chain;
    ComPtr<ID3D11Texture2D> picture;
    ComPtr<ID3D11RenderTargetView> color;
    ComPtr<ID3D11DepthStencilView> depth;

    explicit Display(HWND window) {
        const DXGI_SWAP_CHAIN_DESC buffers{.BufferDesc = {width, height, {}, DXGI_FORMAT_B8G8R8A8_UNORM_SRGB},
                                           .SampleDesc = {1, 0},
                                           .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                           .BufferCount = 1,
                                           .OutputWindow = window,
                                           .Windowed = TRUE};
        check(D3D11CreateDeviceAndSwapChain(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0,
                                            D3D11_SDK_VERSION, &buffers, &chain, &device, nullptr, &context),
              "device");
        check(chain->GetBuffer(0, IID_PPV_ARGS(picture.GetAddressOf())), "back buffer");
        check(device->CreateRenderTargetView(picture.Get(), nullptr, &color), "render target");
        const ComPtr<ID3D11Texture2D> depths =
            like_picture(DXGI_FORMAT_D24_UNORM_S8_UINT, D3D11_USAGE_DEFAULT, D3D11_BIND_DEPTH_STENCIL, 0);
        check(device->CreateDepthStencilView(depths.Get(), nullptr, &depth), "depth buffer");
    }

    ComPtr<ID3D11Texture2D> like_picture(DXGI_FORMAT format, D3D11_USAGE usage, UINT binding, UINT access) const {
        const D3D11_TEXTURE2D_DESC description{width, height, 1, 1, format, {1, 0}, usage, binding, access};
        ComPtr<ID3D11Texture2D> texture;
        check(device->CreateTexture2D(&description, nullptr, &texture), "texture");
        return texture;
    }

    void clear() const {
        const float sky[] = {0.5f, 0.6f, 0.75f, 1};
        const D3D11_VIEWPORT viewport{0, 0, width, height, 0, 1};
        context->OMSetRenderTargets(1, color.GetAddressOf(), depth.Get());
        context->RSSetViewports(1, &viewport);
        context->ClearRenderTargetView(color.Get(), sky);
        context->ClearDepthStencilView(depth.Get(), D3D11_CLEAR_DEPTH, 1, 0);
    }

    void save(const char* path) const {
        const ComPtr<ID3D11Texture2D> copy =
            like_picture(DXGI_FORMAT_B8G8R8A8_UNORM_SRGB, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ);
        context->CopyResource(copy.Get(), picture.Get());
        D3D11_MAPPED_SUBRESOURCE mapped{};
        check(context->Map(copy.Get(), 0, D3D11_MAP_READ, 0, &mapped), "reading the picture");
        const BITMAPINFOHEADER info{sizeof info, width, -LONG{height}, 1, 32, BI_RGB};
        constexpr DWORD start = sizeof(BITMAPFILEHEADER) + sizeof info;
        const BITMAPFILEHEADER header{0x4D42, start + 4 * width * height, 0, 0, start};
        std::ofstream file(path, std::ios::binary);
        file.write(reinterpret_cast<const char*>(&header), sizeof header);
        file.write(reinterpret_cast<const char*>(&info), sizeof info);
        for (UINT row = 0; row < height; ++row)
            file.write(static_cast<const char*>(mapped.pData) + row * mapped.RowPitch, 4 * width);
        context->Unmap(copy.Get(), 0);
        if (!file.flush()) throw std::runtime_error(std::string("cannot write ") + path);
    }
};

void run(const char* model_path, const char* picture_path) {
    bunshin::Result<bunshin::ModelPtr> model = bunshin::read_model(model_path);
    if (model) model = bunshin::in_convention(*model, bunshin::direct3d_convention);
    if (!model) throw std::runtime_error(model.error().message);

    Parade parade(*model);
    const Display display(open_window());
    CrowdRenderer renderer(display.device.Get());
    for (auto before = std::chrono::steady_clock::now(); still_open();) {
        const auto now = std::chrono::steady_clock::now();
        const std::chrono::duration<double> passed = now - std::exchange(before, now);
        display.clear();
        renderer.draw(parade.advance(picture_path != nullptr ? 1 : passed.count()), parade.sunlight());
        if (picture_path != nullptr) return display.save(picture_path);
        check(display.chain->Present(1, 0), "presenting");
    }
}

}  // namespace

int main(int count, char** arguments) {
    if (count < 2 || count > 3) return std::fputs("usage: example_direct3d MODEL.bunshin [PICTURE.bmp]\n", stderr), 2;
    try {
        run(arguments[1], arguments[2]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
