#!/usr/bin/env bash
# A layer of src/ includes and calls only itself and the layers before it. The public headers and
# the R glue come before all of them, so they include nothing from src/.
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

# offences FOLDER: with the objects in FOLDER.
offences() { { includes && calls "$1"; } | against_order | LC_ALL=C sort; }

found=$(offences "$objects")
[[ -z $found ]] || die "these uses go against the order of the layers ($LAYERS):"$'\n'"$found"

# The check finds each kind of offence in a small tree that has them, and nothing else there.
cd "$work"
mkdir -p include r/src src/{base,io,ir,unlisted}
touch src/base/low.h src/io/high.h
echo '#include "base/low.h"' | tee include/public.h src/ir/fine.h >src/unlisted/new.h
echo '#include "library/base/low.h"' >r/src/glue.c
echo '#include "io/high.h"' >src/ir/quoted.h
echo '#  include <../io/high.h>' >src/ir/relative.inc
echo 'void low(void); void high(void) { low(); } void swi_stage(void) {}' >src/io/high.c
echo 'void high(void), swi_stage(void); void low(void) { high(); swi_stage(); }' >src/base/low.c
for file in src/*/*.c; do "${CC:-cc}" -c "$file" -o "$file.o"; done
offences . | diff - <(
  cat <<'END'
include/public.h base/low.h
r/src/glue.c library/base/low.h
src/base/low.c src/io/high.c high
src/ir/quoted.h io/high.h
src/ir/relative.inc ../io/high.h
src/unlisted/new.h base/low.h
END
)
