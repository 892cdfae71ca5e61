#!/usr/bin/env bash
# A layer of src/ includes and calls only itself and the layers before it. The public headers and
# the R glue come before all of them, so they include nothing from src/. Only
# src/base/system/ knows which system it is on.
source tools/env.sh
objects=$1/CMakeFiles/swage_static.dir
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

LAYERS="base ir backend runtime ops transform compile numerics stats io"
# The one call against the order, by which any layer has eager work compiled and run as a whole.
EXCEPTION=swi_stage

# These two print a line for each use in the current folder: FILE, and the PATH that it uses.
includes() {
  find src include r/src -type f \( -name '*.[ch]' -o -name '*.inc' -o -name '*.def' \) -print0 |
    xargs -0 grep -HE '^\s*#\s*include\s*["<]' | sed -E 's/:[^"<]*["<]([^">]*).*/ \1/'
}
# calls FOLDER: by the symbols of FOLDER/FILE.o. This sees through public headers too.
calls() {
  find src -name '*.c' -printf '%p.o\0' | (cd "$1" && xargs -0 nm -A -g -P) |
    awk -v exception=$EXCEPTION '
      { sub(/\.o:$/, "", $1) }
      $3 != "U" { home[$2] = $1 }
      $3 == "U" && $2 != exception { user[++n] = $1; symbol[n] = $2 }
      END { for (i = 1; i <= n; i++) if (symbol[i] in home) print user[i], home[symbol[i]], symbol[i] }'
}

against_order() {
  awk -v layers="$LAYERS" '
    function rank_of(path,    folders, count, i) {
      count = split(path, folders, "/")
      for (i = 1; i < count; i++) if (folders[i] in rank) return rank[folders[i]]
      return 0
    }
    BEGIN { count = split(layers, names); for (i = 1; i <= count; i++) rank[names[i]] = i }
    rank_of($2) > rank_of($1) || ($1 ~ /^src\// && !rank_of($1))'
}

# What any file may include: ISO C and C++, the processor's own, the libraries that we use, and R.
PORTABLE='assert|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|std[a-z]+|string|tgmath|time'
PORTABLE+='|arm_neon|cpuid|immintrin|amd|sanitizer/[a-z_]+|swage/[a-z_]+|R[a-z]*|R_ext/[A-Za-z]+'
SYSTEMS='_WIN(32|64)|WIN32|__(APPLE|MACH|linux|unix|MINGW(32|64)|CYGWIN|GLIBC|FreeBSD)(__)?|_MSC_VER'

# The glue cannot reach that layer, and has a header of its own for the little that it needs.
system_uses() {
  find src include r/src \( -path src/base/system -o -path r/src/platform.h \) -prune -o -type f \
    \( -name '*.[ch]' -o -name '*.inc' -o -name '*.def' \) -print0 |
    xargs -0 grep -HoE "include\s*<[A-Za-z][^>]*\.h>|base/system/(posix|windows)|\b($SYSTEMS)\b" |
    grep -vE "<($PORTABLE)\.h>" | sed 's/:/ /' || true
}

# offences FOLDER: with the objects in FOLDER.
offences() { { { includes && calls "$1"; } | against_order && system_uses; } | LC_ALL=C sort; }

found=$(offences "$objects")
[[ -z $found ]] || die "these uses go against the order of the layers ($LAYERS), or belong in src/base/system/:"$'\n'"$found"

# The check finds each kind of offence in a small tree that has them, and nothing else there.
cd "$work"
mkdir -p include r/src src/{base/system,io,ir,unlisted}
touch src/base/low.h src/io/high.h
echo '#include "base/low.h"' | tee include/public.h src/ir/fine.h >src/unlisted/new.h
echo '#include "library/base/low.h"' >r/src/glue.c
echo '#include "io/high.h"' >src/ir/quoted.h
echo '#  include <../io/high.h>' >src/ir/relative.inc
printf '#include <stdio.h>\n#include <unistd.h>\n#ifdef _WIN32\n' | tee src/base/system/fine.h >src/io/nosy.h
echo 'void low(void); void high(void) { low(); } void swi_stage(void) {}' >src/io/high.c
echo 'void high(void), swi_stage(void); void low(void) { high(); swi_stage(); }' >src/base/low.c
for file in src/*/*.c; do "${CC:-cc}" -c "$file" -o "$file.o"; done
offences . | diff - <(
  cat <<'END'
include/public.h base/low.h
r/src/glue.c library/base/low.h
src/base/low.c src/io/high.c high
src/io/nosy.h _WIN32
src/io/nosy.h include <unistd.h>
src/ir/quoted.h io/high.h
src/ir/relative.inc ../io/high.h
src/unlisted/new.h base/low.h
END
)
