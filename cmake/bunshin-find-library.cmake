# Makes the imported target bunshin_needs::<name> for a C library that not every package manager ships a CMake package
# for. The target is missing afterwards if the header or the library is. Further arguments are the library's other names.
function(bunshin_find_library name header)
  string(TOUPPER BUNSHIN_${name} prefix)
  find_path(${prefix}_INCLUDE ${header})
  find_library(${prefix}_LIBRARY NAMES ${name} ${ARGN})
  if(TARGET bunshin_needs::${name} OR NOT ${prefix}_INCLUDE OR NOT ${prefix}_LIBRARY)
    return()
  endif()
  add_library(bunshin_needs::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(bunshin_needs::${name} PROPERTIES IMPORTED_LOCATION "${${prefix}_LIBRARY}"
                                                          INTERFACE_INCLUDE_DIRECTORIES "${${prefix}_INCLUDE}")
endfunction()
