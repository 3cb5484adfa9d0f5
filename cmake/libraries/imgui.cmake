# It needs the recipe libsdl2.
library(imgui imgui*.cpp backends/imgui_impl_opengl3.cpp backends/imgui_impl_sdl.cpp misc/cpp/imgui_stdlib.cpp EXCEPT demo)
target_include_directories(imgui PRIVATE ${SOURCES}/libsdl2/include)
install(FILES ${source}/imgui.h ${source}/imgui_internal.h ${source}/imconfig.h ${source}/misc/cpp/imgui_stdlib.h TYPE INCLUDE)
install(FILES ${source}/backends/imgui_impl_opengl3.h ${source}/backends/imgui_impl_sdl.h DESTINATION include/backends)
licence(dejavu /usr/share/doc/fonts-dejavu-core/copyright)  # the font that a packaged program brings
licence(imgui ${source}/LICENSE.txt)
