# For Windows. Its own build needs Meson, and only runs this generator.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/libepoxy)
file(CONFIGURE OUTPUT ${generated}/epoxy/config.h CONTENT "#define ENABLE_EGL 0\n#define ENABLE_GLX 0\n#define ENABLE_X11 0\n")
library(epoxy src/dispatch_common.c src/dispatch_wgl.c)
foreach(api gl wgl)
  set(code ${generated}/epoxy/${api}_generated_dispatch.c)
  add_custom_command(OUTPUT ${code} ${generated}/epoxy/${api}_generated.h
                     COMMAND python3 ${source}/src/gen_dispatch.py --source --header --outputdir=${generated}/epoxy
                             ${source}/registry/${api}.xml)
  target_sources(epoxy PRIVATE ${code})
  set_source_files_properties(${code} PROPERTIES COMPILE_OPTIONS -O0)  # thousands of functions that each run once
endforeach()
target_include_directories(epoxy PRIVATE ${source}/include ${source}/src ${generated} ${generated}/epoxy)
install(FILES ${source}/include/epoxy/common.h ${source}/include/epoxy/gl.h ${generated}/epoxy/gl_generated.h
        DESTINATION include/epoxy)
licence(libepoxy ${source}/COPYING)
