#!/usr/bin/env bash
# run.sh [NAME...] [OPTION...]: builds what the benchmark needs and runs it. See run.sh --help, and
# docs/performance.md. BENCH_WORKER names a C worker that is already built.
source "$(dirname "$0")/../tools/env.sh"

need_python
need_plugin
if [[ -z ${BENCH_WORKER:-} ]]; then
  tools/build.sh release bench_worker >&2
  export BENCH_WORKER=build/release/bench/worker
fi
exec python3 -B -m bench "$@"
