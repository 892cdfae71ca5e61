#!/usr/bin/env bash
# The demo gives glm()'s coefficients through XLA, and without it says so and gives them too.
set -euo pipefail

# coef(glm(case ~ spontaneous + induced + age + parity, binomial, infert, epsilon = 1e-14))
expected="-2.8523903676543 1.9253382377823 1.1896562106897 0.0531809874821 -0.7088300628699"

check() {
  local backend=$1 output=$2
  echo "$output"
  grep -q "back end $backend" <<<"$output"
  tail -n 5 <<<"$output" | awk -v expected="$expected" '
    BEGIN { split(expected, beta) }
    $2 ~ /^-?[0-9.]+$/ && ($2 - beta[NR]) ^ 2 < 1e-12 { matched++ }
    END { exit matched != 5 }'
}

output=$("$1/examples/logistic")
check pjrt "$output"
output=$(PJRT_PLUGIN_PATH_CPU=$1/no-such-plugin.so "$1/examples/logistic")
check kernels "$output"
grep -q "Cannot use XLA: .*make plugin" <<<"$output"
