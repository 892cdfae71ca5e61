#!/usr/bin/env bash
# The benchmark still runs, and its checks tell a wrong output from a right one. No time is judged.
source tools/env.sh
need_python
BENCH_WORKER=$1/bench/worker exec python3 -B -m tests.bench.race
