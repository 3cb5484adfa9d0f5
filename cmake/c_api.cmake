# bunshin::c: the shared library behind <bunshin/c.h>, which holds the runtime, play and, if it is built, the importer.

if(EMSCRIPTEN)
  add_library(bunshin_c OBJECT)  # for a module to link
elseif(PROJECT_IS_TOP_LEVEL OR BUNSHIN_INSTALL)
  add_library(bunshin_c SHARED)
else()
  add_library(bunshin_c SHARED EXCLUDE_FROM_ALL)
endif()
add_library(bunshin::c ALIAS bunshin_c)
bunshin_add_folders(bunshin_c ${PROJECT_SOURCE_DIR}/src/c)
bunshin_set_options(bunshin_c)
# The API only ever grows, so the library's name keeps its number. Its users need no C++.
set_target_properties(bunshin_c PROPERTIES EXPORT_NAME c SOVERSION 1 INTERFACE_COMPILE_FEATURES ""
                                           CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(bunshin_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(bunshin_c PRIVATE BUNSHIN_C_EXPORTS $<$<BOOL:${BUNSHIN_IMPORT}>:BUNSHIN_HAS_IMPORT>)
target_link_libraries(bunshin_c PRIVATE bunshin::play $<TARGET_NAME_IF_EXISTS:bunshin::import>)

# Windows looks for a DLL beside the program.
function(bunshin_place_beside_c program)
  if(WIN32)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  endif()
endfunction()

# The static libraries inside it, and the standard library's templates, would be exported too.
if(APPLE)
  target_link_options(bunshin_c PRIVATE "LINKER:-exported_symbol,_bunshin_*")
elseif(NOT WIN32 AND NOT EMSCRIPTEN)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/bunshin_c.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: bunshin_*; local: *; };\n")
  target_link_options(bunshin_c PRIVATE LINKER:--version-script=${exports})
endif()
