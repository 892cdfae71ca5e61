#!/usr/bin/env bash
# Runs the C tests under ASan and UBSan, then those with "thread" in their name under TSan, then the
# fuzzers' under clang's UBSan.
source "$(dirname "$0")/env.sh"

need_packages libblas3 libclang-rt-dev libcmocka-dev liblapack3 libopenblas-dev \
  libsuitesparse-dev ninja-build tcc
need_program clang
need_plugin
need_python

# The CUDA plugin loads without a GPU, and without NVIDIA's wheels, which take gigabytes.
mkdir -p build
grep -A1 '^jax-cuda13-pjrt' r/inst/plugins/cuda.txt >build/cuda-plugin.txt
tools/plugin.sh cuda build/cuda-plugin.txt "$SWAGE_DEV/cuda-plugin"
export SWAGE_TEST_CUDA_PLUGIN=$SWAGE_DEV/cuda-plugin/jax_plugins/xla_cuda13/xla_cuda_plugin.so

# Each version of the library gets other random programs, and every run on one version the same.
sources=$(find src -type f | LC_ALL=C sort | xargs cat | cksum)
export SWAGE_TEST_SEED=${SWAGE_TEST_SEED:-${sources%% *}}
say "Random programs start at SWAGE_TEST_SEED=$SWAGE_TEST_SEED"

run_tests() {
  local flavour=$1
  shift
  (cd "build/$flavour" && ctest --parallel "$SWAGE_JOBS" --output-on-failure --no-tests=error \
    --timeout 900 "$@")
}

say "C tests under ASan and UBSan"
tools/build.sh address
export LSAN_OPTIONS="suppressions='$SWAGE_ROOT/tools/lsan.supp'"
ASAN_OPTIONS=allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1 run_tests address

say "C tests under TSan"
tools/build.sh thread thread_tests
TSAN_OPTIONS="halt_on_error=1 die_after_fork=0 suppressions='$SWAGE_ROOT/tools/tsan.supp'" \
  run_tests thread -R thread

say "C tests under clang's UBSan"
tools/build.sh undefined faults_finds faults_fuzz
UBSAN_OPTIONS=print_stacktrace=1 run_tests undefined -R '^faults_(finds|fuzz)$'
