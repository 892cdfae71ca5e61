# Installs the headers, both libraries, and what pkg-config and find_package() read.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/swage)
install(TARGETS swage swage_static EXPORT swage-targets)
install(DIRECTORY include/swage TYPE INCLUDE)
install(EXPORT swage-targets NAMESPACE swage:: DESTINATION ${package_dir})
write_basic_package_version_file(swage-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/swage-config.cmake ${PROJECT_BINARY_DIR}/swage-config-version.cmake
        DESTINATION ${package_dir})

# Paths start from the file itself, so that `cmake --install --prefix` and moving the tree work.
set(pkgconfig_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_includedir ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_private ${blas_libraries} -lm -pthread)
if(CMAKE_DL_LIBS)
  list(APPEND pc_private -l${CMAKE_DL_LIBS})
endif()
list(REMOVE_DUPLICATES pc_private)
list(JOIN pc_private " " pc_private)
configure_file(cmake/swage.pc.in swage.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/swage.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
