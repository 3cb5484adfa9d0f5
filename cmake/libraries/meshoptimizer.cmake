library(meshoptimizer src/*.cpp)
package(meshoptimizer meshoptimizer meshoptimizer)
install(FILES ${source}/src/meshoptimizer.h TYPE INCLUDE)
licence(meshoptimizer ${source}/LICENSE.md)
