find_package(Threads REQUIRED)
include(GoogleTest)
include(${PROJECT_SOURCE_DIR}/cmake/chosen_tests.cmake)

option(BUNSHIN_PRECOMPILE "Precompile the headers of other libraries that most tests include" OFF)
option(BUNSHIN_TESTS_TOGETHER "Run a folder's tests in one process, so that they load a shared model once" OFF)
mark_as_advanced(BUNSHIN_PRECOMPILE BUNSHIN_TESTS_TOGETHER)

# Test code only calls and compares; optimising it would triple the time that it takes to build.
if(NOT MSVC)
  add_compile_options(-O0)
endif()

if(EMSCRIPTEN)
  add_link_options(-sNODERAWFS -sEXIT_RUNTIME)
endif()

if(CMAKE_CROSSCOMPILING)
  set(BUNSHIN_GTEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's sources, which are built for the target")
  set(BUILD_GMOCK OFF)
  set(INSTALL_GTEST OFF)
  set(unity ${CMAKE_UNITY_BUILD})
  set(CMAKE_UNITY_BUILD OFF)
  add_subdirectory(${BUNSHIN_GTEST_SOURCE} googletest EXCLUDE_FROM_ALL SYSTEM)
  set(CMAKE_UNITY_BUILD ${unity})
else()
  find_package(GTest REQUIRED)
endif()

add_library(test_support STATIC)
bunshin_set_options(test_support)
bunshin_add_folders(test_support support)
bunshin_use_headers(test_support PUBLIC glm glm/glm.hpp)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(test_support PUBLIC bunshin::runtime GTest::gtest Threads::Threads)
set(program ${PROJECT_BINARY_DIR}/bunshin${CMAKE_EXECUTABLE_SUFFIX})
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
                            "BUNSHIN_ROOT=\"${PROJECT_SOURCE_DIR}\";BUNSHIN_PROGRAM=\"${program}\"")

if(BUNSHIN_PRECOMPILE)
  target_precompile_headers(test_support PRIVATE <algorithm> <cmath> <filesystem> <functional> <map> <optional> <span>
                            <gtest/gtest.h> <glm/gtc/quaternion.hpp>)
endif()

# Makes test_<folder> from a folder of tests/, linked with the given libraries.
function(bunshin_test folder)
  add_executable(test_${folder})
  bunshin_add_folders(test_${folder} ${folder})
  bunshin_choose_tests(${folder})
  bunshin_set_options(test_${folder})
  bunshin_use_utf8(test_${folder})
  target_link_libraries(test_${folder} PRIVATE test_support ${ARGN} GTest::gtest_main)
  if(BUNSHIN_PRECOMPILE)
    target_precompile_headers(test_${folder} REUSE_FROM test_support)
  endif()
  if(BUNSHIN_TESTS_TOGETHER)
    add_test(NAME ${folder}.All COMMAND test_${folder} --gtest_brief=1 --gtest_filter=-RenderCommand.*)
  else()
    gtest_discover_tests(test_${folder} TEST_PREFIX "${folder}." NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                         DISCOVERY_TIMEOUT 60)
  endif()
endfunction()

bunshin_test(base)
bunshin_test(model)
bunshin_test(pose)
bunshin_test(world)
bunshin_add_folders(test_world ${PROJECT_SOURCE_DIR}/apps/synctest)
bunshin_test(bullets bunshin::play)
bunshin_test(host bunshin::play)
bunshin_add_folders(test_host ${PROJECT_SOURCE_DIR}/apps/synctest)

bunshin_test(release_1 bunshin::play $<TARGET_NAME_IF_EXISTS:bunshin::import>)
target_compile_definitions(test_release_1 PRIVATE $<$<BOOL:${BUNSHIN_IMPORT}>:BUNSHIN_HAS_IMPORT>)
file(GLOB frozen_examples release_1/examples/*.cc)
add_library(release_1_examples OBJECT ${frozen_examples})
bunshin_set_options(release_1_examples)
set_target_properties(release_1_examples PROPERTIES UNITY_BUILD OFF)
target_include_directories(release_1_examples PRIVATE ${PROJECT_SOURCE_DIR}/include)

set(BUNSHIN_BAKED_NINJA "" CACHE FILEPATH "assets/ninja.glb as a .bunshin file, for testing play with no importer")
if(BUNSHIN_BAKED_NINJA)
  bunshin_test(play bunshin::play)
  target_compile_definitions(test_play PRIVATE "BUNSHIN_BAKED_NINJA=\"${BUNSHIN_BAKED_NINJA}\"")
elseif(BUNSHIN_IMPORT)
  bunshin_test(play bunshin::play bunshin::import)
endif()

if(BUNSHIN_IMPORT)
  find_package(ZLIB REQUIRED)
  foreach(folder view scene bind retarget bake library gltf fbx x maya xsi bvh)
    bunshin_test(${folder} bunshin::import ZLIB::ZLIB)
  endforeach()
  # These make compressed files to read.
  find_package(meshoptimizer REQUIRED)
  target_link_libraries(test_gltf PRIVATE meshoptimizer::meshoptimizer $<TARGET_NAME_IF_EXISTS:bunshin_needs::draco>)
  target_link_libraries(test_library PRIVATE $<TARGET_NAME_IF_EXISTS:bunshin_needs::webp>)
endif()

if(WIN32)
  # The public headers, after <windows.h> with all of its macros.
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/bunshin/*.h)
  list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
  string(CONCAT includes ${headers})
  configure_file(windows/public_headers.cpp.in public_headers.cpp)
  add_library(headers_after_windows OBJECT ${CMAKE_CURRENT_BINARY_DIR}/public_headers.cpp)
  target_link_libraries(headers_after_windows PRIVATE bunshin::runtime)
endif()

if(BUNSHIN_C)
  bunshin_test(c bunshin::c bunshin::play $<TARGET_NAME_IF_EXISTS:bunshin::import>)
  bunshin_place_beside_c(test_c)
  target_compile_definitions(test_c PRIVATE $<$<BOOL:${BUNSHIN_IMPORT}>:BUNSHIN_HAS_IMPORT>)
endif()
# Python cannot load a library that needs a sanitizer's runtime.
if(BUNSHIN_C AND BUNSHIN_IMPORT AND LINUX AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  find_package(Python3 REQUIRED)
  add_executable(ctypes_reference ctypes/reference.cpp)
  bunshin_set_options(ctypes_reference)
  target_link_libraries(ctypes_reference PRIVATE bunshin::import)
  add_test(NAME c.FromPython WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND Python3::Interpreter -B tests/ctypes/check.py $<TARGET_FILE:bunshin_c> $<TARGET_FILE:ctypes_reference>)
endif()

if(BUNSHIN_PROGRAM)
  bunshin_test(render bunshin_apps bunshin_needs::epoxy)
  bunshin_test(program bunshin_apps)
  add_dependencies(test_program bunshin)
  if(BUNSHIN_TESTS_TOGETHER)
    add_test(NAME program.RenderCommand COMMAND test_program --gtest_brief=1 --gtest_filter=RenderCommand.*)
  endif()
  bunshin_test(fuzz bunshin_apps)

  add_executable(exchange_snapshot EXCLUDE_FROM_ALL windows/exchange_snapshot.cpp)
  bunshin_set_options(exchange_snapshot)
  target_link_libraries(exchange_snapshot PRIVATE test_support bunshin_apps)
endif()

if(BUNSHIN_PROGRAM AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_package(Python3 REQUIRED)
  file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
  add_custom_command(OUTPUT manual.cpp DEPENDS docs/extract.py ${pages}
                     COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/docs/extract.py manual.cpp ${pages})
  add_library(manual_code OBJECT ${CMAKE_CURRENT_BINARY_DIR}/manual.cpp)
  bunshin_set_options(manual_code)
  target_compile_options(manual_code PRIVATE -Wno-shadow -Wno-unused)
  target_include_directories(manual_code PRIVATE . ${PROJECT_SOURCE_DIR}/include)

  add_test(NAME render.ViewerInAWindow
           COMMAND xvfb-run -a ${CMAKE_CURRENT_SOURCE_DIR}/render/drive_viewer.sh $<TARGET_FILE:bunshin>
                   ${PROJECT_SOURCE_DIR}/assets/ninja.glb)
  set_tests_properties(render.ViewerInAWindow PROPERTIES TIMEOUT 300)
  if(BUNSHIN_TESTS_TOGETHER)
    # Mesa's driver leaks, and is unloaded before a suppression could name it.
    set_tests_properties(render.All render.ViewerInAWindow program.RenderCommand
                         PROPERTIES ENVIRONMENT_MODIFICATION ASAN_OPTIONS=string_append::detect_leaks=0)
  endif()
  # The sanitizers' own memory would count against the program's.
  if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
    add_test(NAME limits.HostileFiles
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/limits/check.py $<TARGET_FILE:bunshin>)
  endif()

  add_executable(compare_direct3d EXCLUDE_FROM_ALL direct3d/compare.cpp render/scenes.cpp)
  bunshin_set_options(compare_direct3d)
  target_link_libraries(compare_direct3d PRIVATE test_support bunshin_apps)

  add_executable(bunshin_fuzzer EXCLUDE_FROM_ALL fuzzer/main.cpp fuzz/exercise.cpp fuzz/targets.cpp)
  bunshin_set_options(bunshin_fuzzer)
  target_link_libraries(bunshin_fuzzer PRIVATE test_support bunshin_apps)
  target_link_options(bunshin_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
