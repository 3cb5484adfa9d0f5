# cmake --install, find_package(bunshin) and the Debian package.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bunshin)

# Each library is a component with a file of its own, so that a user needs the dependencies only of those in use.
set(BUNSHIN_COMPONENTS "")
foreach(name runtime play import render tbb)
  if(TARGET bunshin_${name})
    list(APPEND BUNSHIN_COMPONENTS ${name})
    install(TARGETS bunshin_${name} EXPORT bunshin-${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT bunshin-${name} NAMESPACE bunshin:: DESTINATION ${config_folder})
  endif()
endforeach()
install(DIRECTORY include/bunshin TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)

configure_file(cmake/bunshin-config.cmake.in bunshin-config.cmake @ONLY)
write_basic_package_version_file(bunshin-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/bunshin-config.cmake ${PROJECT_BINARY_DIR}/bunshin-config-version.cmake
              cmake/bunshin-find-library.cmake
        DESTINATION ${config_folder})

if(BUNSHIN_PROGRAM)
  install(TARGETS bunshin)
  install(DIRECTORY assets DESTINATION ${CMAKE_INSTALL_DATADIR}/bunshin PATTERN scripts EXCLUDE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Bunshin project" CACHE STRING "The maintainer of the Debian package")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ${BUNSHIN_PROGRAM})
  # What no linker names: the packages behind bunshin-config.cmake, and what the program opens as it runs.
  set(needs "")
  if(BUNSHIN_IMPORT)
    list(APPEND needs pkg-config libabsl-dev libmeshoptimizer-dev libdraco-dev libdeflate-dev zlib1g-dev libwebp-dev
                      libstb-dev libuchardet-dev libutf8proc-dev)
  endif()
  if(BUNSHIN_RENDER)
    list(APPEND needs pkg-config libmeshoptimizer-dev libepoxy-dev)
  endif()
  if(BUNSHIN_TBB)
    list(APPEND needs libtbb-dev)
  endif()
  if(BUNSHIN_PROGRAM)
    list(APPEND needs libegl1 libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core)
  endif()
  list(REMOVE_DUPLICATES needs)
  list(JOIN needs ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  include(CPack)
endif()
