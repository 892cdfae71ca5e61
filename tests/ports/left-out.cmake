# What the tests need that some platforms lack, and the programs that are left out there. Where only
# some tests of a program need a facility, they stand under `#if HAS_<facility>`.

# PyPI has XLA's plugin only for Linux, and an emulated program cannot load this machine's.
set(need_XLA backend_pjrt backend_pjrt_threads backend_plugins cases_device faults_fork)
# Windows has no fork(), signals or limits on resources, and a user may not make symbolic links.
set(need_POSIX faults_fork)
# MinGW's libm is off by more than 4 ulp, and so are the loops for processors with no FMA, which call it.
set(need_EXACT_LIBM)
# The ports are built without LAPACK, and macOS has its own.
set(need_OPENBLAS backend_lapack)
# tcc, as a compiler that is neither gcc nor clang, writes only for this machine.
set(need_TCC)
# qemu-user cannot start one Arm program from another.
set(need_CHILDREN base_process)
# qemu 7.2 aborts if the child of a fork starts a thread.
set(need_FORKED_THREADS)
# qemu is ten times slower. These are long, and test nothing that depends on the processor.
set(need_SPEED faults_allocations numerics_jumps ops_faults transform_growth)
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
  set(lacks XLA POSIX FORKED_THREADS EXACT_LIBM OPENBLAS TCC SCRIPTS)
elseif(APPLE)
  set(lacks XLA OPENBLAS TCC SCRIPTS WRAP)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "arm64")
    list(APPEND lacks LONG_DOUBLE)
  endif()
elseif(CMAKE_CROSSCOMPILING)
  set(lacks XLA OPENBLAS TCC SCRIPTS CHILDREN FORKED_THREADS SPEED)
endif()

# Under an emulator the laws of derivatives and batching are tried on one target, while the values
# are on all. The other compiler there, clang 14, crashes on some programs for Windows.
if(CMAKE_CROSSCOMPILING)
  set(arguments_of_cases_batching loops)
  set(arguments_of_cases_derivatives loops)
endif()
if(WIN32)
  foreach(name large_programs long_sums programs updates values)
    set(arguments_of_cases_${name} eager kernels native loops exported)
  endforeach()
endif()

set(left_out "")
set(lacking_definitions "")
foreach(facility ${lacks})
  list(APPEND left_out ${need_${facility}})
  list(APPEND lacking_definitions HAS_${facility}=0)
endforeach()
if(lacks)
  add_compile_options(-O1 -Wno-unused-function -Wno-unused-const-variable)
endif()
