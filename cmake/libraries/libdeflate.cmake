library(deflate lib/*.c lib/*/cpu_features.c EXCEPT "_compress|gzip")
install(FILES ${source}/libdeflate.h TYPE INCLUDE)
licence(libdeflate ${source}/COPYING)
