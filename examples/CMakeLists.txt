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

if(BUNSHIN_C)
  enable_language(C)
  add_executable(example_first_c first.c)
  # The C++ compiler links it, since the library may have been built for that compiler's sanitizers.
  set_target_properties(example_first_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX
                                                   COMPILE_WARNING_AS_ERROR ${BUNSHIN_WERROR})
  target_compile_options(example_first_c PRIVATE "$<$<NOT:$<BOOL:${MSVC}>>:-Wall;-Wextra;-Wpedantic>")
  target_link_libraries(example_first_c PRIVATE bunshin::c)
  bunshin_place_beside_c(example_first_c)
  add_test(NAME example.first_c COMMAND example_first_c WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(example.first_c PROPERTIES PASS_REGULAR_EXPRESSION "matrices each; a hand is 1\\.[0-9]+ m up")
endif()
