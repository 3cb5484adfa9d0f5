# Libraries that are used through their headers alone, and so are needed only while Bunshin is built.

# Lets the target include <entry>, a file or a folder, which `probe` is or lies in. Further arguments name subfolders
# in which some packages keep it.
function(bunshin_use_headers target scope entry probe)
  string(MAKE_C_IDENTIFIER ${entry} name)
  string(TOUPPER BUNSHIN_${name}_INCLUDE folder)
  find_path(${folder} ${probe} PATH_SUFFIXES ${ARGN} REQUIRED CMAKE_FIND_ROOT_PATH_BOTH)
  set(include ${${folder}})
  if(CMAKE_CROSSCOMPILING AND include MATCHES "^/usr/include/?$")
    # The host's copy serves any target, but the C library that lies beside it must stay out of sight.
    set(include ${PROJECT_BINARY_DIR}/host_headers)
    file(MAKE_DIRECTORY ${include})
    file(CREATE_LINK ${${folder}}/${entry} ${include}/${entry} SYMBOLIC)
  endif()
  target_include_directories(${target} SYSTEM ${scope} ${include})
endfunction()

function(bunshin_use_highway target)
  bunshin_use_headers(${target} PRIVATE hwy hwy/highway.h)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
     AND NOT CMAKE_CXX_FLAGS MATCHES "-march|-mcpu")
    # GCC inlines the NEON functions of Highway 1.0.3 only under this feature. No kernel uses an instruction of it.
    target_compile_options(${target} PRIVATE -march=armv8-a+crypto)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC spills AVX registers as if Windows aligned the stack for them (GCC bug 54412).
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
endfunction()
