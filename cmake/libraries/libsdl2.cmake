# Windows, OpenGL, the keyboard and gamepads.
foreach(part AUDIO RENDER HIDAPI POWER SENSOR LOCALE MISC OPENGLES VULKAN OFFSCREEN WASAPI RENDER_D3D SYSTEM_ICONV ASSEMBLY
             SHARED TEST CCACHE)
  set(SDL_${part} OFF CACHE BOOL "")
endforeach()
set(SDL2_DISABLE_SDL2MAIN ON CACHE BOOL "")
set(SDL2_DISABLE_INSTALL OFF CACHE BOOL "")
add_subdirectory(${source} libsdl2)
target_compile_options(SDL2-static PRIVATE -O1)
licence(sdl2 ${source}/LICENSE.txt)
