# Tests are callbacks, which rarely need all that they are given.
add_compile_options(-Wno-unused-parameter)
include(ports/left-out.cmake)

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)

# Each test_*.c is a program, named after its path: ops/test_shape.c is ops_shape.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(test_support PUBLIC ${lacking_definitions})
target_link_libraries(test_support PUBLIC swage_static ${CMOCKA_LIBRARY})
if(WIN32)
  target_link_libraries(test_support PUBLIC quadmath)
endif()

# The table of cases, which the programs beside it share.
file(GLOB cases CONFIGURE_DEPENDS cases/*.c)
list(FILTER cases EXCLUDE REGEX "/test_[^/]*$")
add_library(test_cases STATIC EXCLUDE_FROM_ALL ${cases})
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
  if(name IN_LIST left_out)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  else()
    add_test(NAME ${name} COMMAND ${name} ${arguments_of_${name}})
  endif()
endforeach()
target_link_libraries(faults_fuzz fuzz_targets)
if(amd_libraries)
  target_compile_definitions(backend_sparse_threads PRIVATE SWI_AMD)
endif()
target_link_options(transform_growth PRIVATE LINKER:--wrap=swi_buffer_new)
set_target_properties(backend_lapack PROPERTIES ENABLE_EXPORTS ON)
add_executable(stablehlo_modules backend/stablehlo_modules.c)
target_link_libraries(stablehlo_modules swage_static)

# Sanitizers slow the compiler, so only some tests have generated code built with them.
if(SWAGE_SANITIZE)
  set_tests_properties(
    backend_native_code backend_native_threads cases_large_programs
    PROPERTIES ENVIRONMENT
               "CC=${CMAKE_C_COMPILER} -fsanitize=${SWAGE_SANITIZE} -fno-sanitize-recover=all")
endif()

# So is each test_*.sh. It starts in the root of the checkout, and is given the build folder.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.sh)
if("SCRIPTS" IN_LIST lacks)
  set(scripts "")
endif()
foreach(script ${scripts})
  string(REGEX REPLACE "test_|\\.sh$" "" name ${script})
  string(REPLACE "/" "_" name ${name})
  add_test(NAME ${name} COMMAND bash tests/${script} ${PROJECT_BINARY_DIR}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# A label and a target for the programs whose names match `pattern`.
function(group_tests label pattern)
  get_directory_property(names TESTS)
  list(FILTER names INCLUDE REGEX ${pattern})
  add_custom_target(${label}_tests)
  foreach(name ${names})
    set_property(TEST ${name} APPEND PROPERTY LABELS ${label})
    add_dependencies(${label}_tests ${name})
  endforeach()
endfunction()
group_tests(thread "thread")
# These run on the device that SWAGE_TEST_DEVICE names.
group_tests(device "^cases_|^backend_pjrt$")
