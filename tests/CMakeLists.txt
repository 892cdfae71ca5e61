# Each test_*.c is a program, named after its path: ops/test_shape.c is ops_shape.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC swage_static cmocka)

file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(program ${programs})
  string(REGEX REPLACE "test_|\\.c$" "" name ${program})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} ${program})
  target_link_libraries(${name} test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
