find_package(benchmark REQUIRED)

# Each .cpp file here is a Google Benchmark program, run from the project's root.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  bunshin_set_options(bench_${name})
  target_link_libraries(bench_${name} PRIVATE bunshin_apps benchmark::benchmark_main)
endforeach()

# This one prints a table of its own, and its baselines borrow the pool's broad phase and layout.
target_include_directories(bench_bullets PRIVATE ${PROJECT_SOURCE_DIR}/src)
bunshin_use_highway(bench_bullets)

# This one cuts its pieces from the model that it is given.
target_include_directories(bench_pieces PRIVATE ${PROJECT_SOURCE_DIR}/src)
