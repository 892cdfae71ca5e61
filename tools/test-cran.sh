#!/usr/bin/env bash
# Checks the R package as CRAN's machines would: on R 4.6 and the reference BLAS, with no plugin,
# with the vignettes and the reference manual. Then installs it in a checkout as Windows makes one.
source "$(dirname "$0")/env.sh"
source tools/r-checks.sh

need_packages libblas3 liblapack3 texlive-fonts-recommended texlive-latex-recommended tidy
need_r
need_check_tools

latest=$SWAGE_DEV/r-4.6
[[ -x $latest/bin/R ]] || conda_install "$latest" r-base=4.6
for name in blas lapack; do
  ln -sf "$(dpkg -L lib${name}3 | grep "/lib$name.so.3$")" "$latest/lib/lib$name.so.3"
done

# conda-forge has no packages for R 4.6, so it borrows those of the other R. Two of them call
# functions that it hides, which tests/install/resize.c puts back.
for package in $(Rscript -e 'writeLines(find.package(.packages(all.available = TRUE)))'); do
  [[ -e $latest/lib/R/library/${package##*/} ]] || ln -sf "$package" "$latest/lib/R/library"
done
cc -shared -fPIC -o "$latest/resize.so" tests/install/resize.c
export PATH=$latest/bin:$PATH LD_PRELOAD=$latest/resize.so
unset NOT_CRAN PJRT_PLUGIN_PATH_CPU R_LIBS SWAGE_CACHE_DIR
Rscript -e 'stopifnot(getRversion() >= "4.6", grepl("/blas/libblas", extSoftVersion()[["BLAS"]]),
  grepl("/lapack/liblapack", La_library()))'
start_in "$SWAGE_ROOT/build/cran-check"

say "R CMD build and R CMD check"
# LaTeX has only common fonts here, and would keep those that it makes in the home.
export R_RD4PDF=times,hyper TEXMFVAR=$work/tex
R_USER_CACHE_DIR=$work/cache check_swage --run-donttest

say "R CMD INSTALL in a checkout with no links, in a folder with a space"
commit_sources repository
git clone -q repository "no links"
mkdir library
echo "CFLAGS = -O0 -U_FORTIFY_SOURCE" >Makevars
quietly R CMD INSTALL --no-byte-compile --no-docs -l library "no links/r"
fit_without_compiler library
