#!/usr/bin/env bash
# build.sh FLAVOUR [TARGET...]: configures and builds in build/FLAVOUR.
source "$(dirname "$0")/env.sh"

flavour=${1:-}
checked=(-DSWAGE_TESTS=ON -DSWAGE_WERROR=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-DSWI_VERIFY_GRAPHS)
case $flavour in
release) options=(-DSWAGE_EXAMPLES=ON) ;;
address) options=("${checked[@]}" "-DSWAGE_SANITIZE=address,undefined" "-DCMAKE_C_FLAGS_DEBUG=-O1 -g1") ;;
# ThreadSanitizer cannot see how BLAS synchronises, so this one tests the build without it too.
thread) options=("${checked[@]}" -DSWAGE_BLAS=OFF -DSWAGE_SANITIZE=thread -DCMAKE_C_FLAGS_DEBUG=-g1) ;;
fuzz)
  options=(-DSWAGE_TESTS=ON -DSWAGE_FUZZ=ON -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug
    "-DSWAGE_SANITIZE=address,undefined" "-DCMAKE_C_FLAGS_DEBUG=-O1 -g1 -fsanitize=fuzzer-no-link")
  ;;
# clang's UBSan knows of faults that gcc's does not, such as an offset from a null pointer.
undefined) options=("${checked[@]}" -DCMAKE_C_COMPILER=clang -DSWAGE_SANITIZE=undefined -DCMAKE_C_FLAGS_DEBUG=-g1) ;;
clang) options=(-DCMAKE_C_COMPILER=clang -DSWAGE_WERROR=ON -DCMAKE_BUILD_TYPE=None) ;;
device) options=(-DSWAGE_TESTS=ON -DSWAGE_BLAS=OFF -DSWAGE_AMD=OFF) ;;
*) die "usage: $0 release|address|thread|undefined|clang|fuzz|device [TARGET...]" ;;
esac
shift

if [[ $flavour != device ]]; then
  need_compiler
  want_amd
fi
if [[ ! -f build/$flavour/CMakeCache.txt ]] && have ninja; then options+=(-G Ninja); fi
cmake -S . -B "build/$flavour" --log-level=WARNING "${options[@]}" >/dev/null
cmake --build "build/$flavour" --parallel "$SWAGE_JOBS" ${1:+--target "$@"}
