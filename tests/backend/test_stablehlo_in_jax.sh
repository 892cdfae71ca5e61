#!/usr/bin/env bash
# Another consumer can run the StableHLO that swage writes.
# shellcheck source=../../tools/env.sh
source tools/env.sh
need_python
exec python3 tests/backend/run_in_jax.py "$1/tests/stablehlo_modules"
