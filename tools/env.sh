# shellcheck shell=bash
# What the project's scripts share. Source it: it moves to the root of the checkout, and defines
# need_* functions that install what is missing, say so, and put it on the PATH.
set -euo pipefail

say() { printf '== %s\n' "$*" >&2; }
die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}
have() { command -v "$1" >/dev/null; }

# full_path PATH: expands a leading ~ as the library does, and survives a change of folder.
full_path() {
  case $1 in
  /*) echo "$1" ;;
  \~ | \~/*) echo "$HOME${1#\~}" ;;
  \~*) die "cannot expand $1: write that user's folder out" ;;
  *) echo "$PWD/$1" ;;
  esac
}

# The XDG Base Directory Specification says to ignore a relative path.
user_cache() {
  if [[ ${XDG_CACHE_HOME:-} == /* ]]; then echo "$XDG_CACHE_HOME"; else echo "$HOME/.cache"; fi
}

# The folder that the library calls its cache, in a C program.
swage_cache() { echo "${SWAGE_CACHE_DIR:-$(user_cache)/swage}"; }

SWAGE_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
SWAGE_JOBS=${SWAGE_JOBS:-$(getconf _NPROCESSORS_ONLN)}
SWAGE_DEV=$(full_path "${SWAGE_DEV:-$(user_cache)/swage-dev}")
[[ -z ${SWAGE_CACHE_DIR:-} ]] || SWAGE_CACHE_DIR=$(full_path "$SWAGE_CACHE_DIR")
cd "$SWAGE_ROOT"

# need_packages PACKAGE...: Debian packages. Other systems are trusted to have their equivalents.
need_packages() {
  have dpkg-query || return 0
  local package missing=() root=()
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    have sudo || die "as root, run: apt-get install ${missing[*]}"
    root=(sudo)
  fi
  say "Installing Debian packages: ${missing[*]}"
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_program PROGRAM [PACKAGE]
need_program() {
  have "$1" || need_packages "${2:-$1}"
  have "$1" || die "$1 is not on the PATH; please install it"
}

need_compiler() {
  have "${CC:-cc}" || need_packages gcc libc6-dev
  need_program cmake
}

# SuiteSparse's AMD. The library works without it, so one who cannot install it is only told.
want_amd() {
  (need_packages libsuitesparse-dev) ||
    say "Without SuiteSparse's AMD, sparse matrices such as a lattice's take more time and memory"
}

# conda_install FOLDER PACKAGE...
conda_install() {
  local folder=$1 tool verb=create
  shift
  [[ -d $folder/conda-meta ]] && verb=install
  for tool in micromamba mamba conda; do
    have "$tool" || continue
    say "Installing from conda-forge into $folder: $*"
    "$tool" "$verb" -y -q -p "$folder" --override-channels -c conda-forge "$@" >&2
    return
  done
  die "cannot install $*: put these on the PATH, or micromamba, mamba or conda to fetch them"
}

R_PACKAGES=(bayesplot bit64 deSolve digest generics glmmTMB knitr lintr lme4 MASS Matrix mirai
  mvtnorm numDeriv pkgbuild pkgload posterior remotes rmarkdown roxygen2 survival testthat withr)

r_is_suitable() {
  "$1" --vanilla -e 'found <- vapply(commandArgs(TRUE), \(p) system.file(package = p), "")' \
    -e 'quit(status = getRversion() < "4.4" || !all(nzchar(found)))' \
    "${R_PACKAGES[@]}" &>/dev/null
}

# R 4.4 or later with the packages above: the one on the PATH, else conda-forge's.
need_r() {
  r_is_suitable Rscript && return
  local names=("${R_PACKAGES[@],,}")
  r_is_suitable "$SWAGE_DEV/r/bin/Rscript" ||
    conda_install "$SWAGE_DEV/r" r-base=4.5 "${names[@]/#/r-}"
  # R's packages may bring a Python, which must not hide ours.
  export PATH=$SWAGE_DEV/py/bin:$SWAGE_DEV/r/bin:$PATH
}

# pip_install PYTHON ARGUMENT...: the user's settings of pip say where packages come from, but not
# where they go. r/inst/plugins/install.py does the same.
pip_install() {
  env -u PIP_PREFIX -u PIP_ROOT -u PIP_TARGET \
    PIP_REQUIRE_VIRTUALENV=0 PIP_REQUIRE_VENV=0 PIP_DRY_RUN=0 PIP_ROOT_USER_ACTION=ignore \
    "$1" -m pip install --disable-pip-version-check --no-user "${@:2}" >&2
}

create_python() {
  local python
  for python in python3 python3.14 python3.13 python3.12; do
    "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 12))' &>/dev/null ||
      continue
    say "Creating a Python environment in $SWAGE_DEV/py"
    "$python" -m venv "$SWAGE_DEV/py"
    return
  done
  conda_install "$SWAGE_DEV/py" python=3.12 pip
}

# Python 3.12 or later with tools/requirements.txt, in an environment of its own.
need_python() {
  local python=$SWAGE_DEV/py/bin/python3 installed=$SWAGE_DEV/py/swage-requirements.txt
  [[ -x $python ]] || create_python
  if ! cmp -s tools/requirements.txt "$installed"; then
    say "Installing tools/requirements.txt into $SWAGE_DEV/py"
    pip_install "$python" -q -r tools/requirements.txt
    cp tools/requirements.txt "$installed"
  fi
  export PATH=$SWAGE_DEV/py/bin:$PATH
}

need_plugin() { tools/plugin.sh cpu; }

# Names that plugin for what has another cache folder, as R does.
name_plugin() {
  local installed
  installed=$(swage_cache)/plugins/cpu/xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so
  export PJRT_PLUGIN_PATH_CPU=${PJRT_PLUGIN_PATH_CPU:-$installed}
}
