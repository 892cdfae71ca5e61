#!/usr/bin/env bash
# The scripts find the cache folder as the library does, and install a plugin whatever the user's
# settings of pip say about where packages go.
source tools/env.sh
need_python
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# cache_is FOLDER VARIABLE=VALUE...: for a script that is started in $work.
cache_is() {
  local found
  found=$(cd "$work" && env -u SWAGE_CACHE_DIR -u XDG_CACHE_HOME HOME=/home/u "${@:2}" \
    bash -c "source '$SWAGE_ROOT/tools/env.sh' && swage_cache")
  [[ $found == "$1" ]] || die "with ${*:2} the cache is $found, not $1"
}
cache_is /x/swage XDG_CACHE_HOME=/x
cache_is /home/u/.cache/swage XDG_CACHE_HOME=relative
cache_is /home/u/x 'SWAGE_CACHE_DIR=~/x'
cache_is "$work/x" SWAGE_CACHE_DIR=x

python3 tests/tools/make_wheel.py "$work"
export PIP_NO_INDEX=1 PIP_FIND_LINKS=$work PIP_USER=1 PIP_REQUIRE_VIRTUALENV=1 PIP_DRY_RUN=1 \
  PIP_PREFIX=$work/astray PIP_ROOT=$work/astray PIP_TARGET=$work/astray

# Outside a virtual environment, as for most users.
PATH=$(python3 -c 'import sys; print(sys.base_prefix)')/bin:$PATH \
  tools/plugin.sh cpu "$work/requirements.txt" "$work/plugin"
[[ $(<"$work/plugin/plugin.txt") == installed ]]

# A wheel with another hash is refused, and leaves nothing behind.
printf 'stand-in==1 --hash=sha256:%064d\n' 0 >"$work/wrong.txt"
if tools/plugin.sh cpu "$work/wrong.txt" "$work/refused/plugin" 2>"$work/log"; then
  die "a wheel with the wrong hash was installed"
fi
grep -q 'DO NOT MATCH THE HASHES' "$work/log"
grep -q '^error: pip ended with status 1' "$work/log"
rmdir "$work/refused"

# Into a virtual environment, as for the tests' own packages.
python3 -m venv "$work/venv"
pip_install "$work/venv/bin/python3" -r "$work/requirements.txt"
[[ $(cat "$work"/venv/lib/*/site-packages/plugin.txt) == installed && ! -e $work/astray ]]
