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
if [[ ${1:--} == -* || " $* " =~ \ (first|calls|eager|likelihoods|effects|odes|distributions|sampling)\  ]]; then
  need_r
  export R_LIBS=${BENCH_R_LIBRARY:-$SWAGE_ROOT/build/bench/r}${R_LIBS:+:$R_LIBS}
  if [[ -z ${BENCH_R_LIBRARY:-} ]]; then
    say "Installing the R package into build/bench/r"
    mkdir -p build/bench/r
    MAKEFLAGS=-j$SWAGE_JOBS R CMD INSTALL --no-docs -l build/bench/r r &>build/bench/r.log ||
      die "the R package did not install: see build/bench/r.log"
  fi
fi

# The rivals in sampling have environments of their own, so that the tests' stay as they are.
if [[ " $* " == *" sampling "* ]]; then
  need_program make
  export BENCH_CMDSTAN=$SWAGE_DEV/cmdstan-2.39.0 BENCH_NUMPYRO=$SWAGE_DEV/numpyro/bin/python3
  [[ -d $BENCH_CMDSTAN/bin/cmdstan ]] || conda_install "$BENCH_CMDSTAN" cmdstan=2.39.0
  [[ -x $BENCH_NUMPYRO ]] || python3 -m venv "$SWAGE_DEV/numpyro"
  say "Installing bench/numpyro-requirements.txt into $SWAGE_DEV/numpyro"
  pip_install "$BENCH_NUMPYRO" -q -r bench/numpyro-requirements.txt
fi
exec python3 -B -m bench "$@"
