#!/usr/bin/env bash
# test-device.sh DEVICE: runs the table of cases and the back end's tests on "cuda", "cpu:1" or any
# other device. Needs CMake, a C compiler, the plugins and cmocka, which may lie under
# CMAKE_PREFIX_PATH. Installs nothing, and uses no BLAS.
source "$(dirname "$0")/env.sh"

export SWAGE_TEST_DEVICE=${1:?usage: $0 DEVICE}
tools/build.sh device device_tests
cd build/device
ctest --output-on-failure --no-tests=error -L device
