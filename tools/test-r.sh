#!/usr/bin/env bash
# Builds the R package's tarball and checks it as CRAN does, where even a note fails. Then runs the
# tests that need the checkout, checks a package that imports swage, and installs from git.
source "$(dirname "$0")/env.sh"
source tools/r-checks.sh

need_plugin
need_python
need_r
need_check_tools
name_plugin
export SWAGE_ROOT
start_in "$SWAGE_ROOT/build/r-check"

say "R CMD build and R CMD check"
# R CMD build has just run the vignettes.
check_swage --no-manual --no-vignettes
fit_without_compiler swage.Rcheck

# run_tests FOLDER [ARGUMENTS]: a job in the background inherits SIGINT ignored, and tests send it.
run_tests() {
  env --default-signal=INT Rscript -e "testthat::test_dir(commandArgs(TRUE), reporter = 'check', ${2:-})" \
    "$SWAGE_ROOT/tests/$1"
}
say "The R tests that need XLA or Linux"
run_tests r "package = 'swage', load_package = 'installed'"
say "The R examples"
run_tests examples
say "The distributions against base R and mpmath"
run_tests distributions
say "The R code of the manual"
python3 "$SWAGE_ROOT/tests/docs/run_pages.py" r

say "A package that imports swage, checked by a user who has XLA's plugin and eight threads"
mkdir -p importer.home/.cache/R/swage/plugins
ln -s "$(swage_cache)/plugins/cpu" importer.home/.cache/R/swage/plugins
quietly R CMD build "$SWAGE_ROOT/tests/install/importer"
PJRT_PLUGIN_PATH_CPU='' SWAGE_NUM_THREADS=8 _R_CHECK_LIMIT_CORES_=TRUE \
  check_package importer --no-manual --no-codoc

say "The package from a git URL, checked out as on Windows"
commit_sources repository
mkdir "from git"
quietly Rscript -e 'remotes::install_git(commandArgs(TRUE), subdir = "r", git = "external",
  lib = "from git", dependencies = FALSE, upgrade = "never",
  INSTALL_opts = c("--no-byte-compile", "--no-docs"))' "file://$work/repository"
fit_without_compiler "from git"

say "A tarball from such a checkout, with neither pkgbuild nor pandoc"
git clone -q repository "no links"
mkdir bare
ln -s "$(type -P false)" bare/pandoc
(cd bare && PATH=$PWD:$PATH quietly R CMD build "../no links/r")
if R CMD INSTALL -l bare bare/swage_*.tar.gz &>bare/log; then die "it installed with no library"; fi
grep -q 'Install the package pkgbuild' bare/log || die "its error names no cure: $(<bare/log)"
