#!/usr/bin/env bash
# Runs the tests of factorisations with the reference BLAS and LAPACK, which R ships.
# shellcheck source=../../tools/env.sh
source tools/env.sh

program=$1/tests/transform_factorisations
libraries=(/usr/lib/*/blas/libblas.so.3 /usr/lib/*/lapack/liblapack.so.3)
[[ -f ${libraries[0]} && -f ${libraries[1]} ]] || die "Debian's libblas3 and liblapack3 are missing"
# AddressSanitizer would insist on being the first library.
ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 LD_PRELOAD=${libraries[*]} "$program"
