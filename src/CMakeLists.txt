find_package(hwy REQUIRED)
find_package(PkgConfig REQUIRED)

bunshin_library(runtime base model pose world)
bunshin_forbid_exceptions(bunshin_runtime)
target_link_libraries(bunshin_runtime PRIVATE hwy::hwy)

bunshin_library(play play)
bunshin_forbid_exceptions(bunshin_play)
target_link_libraries(bunshin_play PUBLIC bunshin::runtime PRIVATE hwy::hwy)

if(BUNSHIN_IMPORT OR BUNSHIN_RENDER)
  find_package(glm REQUIRED)
endif()

if(BUNSHIN_IMPORT)
  find_package(draco REQUIRED)
  find_package(FastFloat REQUIRED)
  find_package(meshoptimizer REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(Threads REQUIRED)
  find_package(ZLIB REQUIRED)
  pkg_check_modules(BUNSHIN_CODECS REQUIRED IMPORTED_TARGET GLOBAL libdeflate libwebp stb)

  bunshin_library(import scene formats bake library)
  target_link_libraries(bunshin_import PUBLIC bunshin::runtime
                        PRIVATE glm::glm draco::draco FastFloat::fast_float meshoptimizer::meshoptimizer
                                nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB PkgConfig::BUNSHIN_CODECS)
endif()

if(BUNSHIN_RENDER)
  pkg_check_modules(BUNSHIN_GL REQUIRED IMPORTED_TARGET GLOBAL epoxy)

  bunshin_library(render render)
  target_link_libraries(bunshin_render PUBLIC bunshin::runtime PRIVATE glm::glm PkgConfig::BUNSHIN_GL)
endif()

if(BUNSHIN_TBB)
  find_package(TBB REQUIRED)

  bunshin_library(tbb tbb)
  target_link_libraries(bunshin_tbb PUBLIC bunshin::runtime PRIVATE TBB::tbb)
endif()
