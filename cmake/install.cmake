# Installs the headers, both libraries, and what pkg-config and find_package() read.
include(CMakePackageConfigHelpers)

# Users of the static library get AMD and BLAS by name: the path of a shared library cannot be linked
# with -static. A static LAPACK needs Fortran's libraries too.
set(found_flags "")
foreach(library ${found_libraries})
  if(library MATCHES "^(/.*)/lib([^/]+)\\.(so|a)$")
    list(APPEND found_flags -L${CMAKE_MATCH_1} -l${CMAKE_MATCH_2})
  else()
    list(APPEND found_flags ${library})
  endif()
endforeach()
foreach(name gfortran quadmath)
  find_library(SWAGE_${name} lib${name}.a PATHS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
  if(blas_libraries AND SWAGE_${name})
    list(APPEND found_flags -l${name})
  endif()
endforeach()
target_link_libraries(swage_static INTERFACE "$<INSTALL_INTERFACE:${found_flags};m>")

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/swage)
install(TARGETS swage swage_static EXPORT swage-targets)
install(DIRECTORY include/swage TYPE INCLUDE)
install(EXPORT swage-targets NAMESPACE swage:: DESTINATION ${package_dir})
write_basic_package_version_file(swage-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/swage-config.cmake ${PROJECT_BINARY_DIR}/swage-config-version.cmake
        DESTINATION ${package_dir})

# Paths start from the file itself, so that `cmake --install --prefix` and moving the tree work.
set(pkgconfig_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_includedir ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_private ${found_flags} -lm -pthread)
if(CMAKE_DL_LIBS)
  list(APPEND pc_private -l${CMAKE_DL_LIBS})
endif()
list(JOIN pc_private " " pc_private)
configure_file(cmake/swage.pc.in swage.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/swage.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
