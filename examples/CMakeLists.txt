# Each .cpp file here is a program, run from the project's root, and a test.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  bunshin_set_options(example_${name})
  target_link_libraries(example_${name} PRIVATE bunshin::import bunshin::play bunshin::render)
  add_test(NAME example.${name} COMMAND example_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

add_subdirectory(ragdoll)

add_subdirectory(hero)
bunshin_set_options(hero)
add_test(NAME example.hero COMMAND hero --demo WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
