find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SDL2 2.24 REQUIRED)
bunshin_find_library(imgui imgui.h FOLDERS imgui PACKAGE imgui TARGETS imgui::imgui)
if(NOT TARGET bunshin_needs::imgui)
  message(FATAL_ERROR "Not found: Dear ImGui. See docs/installing.md, or do without: -DBUNSHIN_PROGRAM=OFF")
endif()
find_library(BUNSHIN_STB_LIBRARY stb)
if(BUNSHIN_STB_LIBRARY AND BUNSHIN_IMGUI_LIBRARY)
  target_link_libraries(bunshin_needs::imgui INTERFACE ${BUNSHIN_STB_LIBRARY})  # Debian's takes its fonts' code there
endif()

# Everything but main(), so that tests and benchmarks can link it.
add_library(bunshin_apps STATIC)
bunshin_set_options(bunshin_apps)
target_compile_options(bunshin_apps PRIVATE $<$<BOOL:${BUNSHIN_FUZZ}>:-fsanitize=fuzzer-no-link>)
bunshin_add_folders(bunshin_apps bench cli window viewer fight bullets synctest)
target_include_directories(bunshin_apps PUBLIC .)
target_link_libraries(bunshin_apps
                      PUBLIC bunshin::import bunshin::play bunshin::render bunshin::tbb fmt::fmt
                             nlohmann_json::nlohmann_json SDL2::SDL2
                      PRIVATE bunshin_needs::epoxy bunshin_needs::imgui CLI11::CLI11 glm::glm)
target_compile_definitions(bunshin_apps PRIVATE SDL_MAIN_HANDLED)
bunshin_use_highway(bunshin_apps)
bunshin_use_headers(bunshin_apps PRIVATE fast_float fast_float/fast_float.h)
bunshin_use_headers(bunshin_apps PRIVATE stb_image.h stb_image.h stb)
bunshin_use_headers(bunshin_apps PRIVATE utf8 utf8/unchecked.h utf8cpp)
file(RELATIVE_PATH checkout_assets ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/assets)
set_source_files_properties(cli/environment.cpp PROPERTIES COMPILE_DEFINITIONS
                            "BUNSHIN_CHECKOUT_ASSETS=\"${checkout_assets}\"")
# Parsing a few arguments takes no time, but optimising the parser does.
set_source_files_properties(cli/program.cpp PROPERTIES COMPILE_DEFINITIONS "BUNSHIN_VERSION=\"${PROJECT_VERSION}\""
                            COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

add_executable(bunshin main.cpp)
bunshin_set_options(bunshin)
bunshin_use_utf8(bunshin)
target_link_libraries(bunshin PRIVATE bunshin_apps)
target_link_options(bunshin PRIVATE $<$<BOOL:${MSVC}>:setargv.obj>)  # expands *.fbx, which Windows's shells do not
# The expression keeps Visual Studio and Xcode from adding a folder, from which the assets would not be found.
set_target_properties(bunshin PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
