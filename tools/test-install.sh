#!/usr/bin/env bash
# Builds the library with clang, installs it into an empty folder and uses it from there: through
# pkg-config and find_package(), shared and static, from C and from C++, and in the manual's code.
source "$(dirname "$0")/env.sh"

need_program clang
need_program pkg-config
need_program c++ g++
need_packages libopenblas-dev libsuitesparse-dev "libgfortran-$(c++ -dumpversion)-dev"
need_python
say "The installed library"
tools/build.sh clang

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install build/clang --prefix "$work/prefix" >/dev/null
cp tests/install/{CMakeLists.txt,gradient.c,idioms.cpp} "$work"
cd "$work"
cp gradient.c gradient.cpp
libdir=$(dirname "$(find "$work/prefix" -name libswage.a)")

exported=$(nm -D --defined-only "$libdir/libswage.so" | awk '{ print $3 }' | sort)
if grep -v '^sw_' <<<"$exported"; then die "the shared library exports the symbols above"; fi
if nm -g --defined-only "$libdir/libswage.a" | awk 'NF == 3 { print $3 }' | grep -v '^swi\?_'; then
  die "the static library defines the symbols above, which have no prefix"
fi
declared=$(sed -n 's/^SW_API[^(]*[ *]\(sw_[a-z0-9_]*\)(.*/\1/p' prefix/include/swage/*.h | sort -u)
if comm -13 <(echo "$exported") <(echo "$declared") | grep .; then
  die "the headers declare the functions above, which the library lacks"
fi

export PKG_CONFIG_PATH=$libdir/pkgconfig
read -ra shared < <(pkg-config --cflags --libs swage)
read -ra static < <(pkg-config --cflags --libs --static swage)
strict=(-Wall -Wextra -Wpedantic -Werror)
mkdir bin
for language in c cpp; do
  compile=(cc -std=c11)
  [[ $language == c ]] || compile=(c++ -std=c++11)
  compile+=("${strict[@]}" "gradient.$language")
  "${compile[@]}" -o "bin/pkgconfig_shared_$language" "${shared[@]}" "-Wl,-rpath,$libdir"
  "${compile[@]}" -o "bin/pkgconfig_static_$language" -static "${static[@]}"
done
cmake -S . -B build "-DCMAKE_PREFIX_PATH=$work/prefix" "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$work/bin" >/dev/null
cmake --build build --parallel "$SWAGE_JOBS" >/dev/null

for program in bin/{pkgconfig,cmake}_{shared,static}_{c,cpp}; do
  result=$("$program") || true
  [[ $result == "2 4 6" ]] || die "$program printed: $result"
  linkage=static
  [[ $(readelf -d "$program") != *libswage* ]] || linkage=shared
  [[ $program == *_${linkage}_* ]] || die "$program is linked as $linkage"
  echo "passed ${program#bin/}"
done

for compiler in c++ clang++; do
  "$compiler" -std=c++11 "${strict[@]}" idioms.cpp -o bin/idioms "${shared[@]}" "-Wl,-rpath,$libdir"
  bin/idioms
done

# compiles LANGUAGE EXPRESSION: whether it does, with no warning turned into an error.
compiles() {
  printf '#include <swage/swage.h>\nsw_value f(sw_value x, double *p) { return %s; }\n' "$2" |
    cc -x "$1" -fsyntax-only -Iprefix/include - &>/dev/null
}
for language in c c++; do
  compiles $language 'SW_LIST(sw_mul(x, *p), *p)' || die "$language refuses a number as an operand"
  for mistake in 'sw_mul(x, p)' 'sw_mul(x, "2")' 'SW_LIST(x, p)'; do
    if compiles $language "$mistake"; then die "$language compiles $mistake"; fi
  done
done

LD_LIBRARY_PATH=$libdir python3 "$SWAGE_ROOT/tests/docs/run_pages.py" c
