library(z *.c EXCEPT "^gz")
install(FILES ${source}/zlib.h ${source}/zconf.h TYPE INCLUDE)
licence(zlib ${source}/LICENSE)
