find_package(glm REQUIRED)
find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

add_library(test_support STATIC)
bunshin_set_options(test_support)
bunshin_add_folders(test_support support)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC bunshin::runtime glm::glm GTest::gtest)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
                            "BUNSHIN_ROOT=\"${PROJECT_SOURCE_DIR}\";BUNSHIN_PROGRAM=\"${PROJECT_BINARY_DIR}/bunshin\"")

# Makes test_<folder> from a folder of tests/, linked with the given libraries.
function(bunshin_test folder)
  add_executable(test_${folder})
  bunshin_add_folders(test_${folder} ${folder})
  bunshin_set_options(test_${folder})
  # Test code only calls and compares; optimising it would triple the time that it takes to build.
  target_compile_options(test_${folder} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
  target_link_libraries(test_${folder} PRIVATE test_support ${ARGN} GTest::gtest_main)
  gtest_discover_tests(test_${folder} TEST_PREFIX "${folder}." DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

bunshin_test(base)
bunshin_test(model)
bunshin_test(pose bunshin::tbb)
bunshin_test(world bunshin::tbb bunshin_synctest)

foreach(folder scene bake library gltf fbx x maya xsi bvh)
  bunshin_test(${folder} bunshin::import ZLIB::ZLIB)
endforeach()

bunshin_test(play bunshin::play bunshin::import bunshin::tbb)
bunshin_test(bullets bunshin::play bunshin::import bunshin::tbb)
bunshin_test(render bunshin_apps)
add_test(NAME render.ViewerInAWindow
         COMMAND xvfb-run -a ${CMAKE_CURRENT_SOURCE_DIR}/render/drive_viewer.sh $<TARGET_FILE:bunshin>
                 ${PROJECT_SOURCE_DIR}/assets/ninja.glb)
set_tests_properties(render.ViewerInAWindow PROPERTIES TIMEOUT 300)
bunshin_test(program bunshin_apps)
add_dependencies(test_program bunshin)
