cmake_minimum_required(VERSION 3.25)
project(bunshin VERSION 0.1.0 DESCRIPTION "A character-animation engine for crowds" LANGUAGES CXX)

include(CMakeDependentOption)
option(BUNSHIN_IMPORT "Build bunshin::import: the file readers and the baker" ON)
option(BUNSHIN_RENDER "Build bunshin::render: the OpenGL renderer" ON)
option(BUNSHIN_TBB "Build bunshin::tbb: an executor on oneTBB" ON)
cmake_dependent_option(BUNSHIN_PROGRAM "Build the bunshin program and the examples" ${PROJECT_IS_TOP_LEVEL}
                       "BUNSHIN_IMPORT;BUNSHIN_RENDER;BUNSHIN_TBB" OFF)
cmake_dependent_option(BUNSHIN_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL} "BUNSHIN_PROGRAM" OFF)
option(BUNSHIN_WERROR "Treat warnings as errors" OFF)

include(cmake/targets.cmake)

if(BUNSHIN_TESTS)
  enable_testing()
endif()

add_subdirectory(src)
if(BUNSHIN_PROGRAM)
  add_subdirectory(apps)
  add_subdirectory(examples)
endif()
if(BUNSHIN_TESTS)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
