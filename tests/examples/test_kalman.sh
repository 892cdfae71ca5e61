#!/usr/bin/env bash
# The Kalman example gives the variances of R's StructTS(Nile, "level"), whose prior for the first
# level differs a little, and the standard errors of optimHess() on the same likelihood in base R.
set -euo pipefail

output=$("$1/examples/kalman")
echo "$output"
awk '
  function near(value, expected) { return (value / expected - 1) ^ 2 < 1e-4 ^ 2 }
  $1 == "level" && near($2, 1469.147) && near($3, 1280.375) { matched++ }
  $1 == "noise" && near($2, 15098.577) && near($3, 3145.548) { matched++ }
  END { exit matched != 2 }' <<<"$output"

# A file of other data is an error that says what is missing.
if output=$("$1/examples/kalman" examples/data/infert.safetensors 2>&1); then exit 1; fi
grep -q 'no item named "flow"' <<<"$output"
