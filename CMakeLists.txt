cmake_minimum_required(VERSION 3.18)
project(swage VERSION 0.1.0 LANGUAGES C)

option(SWAGE_BLAS "Use BLAS and LAPACK if they are found" ON)
option(SWAGE_TESTS "Build the tests" OFF)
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

find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(swage_static STATIC ${sources})
target_include_directories(swage_static PUBLIC include PRIVATE src)
target_link_libraries(swage_static PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})

if(SWAGE_BLAS)
  find_package(LAPACK QUIET)
  if(LAPACK_FOUND)
    target_compile_definitions(swage_static PRIVATE SWI_BLAS SWI_BLAS_F32)
    target_link_libraries(swage_static PUBLIC ${LAPACK_LIBRARIES})
  endif()
endif()

if(SWAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
