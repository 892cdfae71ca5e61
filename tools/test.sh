#!/usr/bin/env bash
# Runs every check. R's are mostly one process, so they run beside the others, and report last.
source "$(dirname "$0")/env.sh"
source tools/r-checks.sh

# All at once and first, since two installers cannot run at the same time.
need_compiler
need_packages libblas3 libclang-rt-dev libcmocka-dev liblapack3 libopenblas-dev ninja-build tcc
for program in clang clang-format clang-tidy pkg-config shellcheck; do need_program $program; done
need_program c++ g++
need_plugin
need_python
need_r
need_check_tools

mkdir -p build
say "Starting the R tests, whose output is in build/test-r.log"
tools/test-r.sh &>build/test-r.log &
r_tests=$!

failed=()
for step in lint test-c test-install; do
  "tools/$step.sh" || failed+=("$step")
done
wait $r_tests || failed+=(test-r)
cat build/test-r.log

((${#failed[@]} == 0)) || die "these failed: ${failed[*]}"
say "All checks passed in $SECONDS seconds"
