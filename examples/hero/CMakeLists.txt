# The game of docs/tutorial.md. It builds within Bunshin, or on its own against an installed one.
cmake_minimum_required(VERSION 3.25)
project(hero CXX)
if(NOT TARGET bunshin::import)
  find_package(bunshin REQUIRED COMPONENTS import play render)
endif()
find_package(SDL2 REQUIRED)

add_executable(hero hero.cpp window.cpp)
target_compile_definitions(hero PRIVATE SDL_MAIN_HANDLED "HERO_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
target_link_libraries(hero PRIVATE bunshin::import bunshin::play bunshin::render SDL2::SDL2)
