# WebAssembly with 128-bit SIMD and its own exceptions, by the Emscripten that is on the PATH. Programs run under Node.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE emscripten OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_C_FLAGS_INIT "-msimd128 -fwasm-exceptions")
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -fwasm-exceptions")
list(APPEND CMAKE_INCLUDE_PATH /usr/include)  # only cmake/headers.cmake looks outside the target's own folders
