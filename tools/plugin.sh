#!/usr/bin/env bash
# plugin.sh cpu|cuda [REQUIREMENTS FOLDER]: installs a pinned XLA plugin where the library looks for
# it, or the given wheels into FOLDER. Does nothing if they are there.
source "$(dirname "$0")/env.sh"

platform=${1:-}
[[ $platform == cpu || $platform == cuda ]] || die "usage: $0 cpu|cuda [REQUIREMENTS FOLDER]"
requirements=${2:-r/inst/plugins/$platform.txt}
folder=${3:-$(swage_cache)/plugins/$platform}

install() { python3 r/inst/plugins/install.py "$@" -- "$requirements" "$folder"; }

have python3 && install --check && exit
python3 -m pip --version &>/dev/null || need_packages python3-pip
say "Installing XLA's $platform plugin into $folder"
reason=$(install) || die "${reason:-needs Python 3 with pip}"
