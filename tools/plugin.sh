#!/usr/bin/env bash
# plugin.sh cpu|cuda [REQUIREMENTS FOLDER]: installs a pinned XLA plugin where the library looks for
# it, or the given wheels into FOLDER. Does nothing if they are there.
source "$(dirname "$0")/env.sh"

platform=${1:-}
[[ $platform == cpu || $platform == cuda ]] || die "usage: $0 cpu|cuda [REQUIREMENTS FOLDER]"
requirements=${2:-r/inst/plugins/$platform.txt}
folder=${3:-$(swage_cache)/plugins/$platform}

is_installed() {
  local name version
  while read -r name version; do
    [[ -d $folder/${name//-/_}-$version.dist-info ]] || return 1
  done < <(sed -n 's/^\([a-z0-9-]*\)==\([^ ]*\).*/\1 \2/p' "$requirements")
}
is_installed && exit

python3 -m pip --version &>/dev/null || need_packages python3-pip
say "Installing XLA's $platform plugin into $folder"

# The folder appears by a rename, so that nothing ever loads half a plugin.
mkdir -p "$(dirname "$folder")"
staging=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$staging"' EXIT
# The empty prefix overrides one in pip.conf. It is safe only beside --target.
pip_install python3 --no-deps --no-compile --only-binary :all: --require-hashes -r "$requirements" \
  --prefix= --root=/ --target "$staging/new"
is_installed && exit
[[ ! -e $folder ]] || mv "$folder" "$staging/old"
mv "$staging/new" "$folder"
