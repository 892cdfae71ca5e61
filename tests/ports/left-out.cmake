# What the tests need that some platforms lack, and the programs that are left out there. Where only
# some tests of a program need a facility, they stand under `#if HAS_<facility>`.

# PyPI has XLA's plugin only for Linux, and an emulated program cannot load this machine's.
set(need_XLA backend_pjrt backend_pjrt_threads backend_plugins cases_device faults_fork)
# Windows has no fork(), signals or limits on resources, and a user may not make symbolic links.
set(need_POSIX faults_fork)
# The ports are built without LAPACK, and macOS has its own.
set(need_OPENBLAS backend_lapack)
# tcc, as a compiler that is neither gcc nor clang, writes only for this machine.
set(need_TCC)
# qemu-user cannot start one Arm program from another.
set(need_CHILDREN base_process)
# The references of these are computed in long double, which is a double on macOS on Arm.
set(need_LONG_DOUBLE
    backend_math cases_batching cases_coverage cases_derivatives cases_device cases_large_programs
    cases_long_sums cases_programs cases_sparsity cases_updates cases_values transform_determinants
    transform_slope_accuracy)
# Apple's linker has no --wrap.
set(need_WRAP transform_growth)
# SCRIPTS stands for every test_*.sh. They run Linux's tools and Python on this machine's programs.

set(lacks "")
if(WIN32)
  set(lacks XLA POSIX OPENBLAS TCC SCRIPTS)
elseif(APPLE)
  set(lacks XLA OPENBLAS TCC SCRIPTS WRAP)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "arm64")
    list(APPEND lacks LONG_DOUBLE)
  endif()
elseif(CMAKE_CROSSCOMPILING)
  set(lacks XLA OPENBLAS TCC SCRIPTS CHILDREN)
endif()

set(left_out "")
foreach(facility ${lacks})
  list(APPEND left_out ${need_${facility}})
  add_compile_definitions(HAS_${facility}=0)
endforeach()
if(lacks)
  add_compile_options(-O1 -Wno-unused-function -Wno-unused-const-variable)
endif()
