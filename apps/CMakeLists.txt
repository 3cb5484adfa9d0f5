find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SDL2 REQUIRED)
pkg_check_modules(BUNSHIN_WINDOW REQUIRED IMPORTED_TARGET GLOBAL epoxy imgui stb)

# Everything but main(), so that tests and benchmarks can link it.
add_library(bunshin_apps STATIC)
bunshin_set_options(bunshin_apps)
target_compile_options(bunshin_apps PRIVATE $<$<BOOL:${BUNSHIN_FUZZ}>:-fsanitize=fuzzer-no-link>)
bunshin_add_folders(bunshin_apps bench cli window viewer fight bullets synctest)
target_include_directories(bunshin_apps PUBLIC .)
target_link_libraries(bunshin_apps
                      PUBLIC bunshin::import bunshin::play bunshin::render bunshin::tbb fmt::fmt
                             nlohmann_json::nlohmann_json
                      PRIVATE CLI11::CLI11 glm::glm hwy::hwy SDL2::SDL2 PkgConfig::BUNSHIN_WINDOW)
bunshin_use_headers(bunshin_apps PRIVATE utf8 utf8/unchecked.h utf8cpp)
file(RELATIVE_PATH checkout_assets ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/assets)
set_source_files_properties(cli/environment.cpp PROPERTIES COMPILE_DEFINITIONS
                            "BUNSHIN_CHECKOUT_ASSETS=\"${checkout_assets}\"")
# Parsing a few arguments takes no time, but optimising the parser does.
set_source_files_properties(cli/program.cpp PROPERTIES COMPILE_DEFINITIONS "BUNSHIN_VERSION=\"${PROJECT_VERSION}\""
                            COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

add_executable(bunshin main.cpp)
bunshin_set_options(bunshin)
target_link_libraries(bunshin PRIVATE bunshin_apps)
set_target_properties(bunshin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
