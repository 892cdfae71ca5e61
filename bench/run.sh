#!/usr/bin/env bash
# run.sh [NAME...] [OPTION...]: builds what the benchmark needs and runs it. See run.sh --help and
# docs/performance.md. BENCH_WORKER names a C worker that is already built, and BENCH_R_LIBRARY an R
# library that already has the package.
source "$(dirname "$0")/../tools/env.sh"

need_python
need_plugin
if [[ -z ${BENCH_WORKER:-} ]]; then
  need_packages libopenblas-dev
  tools/build.sh release bench_worker >&2
  export BENCH_WORKER=build/release/bench/worker
fi

# With no name every measure runs. Some of them use R.
if [[ ${1:--} == -* || " $* " =~ \ (first|calls|eager|likelihoods|effects|odes|distributions)\  ]]; then
  need_r
  export R_LIBS=${BENCH_R_LIBRARY:-$SWAGE_ROOT/build/bench/r}${R_LIBS:+:$R_LIBS}
  if [[ -z ${BENCH_R_LIBRARY:-} ]]; then
    say "Installing the R package into build/bench/r"
    mkdir -p build/bench/r
    MAKEFLAGS=-j$SWAGE_JOBS R CMD INSTALL --no-docs -l build/bench/r r &>build/bench/r.log ||
      die "the R package did not install: see build/bench/r.log"
  fi
fi
exec python3 -B -m bench "$@"
