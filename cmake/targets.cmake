# What every target of the project has in common.

# A fused multiply-add or a reordered sum rounds differently, so the compiler may make neither, whatever a game's own
# flags allow. src/base/check_build.cpp tests the outcome.
function(bunshin_keep_arithmetic target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
    # No option undoes /fp:contract, nor the fusing of versions before 2022, but a pragma in this header does.
    target_compile_options(${target} PRIVATE /fp:precise /FI${PROJECT_SOURCE_DIR}/src/base/compiler.h)
  else()
    # clang-cl fuses under /fp:precise.
    target_compile_options(${target} PRIVATE /clang:-fno-fast-math /clang:-ffp-contract=off)
  endif()
endfunction()

function(bunshin_set_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  bunshin_keep_arithmetic(${target})
  if(MSVC)
    # Left out of /W4: narrowing (4244, 4267, 4305), which no other compiler is asked about, and padding for alignas.
    target_compile_options(${target} PRIVATE /utf-8 /bigobj /Zc:__cplusplus /W4 /wd4244 /wd4267 /wd4305 /wd4324
                           $<$<CXX_COMPILER_ID:Clang>:-Wno-missing-field-initializers>
                           $<$<BOOL:${BUNSHIN_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                           $<$<BOOL:${BUNSHIN_WERROR}>:-Werror>)
    if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      target_compile_options(${target} PRIVATE -Wno-subobject-linkage)  # GCC takes an included .cpp file for a header
    endif()
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC trusts its own copy of an inline function to leave some registers alone, but the linker may pick another.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj -fno-ipa-ra)
  endif()
endfunction()

# A folder at a time takes a third of the work of a file at a time.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

set(BUNSHIN_UNOPTIMISED_FOLDERS "" CACHE STRING "Folders of a unity build that take longer to optimise than to test")
mark_as_advanced(BUNSHIN_UNOPTIMISED_FOLDERS)

# Adds every .cpp file below the given folders to the target.
function(bunshin_add_folders target)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  target_sources(${target} PRIVATE ${sources})
  # With CMAKE_UNITY_BUILD each folder is compiled as one file, so its file-local names must differ. A file that defines
  # a macro configures some library's headers, and stays apart.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} macros REGEX "^#define ")
    if(NOT macros)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
      if(group IN_LIST BUNSHIN_UNOPTIMISED_FOLDERS)
        # An option on the source itself would take it out of its group.
        set(unity ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx)
        set_source_files_properties(${unity} PROPERTIES COMPILE_OPTIONS -O0)
      endif()
    endif()
  endforeach()
endfunction()

# Makes bunshin::<name> from folders of src/.
function(bunshin_library name)
  add_library(bunshin_${name} STATIC)
  add_library(bunshin::${name} ALIAS bunshin_${name})
  set_target_properties(bunshin_${name} PROPERTIES EXPORT_NAME ${name})
  if(MSVC)
    set_target_properties(bunshin_${name} PROPERTIES DEBUG_POSTFIX d)  # it cannot be mixed with a release build
  endif()
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT BUNSHIN_INSTALL)
    set_target_properties(bunshin_${name} PROPERTIES EXCLUDE_FROM_ALL ON)  # it is built if the game links it
  endif()
  if(BUNSHIN_QUICK_BUILD)
    # The kernels are tuned at -O2, and importing is not part of a frame.
    set(level $<IF:$<STREQUAL:${name},import>,-O1,-O2>)
    target_compile_options(bunshin_${name} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:${level}>)
  endif()
  # Engines are often shared libraries.
  if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
    set_target_properties(bunshin_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  target_compile_options(bunshin_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>
                         $<$<BOOL:${BUNSHIN_FUZZ}>:-fsanitize=fuzzer-no-link>)
  bunshin_set_options(bunshin_${name})
  bunshin_add_folders(bunshin_${name} ${ARGN})
  target_include_directories(bunshin_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# Finds what a part links (see bunshin-needs.cmake), or stops and names the option that leaves the part out.
macro(bunshin_require part)
  bunshin_find_needs(${part})
  if(bunshin_missing)
    string(TOUPPER BUNSHIN_${part} option)
    message(FATAL_ERROR "Not found: ${bunshin_missing}. See docs/installing.md, or do without: -D${option}=OFF")
  endif()
endmacro()

# On Windows, makes UTF-8 of a program's arguments, its environment and the names that it gives to fopen.
function(bunshin_use_utf8 program)
  if(MINGW)
    target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/windows/program.rc)
  elseif(WIN32)
    target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/windows/program.manifest)
  endif()
endfunction()

function(bunshin_forbid_exceptions target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
  if(EMSCRIPTEN)
    target_compile_options(${target} PRIVATE -sSUPPORT_LONGJMP=0)  # its fallback clashes with -fwasm-exceptions
  endif()
endfunction()
