# One multiplication and addition, with Bunshin's options and without, for scripts/test-compilers to disassemble.
cmake_minimum_required(VERSION 3.25)
project(compilers LANGUAGES CXX)
include(../../cmake/targets.cmake)

add_library(plain OBJECT multiply_add.cpp)
add_library(ours OBJECT multiply_add.cpp)
bunshin_set_options(ours)
