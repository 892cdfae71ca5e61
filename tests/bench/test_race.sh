#!/usr/bin/env bash
# The benchmark still runs, and its checks tell a wrong output from a right one. No time is judged.
set -euo pipefail
export BENCH_WORKER=$1/bench/worker
exec "${SWAGE_PYTHON:-$HOME/.cache/swage-dev/py/bin/python}" -B -m tests.bench.race
