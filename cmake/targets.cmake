# What every target of the project has in common.

function(bunshin_set_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise /W4 $<$<BOOL:${BUNSHIN_WERROR}>:/WX>)
  else()
    # A fused multiply-add rounds differently, so the compiler may not add any.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow
                           -Wno-missing-field-initializers $<$<BOOL:${BUNSHIN_WERROR}>:-Werror>)
    if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      target_compile_options(${target} PRIVATE -Wno-subobject-linkage)  # GCC takes an included .cpp file for a header
    endif()
  endif()
endfunction()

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

function(bunshin_forbid_exceptions target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
endfunction()
