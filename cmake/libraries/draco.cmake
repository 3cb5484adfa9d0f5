# Meshes in the one version of the bitstream that glTF allows.
set(features ${CMAKE_CURRENT_BINARY_DIR}/draco/draco_features.h)
file(CONFIGURE OUTPUT ${features} CONTENT "
#define DRACO_MESH_COMPRESSION_SUPPORTED
#define DRACO_NORMAL_ENCODING_SUPPORTED
#define DRACO_STANDARD_EDGEBREAKER_SUPPORTED
#define DRACO_PREDICTIVE_EDGEBREAKER_SUPPORTED
#define DRACO_ATTRIBUTE_INDICES_DEDUPLICATION_SUPPORTED
#define DRACO_ATTRIBUTE_VALUES_DEDUPLICATION_SUPPORTED
")
set(folders attributes compression compression/attributes compression/attributes/prediction_schemes compression/bit_coders
            compression/entropy compression/mesh compression/point_cloud core mesh metadata point_cloud)
list(TRANSFORM folders REPLACE ".+" "src/draco/\\0/*.cc")
library(draco ${folders} EXCEPT "_test|kd_tree|mesh_(are_equivalent|cleanup|features|splitter|stripifier|utils)")
target_include_directories(draco PRIVATE ${source}/src ${CMAKE_CURRENT_BINARY_DIR})

# Only tests encode, so that half is not optimised.
get_target_property(files draco SOURCES)
set_target_properties(draco PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${files} PROPERTIES UNITY_GROUP decoder)
list(FILTER files INCLUDE REGEX "(encod|builder)[a-z_]*\\.cc$")
set_source_files_properties(${files} PROPERTIES UNITY_GROUP encoder)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/draco.dir/Unity/unity_encoder_cxx.cxx
                            PROPERTIES COMPILE_OPTIONS -O0)

package(draco draco draco)
install(DIRECTORY ${source}/src/draco TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(FILES ${features} DESTINATION include/draco)
licence(draco ${source}/LICENSE)
