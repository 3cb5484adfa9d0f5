bunshin_library(runtime base rig clips model pose control world view)
bunshin_forbid_exceptions(bunshin_runtime)
bunshin_use_highway(bunshin_runtime)
if(MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
  # Other compilers test the CPU themselves; see base/simd.cpp.
  find_package(hwy REQUIRED)
  target_link_libraries(bunshin_runtime PRIVATE hwy::hwy)
  set(BUNSHIN_RUNTIME_EXTRAS highway PARENT_SCOPE)
endif()
bunshin_use_headers(bunshin_runtime PRIVATE fast_float fast_float/fast_float.h)
bunshin_use_headers(bunshin_runtime PRIVATE flatbuffers flatbuffers/flatbuffers.h)
bunshin_use_headers(bunshin_runtime PRIVATE toml++ toml++/toml.h)
bunshin_use_headers(bunshin_runtime PRIVATE utf8 utf8/unchecked.h utf8cpp)
bunshin_use_headers(bunshin_runtime PRIVATE xxhash.h xxhash.h)
# GCC packs small structs into vectors by way of the stack, where a wide load then waits for the narrow stores.
target_compile_options(bunshin_runtime PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
# The kernels are long chains of dependent arithmetic, which GCC interleaves only when it is asked to.
set_property(SOURCE pose/kernels.cpp APPEND PROPERTY COMPILE_OPTIONS
             "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")

# flatc turns the schema of the .bunshin file into a header in the build folder. It is not our code, so it is included
# as a system header, which warnings and the linter pass over.
find_program(BUNSHIN_FLATC flatc REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/model_file_generated.h
                   COMMAND ${BUNSHIN_FLATC} --cpp -o ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/model/model_file.fbs
                   DEPENDS model/model_file.fbs VERBATIM)
add_custom_target(bunshin_schema DEPENDS ${generated}/model_file_generated.h)
add_dependencies(bunshin_runtime bunshin_schema)
target_include_directories(bunshin_runtime SYSTEM PRIVATE ${generated})

bunshin_library(play play)
bunshin_forbid_exceptions(bunshin_play)
bunshin_use_highway(bunshin_play)
target_link_libraries(bunshin_play PUBLIC bunshin::runtime)

if(BUNSHIN_IMPORT)
  bunshin_require(import)
  find_package(FastFloat REQUIRED)
  find_package(glm REQUIRED)
  find_package(nlohmann_json REQUIRED)

  bunshin_library(import scene bind formats bake library)
  target_link_libraries(bunshin_import PUBLIC bunshin::runtime
                        PRIVATE absl::strings Iconv::Iconv meshoptimizer::meshoptimizer Threads::Threads ZLIB::ZLIB
                                bunshin_needs::deflate bunshin_needs::uchardet bunshin_needs::utf8proc
                                "$<BUILD_INTERFACE:glm::glm;FastFloat::fast_float;nlohmann_json::nlohmann_json>")
  bunshin_use_headers(bunshin_import PRIVATE stb_image.h stb_image.h stb)
  bunshin_use_headers(bunshin_import PRIVATE utf8 utf8/unchecked.h utf8cpp)

  set(codecs "")
  foreach(codec draco webp)
    string(TOUPPER ${codec} name)
    if(BUNSHIN_${name})
      bunshin_require(${codec})
      target_link_libraries(bunshin_import PRIVATE bunshin_needs::${codec})
      list(APPEND codecs ${codec})
    else()
      target_compile_definitions(bunshin_import PUBLIC $<BUILD_INTERFACE:BUNSHIN_WITHOUT_${name}>)
    endif()
  endforeach()
  set(BUNSHIN_IMPORT_EXTRAS ${codecs} PARENT_SCOPE)
endif()

if(BUNSHIN_RENDER)
  bunshin_require(render)
  bunshin_library(render render)
  target_link_libraries(bunshin_render PUBLIC bunshin::runtime
                        PRIVATE meshoptimizer::meshoptimizer bunshin_needs::epoxy ${CMAKE_DL_LIBS})
endif()

if(BUNSHIN_TBB)
  bunshin_require(tbb)
  bunshin_library(tbb tbb)
  target_link_libraries(bunshin_tbb PUBLIC bunshin::runtime PRIVATE TBB::tbb)
endif()
