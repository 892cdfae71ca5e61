#!/usr/bin/env bash
# Builds the R package's tarball and checks it, where even a note fails. Then runs the
# examples, the sweeps of distributions and the manual's code, and installs the package from git.
source "$(dirname "$0")/env.sh"

need_plugin
need_python
need_r
need_program git

work=$SWAGE_ROOT/build/r-check
rm -rf "$work"
mkdir -p "$work"
cd "$work"

say "R CMD build and R CMD check"
export MAKEFLAGS=-j$SWAGE_JOBS NOT_CRAN=true SWAGE_ROOT
# Nothing here asks a repository or minds the size of debugging symbols, and a failing test shows
# all of its output.
export _R_CHECK_CRAN_INCOMING_=false _R_CHECK_PKG_SIZES_=false
export _R_CHECK_SYSTEM_CLOCK_=false _R_CHECK_TESTS_NLINES_=0
echo "options(repos = c(CRAN = \"file://$work/empty\"))" >profile.R
mkdir -p empty/src/contrib
touch empty/src/contrib/PACKAGES
export R_PROFILE_USER=$work/profile.R

R CMD build --no-manual "$SWAGE_ROOT/r"
# A job in the background inherits SIGINT ignored, and the tests send it.
env --default-signal=INT R CMD check --no-manual swage_*.tar.gz || {
  tail -n 40 swage.Rcheck/00install.out
  die "R CMD check failed"
}
grep -h '^\[ FAIL' swage.Rcheck/tests/*.Rout | tail -n 1
grep -qx 'Status: OK' swage.Rcheck/00check.log || die "R CMD check gave a warning or a note"

export R_LIBS=$work/swage.Rcheck${R_LIBS:+:$R_LIBS}
say "The R examples"
Rscript -e 'testthat::test_dir(commandArgs(TRUE), reporter = "check")' "$SWAGE_ROOT/tests/examples"
say "The distributions against base R and mpmath"
Rscript -e 'testthat::test_dir(commandArgs(TRUE), reporter = "check")' \
  "$SWAGE_ROOT/tests/distributions"
say "The R code of the manual"
python3 "$SWAGE_ROOT/tests/docs/run_pages.py" r

say "The package from a git URL, with warnings as errors"
mkdir repository library
cp -R "$SWAGE_ROOT"/{include,r,src} repository
git -C repository init -q
git -C repository add .
git -C repository -c user.name=swage -c user.email=swage@example.org commit -qm "Copy the sources"
echo "CFLAGS = -O0 -U_FORTIFY_SOURCE -Wall -Wextra -Wshadow -Wno-cast-function-type -Werror" >Makevars
R_MAKEVARS_USER=$work/Makevars Rscript - "file://$work/repository" &>git.log <<'EOF' || { tail -n 40 git.log; false; }
remotes::install_git(commandArgs(TRUE), subdir = "r", git = "external", lib = "library",
                     dependencies = FALSE, upgrade = "never")
library(swage, lib.loc = "library")
stopifnot(identical(as.double(jit(gradient(\(x) sum(x^2)))(c(1, 2, 3))$x), c(2, 4, 6)))
EOF
