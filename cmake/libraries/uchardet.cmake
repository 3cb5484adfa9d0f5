library(uchardet src/*.cpp src/LangModels/*.cpp)
target_compile_definitions(uchardet PRIVATE BUILDING_UCHARDET)
install(FILES ${source}/src/uchardet.h DESTINATION include/uchardet)
licence(uchardet ${source}/COPYING)
