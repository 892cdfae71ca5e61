cmake_minimum_required(VERSION 3.18)
project(swage VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "A compiler for array programs")

option(SWAGE_BLAS "Use BLAS and LAPACK if they are found" ON)
option(SWAGE_TESTS "Build the tests" OFF)
option(SWAGE_EXAMPLES "Build the examples" OFF)
option(SWAGE_FUZZ "With the tests, link the fuzz targets with libFuzzer" OFF)
option(SWAGE_WERROR "Treat warnings as errors" OFF)
set(SWAGE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# No contraction: a * a - b * b must be 0 when a == b.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow
                    -Wstrict-prototypes -Wmissing-prototypes -Wvla)
add_compile_definitions(_GNU_SOURCE)
if(SWAGE_WERROR)
  add_compile_options(-Werror)
endif()
if(SWAGE_SANITIZE)
  add_compile_options(-fsanitize=${SWAGE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SWAGE_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
set(dependencies Threads::Threads m ${CMAKE_DL_LIBS})
set(blas_libraries "")
if(SWAGE_BLAS)
  find_package(LAPACK QUIET)
  if(LAPACK_FOUND)
    set(blas_libraries ${LAPACK_LIBRARIES})
  endif()
endif()

# Both libraries are made of the same objects.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(swage_static STATIC ${sources})
target_include_directories(swage_static PRIVATE src)
target_link_libraries(swage_static PUBLIC ${dependencies} "$<BUILD_INTERFACE:${blas_libraries}>")
if(blas_libraries)
  target_compile_definitions(swage_static PRIVATE SWI_BLAS SWI_BLAS_F32)
endif()

add_library(swage SHARED $<TARGET_OBJECTS:swage_static>)
add_dependencies(swage swage_static)
target_link_libraries(swage PRIVATE ${dependencies} ${blas_libraries})
set_target_properties(swage PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE C)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Our threads, and XLA, may run the library's code after a dlclose().
  target_link_options(swage PRIVATE -Wl,-z,nodelete
                      -Wl,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endif()

foreach(library swage swage_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME swage)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  add_library(swage::${library} ALIAS ${library})
endforeach()
include(cmake/install.cmake)

if(SWAGE_EXAMPLES OR SWAGE_TESTS)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()
if(SWAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(fuzz)
endif()
