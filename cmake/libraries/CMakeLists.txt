# Builds Bunshin's libraries for a target that Debian has no packages for; scripts/build-libraries runs it.
# Each <name>.cmake here is the recipe for Debian's source package of that name, which lies unpacked in ${source}.
# A recipe builds only what Bunshin and its tests call, as a static library.
cmake_minimum_required(VERSION 3.25)
project(libraries LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_INSTALL_MESSAGE NEVER)
set(BUILD_SHARED_LIBS OFF CACHE BOOL "")
add_compile_options(-w -ffp-contract=off)
if(MINGW)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-ipa-ra>)  # for the reason in cmake/targets.cmake
endif()

# Makes a library of the files of ${source} that match the patterns, but for those that match the expression EXCEPT.
function(library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCEPT "")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS PREPEND ${source}/ OUTPUT_VARIABLE patterns)
  file(GLOB files RELATIVE ${source} ${patterns})
  if(arg_EXCEPT)
    list(FILTER files EXCLUDE REGEX ${arg_EXCEPT})
  endif()
  list(TRANSFORM files PREPEND ${source}/)
  add_library(${name} STATIC ${files})
  target_include_directories(${name} PRIVATE ${source})
  install(TARGETS ${name} EXPORT ${name} INCLUDES DESTINATION include)
endfunction()

# Lets find_package(<package>) give the library as <package>::<target>.
function(package package name target)
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${target})
  install(EXPORT ${name} NAMESPACE ${package}:: FILE ${package}Config.cmake DESTINATION lib/cmake/${package})
endfunction()

# Whoever passes a program on must pass these on with it.
function(licence name file)
  install(FILES ${file} DESTINATION share/licenses RENAME ${name}.txt)
endfunction()

# A library that is only headers serves every target, so the host's copy will do.
function(host_headers package target folder)
  add_library(${package} INTERFACE)
  install(TARGETS ${package} EXPORT ${package} INCLUDES DESTINATION include)
  install(DIRECTORY /usr/include/${folder} TYPE INCLUDE)
  package(${package} ${package} ${target})
endfunction()

host_headers(CLI11 CLI11 CLI)
host_headers(FastFloat fast_float fast_float)
host_headers(glm glm glm)
host_headers(nlohmann_json nlohmann_json nlohmann)
foreach(name libcli11 libfast-float libflatbuffers libglm libhwy libstb libtomlplusplus libutfcpp libxxhash nlohmann-json3)
  file(REAL_PATH /usr/share/doc/${name}-dev/copyright notice)
  licence(${name} ${notice})
endforeach()

foreach(recipe IN LISTS RECIPES)
  set(source ${SOURCES}/${recipe})
  include(${recipe}.cmake)
endforeach()
