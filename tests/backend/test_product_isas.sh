#!/usr/bin/env bash
# Runs the tests of products with the loops of the instruction sets that this processor passes over.
set -euo pipefail

for isa in avx2 baseline; do
  SWAGE_ISA=$isa "$1/tests/backend_gemm"
  SWAGE_ISA=$isa "$1/tests/backend_convolution"
done
