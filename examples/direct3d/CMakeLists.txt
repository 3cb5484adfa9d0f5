add_executable(example_direct3d main.cpp crowd_renderer.cpp)
bunshin_set_options(example_direct3d)
target_link_libraries(example_direct3d PRIVATE bunshin::runtime d3d11 d3dcompiler)
