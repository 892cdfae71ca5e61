# Each test_*.c is a program, named after its path: ops/test_shape.c is ops_shape.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC swage_static cmocka)

# The table of cases, which the programs beside it share.
file(GLOB cases CONFIGURE_DEPENDS cases/*.c)
list(FILTER cases EXCLUDE REGEX "/test_[^/]*$")
add_library(test_cases STATIC ${cases})
target_link_libraries(test_cases PUBLIC test_support)

file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(program ${programs})
  string(REGEX REPLACE "test_|\\.c$" "" name ${program})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} ${program})
  target_link_libraries(${name} test_support)
  if(name MATCHES "^cases_")
    target_link_libraries(${name} test_cases)
  endif()
  add_test(NAME ${name} COMMAND ${name})
endforeach()
