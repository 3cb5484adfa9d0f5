# GNU libiconv, for a C library that has no iconv. Debian has no source package of it, but this one carries a copy.
file(READ ${source}/support/iconv.h header)
string(REPLACE "const char* * inbuf" "char* * inbuf" header "${header}")  # as POSIX has it
set(generated ${CMAKE_CURRENT_BINARY_DIR}/libiconv)
file(CONFIGURE OUTPUT ${generated}/iconv.h CONTENT "${header}" @ONLY)
library(iconv deps/libiconv/lib/iconv.c support/localcharset.c)
target_include_directories(iconv PRIVATE ${generated} ${source}/support)
target_compile_definitions(iconv PRIVATE ICONV_CONST= ENABLE_EXTRA=1)
install(FILES ${generated}/iconv.h TYPE INCLUDE)
licence(libiconv /usr/share/common-licenses/LGPL-2)
