#!/usr/bin/env bash
# The demo gives glm()'s coefficients through XLA, and without it says so and gives them too.
source tools/env.sh
need_python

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

# Another table, with more rows and fewer columns: a quarter of group 0 are cases, and half of
# group 1, so the coefficients are log(1/3) and log(3). With a missing value there is no fit.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 - "$work" <<'PYTHON'
import sys
import numpy as np
from safetensors.numpy import save_file

case, group = np.repeat([1.0, 0, 1, 0], [50, 150, 100, 100]), np.repeat([0.0, 1], 200)
save_file({"case": case, "group": group}, sys.argv[1] + "/longer")
save_file({"case": case, "group": np.append(group[1:], np.nan)}, sys.argv[1] + "/missing")
PYTHON
output=$("$1/examples/logistic" "$work/longer")
grep -Eq '^\(Intercept\) +-1.09861229$' <<<"$output"
grep -Eq '^group +1.09861229$' <<<"$output"
for file in "$work/missing" examples/data/nile.safetensors README.md; do
  if "$1/examples/logistic" "$file"; then die "the demo fits $file"; fi
done
