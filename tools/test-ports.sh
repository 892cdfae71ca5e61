#!/usr/bin/env bash
# test-ports.sh [arm] [windows] [macos]: builds the library and its tests for other platforms, with
# warnings as errors, in build/ports/. Arm's tests run under qemu and Windows's under wine, and the R
# package's C is built for Windows too. tests/ports/left-out.cmake lists the tests that cannot run.
# SWAGE_PORT_TESTS is a regular expression that chooses among the others.
source "$(dirname "$0")/env.sh"

PORTS=$SWAGE_ROOT/build/ports
MINGW=$SWAGE_DEV/mingw/bin/x86_64-w64-mingw32
CMOCKA=$SWAGE_DEV/cmocka
ZIG=$SWAGE_DEV/zig/ziglang/zig

# Debian's source package, through lists of its own, since the system's may not have sources.
need_cmocka_source() {
  [[ -f $CMOCKA/src/cmocka.c ]] && return
  say "Fetching Debian's source of cmocka into $CMOCKA"
  mkdir -p "$CMOCKA/apt/partial"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$CMOCKA/apt.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$CMOCKA/apt" -o "Dir::Cache=$CMOCKA/apt")
  # shellcheck disable=SC2016 # these are apt's variables
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
    'Identifier: Packages' "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" |
    sort -u >"$CMOCKA/apt.list"
  "${apt[@]}" update
  (cd "$CMOCKA" && "${apt[@]}" source --download-only cmocka && tar -xf cmocka_*.orig.tar.xz --strip-components=1)
  rm -r "$CMOCKA/apt"
}

# tool PORT NAME COMMAND...: a script in the port's bin/ that runs the command with more arguments.
tool() {
  local script=$PORTS/$1/bin/$2
  mkdir -p "${script%/*}"
  printf '#!/bin/sh\nexec %s "$@"\n' "$(printf '%q ' "${@:3}")" >"$script.new"
  chmod +x "$script.new"
  # The date of a compiler is part of the key of what it has compiled.
  if cmp -s "$script.new" "$script"; then rm "$script.new"; else mv "$script.new" "$script"; fi
}

# build PORT OPTION...: with the port's cc, ar and ranlib.
build() {
  local folder=$PORTS/$1
  say "Building for $1"
  "$folder/bin/cc" -O1 -w -D_GNU_SOURCE -DHAVE_{SIGNAL_H,INTTYPES_H,STRINGS_H,GCC_THREAD_LOCAL_STORAGE} \
    -I "$CMOCKA/include" -c "$CMOCKA/src/cmocka.c" -o "$folder/cmocka.o"
  [[ -f $folder/libcmocka.a ]] || "$folder/bin/ar" rcs "$folder/libcmocka.a" "$folder/cmocka.o"
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DSWAGE_{TESTS,WERROR}=ON -DSWAGE_{BLAS,AMD}=OFF \
    -DCMAKE_C_FLAGS=-DSWI_VERIFY_GRAPHS -DCMAKE_C_COMPILER="$folder/bin/cc" -DCMAKE_AR="$folder/bin/ar" \
    -DCMAKE_RANLIB="$folder/bin/ranlib" -DCMOCKA_LIBRARY="$folder/libcmocka.a" \
    -DCMOCKA_INCLUDE_DIR="$CMOCKA/include" "${@:2}" >/dev/null
  cmake --build "$folder" --parallel "$SWAGE_JOBS" -- --quiet -k 0
}

# The tests find the port's compilers as cc, gcc and clang. An emulator is slow, so the random programs
# are a few from each sweep. Their code is compiled anew in each run.
run_tests() {
  local folder=$PORTS/$1
  say "C tests for $1"
  rm -rf "$folder/cache"
  env -u CC PATH="$folder/bin:$PATH" SWAGE_CACHE_DIR="$folder/cache" SWAGE_TEST_PROGRAMS=4 \
    ctest --test-dir "$folder" --parallel "$SWAGE_JOBS" --output-on-failure --no-tests=error \
    --timeout 1800 -R "${SWAGE_PORT_TESTS:-.}"
}

port_arm() {
  local target=aarch64-linux-gnu
  need_packages gcc-$target libc6-dev-arm64-cross qemu-user
  tool arm cc $target-gcc
  tool arm gcc $target-gcc
  tool arm clang "$(command -v clang)" --target=$target
  tool arm ar $target-ar
  tool arm ranlib $target-ranlib
  build arm -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64;-cpu;neoverse-n1;-L;/usr/$target"
  run_tests arm
}

# src/base/system/toolchain.h says why. Wine's stack happens to be aligned, so no test would fail.
forbid_aligned_moves() {
  "$MINGW-objdump" -d --no-show-raw-insn "$@" >"$PORTS/windows/code.s"
  grep -q 'vmovupd.*%zmm' "$PORTS/windows/code.s" || die "there is no AVX-512 in $*"
  ! grep -E 'vmov(ap[sd]|dqa[0-9]*) .*%[yz]mm' "$PORTS/windows/code.s" | grep -m 5 '(' ||
    die "these moves may fault on Windows"
}

# import_library NAME: for NAME.dll, from the symbols on the standard input.
import_library() {
  { echo EXPORTS && cat; } >"$1.def"
  "$MINGW-dlltool" --as "$MINGW-as" --input-def "$1.def" --dllname "$1.dll" --output-lib "lib$1.a"
}

# There is no R for Windows to be had. So configure.win and R's own rules for Windows run with
# Rtools's settings, this R's headers, and import libraries that list this R's symbols.
build_r_package() (
  say "Building the R package's C for windows"
  need_r
  need_program make
  local home folder=$PORTS/windows/r
  home=$(R RHOME)
  rm -rf "$folder"
  mkdir -p "$folder"/{bin,r/src}
  cp -R include src "$folder"
  cp r/{configure,configure.win,bootstrap.R} "$folder/r"
  cp r/src/{Makevars.in,*.[ch]} "$folder/r/src"
  cd "$folder"
  nm -D --defined-only "$home/lib/libR.so" | awk '{ print $3, ($2 == "T" ? "" : "DATA") }' | import_library R
  printf '%s_\n' dgeqrf dorgqr dgesdd dsyevd | import_library Rlapack
  cat >Makeconf <<END
CC = ${CMAKE_C_COMPILER_LAUNCHER:-} $MINGW-gcc -std=gnu2x
LAPACK_LIBS = -L../.. -lRlapack
ALL_CPPFLAGS = -isystem $home/include -DNDEBUG \$(PKG_CPPFLAGS)
ALL_CFLAGS = \$(PKG_CFLAGS) -O2 -Wall -pedantic -Werror -mfpmath=sse -msse2 -mstackrealign
ALL_LIBS = \$(PKG_LIBS) -L../.. -lR
SHLIB_LD = \$(CC) -shared -static
NM = $MINGW-nm
SED = sed
SYMPAT = 's/^.* [BCDRT] //p'
NM_FILTER = | sed -e '/[.]refptr[.]/d' -e '/[.]weak[.]/d'
%.o: %.c ; \$(CC) \$(ALL_CPPFLAGS) \$(ALL_CFLAGS) -c \$< -o \$@
END
  # shellcheck disable=SC2016 # this is the script's $3, as in `R CMD config CC`
  printf '#!/bin/sh\nsed -n "s/^$3 = //p" %q\n' "$folder/Makeconf" >bin/R
  chmod +x bin/R
  cd r
  R_HOME=$folder SWAGE_STATIC_LIBRARY='' sh configure.win
  cd src
  local glue=(*.c)
  make -s -j "$SWAGE_JOBS" -f Makevars -f "$folder/Makeconf" -f "$home/share/make/winshlib.mk" \
    SHLIB=swage.dll OBJECTS="${glue[*]/%.c/.o}" >/dev/null
  "$MINGW-objdump" -p swage.dll >exports
  grep -qw R_init_swage exports || die "swage.dll does not export R_init_swage"
  forbid_aligned_moves swage.dll
)

# conda-forge's compiler links to the same C library as Rtools does, UCRT, and Debian's does not.
port_windows() {
  local bin=$PORTS/windows/bin name
  need_packages wine wine64
  [[ -x $MINGW-gcc ]] || conda_install "$SWAGE_DEV/mingw" gcc_impl_win-64=14
  tool windows cc "$MINGW-gcc"
  tool windows gcc "$MINGW-gcc"
  tool windows clang "$(command -v clang)" --target=x86_64-w64-mingw32 "--ld-path=$MINGW-ld" \
    "--sysroot=$("$MINGW-gcc" -print-sysroot)/usr" "-L$(dirname "$("$MINGW-gcc" -print-libgcc-file-name)")"
  tool windows ar "$MINGW-ar"
  tool windows ranlib "$MINGW-ranlib"
  for name in cc gcc clang; do "$MINGW-gcc" -municode -O1 -s tests/ports/bridge.c -o "$bin/$name.exe"; done
  build windows -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
    -DCMAKE_{EXE,SHARED}_LINKER_FLAGS=-static -DCMAKE_CROSSCOMPILING_EMULATOR=wine
  forbid_aligned_moves "$PORTS/windows/libswage.dll"

  # Without Mono and Gecko, which wine would offer to download.
  export WINEPREFIX=$SWAGE_DEV/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  export WINEPATH=Z:$bin LC_ALL=C.UTF-8
  mkdir -p "$WINEPREFIX"
  wineserver --persistent
  trap 'wineserver --kill' EXIT
  wineboot &>"$PORTS/windows/wineboot.log"
  run_tests windows
  build_r_package
}

port_macos() {
  [[ -x $ZIG ]] || { need_python && pip_install python3 -q --target "$SWAGE_DEV/zig" ziglang==0.13.0; }
  export ZIG_GLOBAL_CACHE_DIR=$SWAGE_DEV/zig/cache ZIG_LOCAL_CACHE_DIR=$SWAGE_DEV/zig/cache
  tool macos cc "$ZIG" cc -target aarch64-macos -g0 -UNDEBUG
  tool macos ar "$ZIG" ar
  tool macos ranlib "$ZIG" ranlib
  build macos -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=arm64 -DCMAKE_INSTALL_LIBDIR=lib
}

(($#)) || set -- arm windows macos
for port; do [[ $(type -t "port_$port") ]] || die "usage: $0 [arm] [windows] [macos]"; done
need_compiler
need_program clang
need_program ninja ninja-build
need_cmocka_source
failed=()
for port; do
  # As a job, since a command to the left of || would go on after an error.
  "port_$port" &
  wait $! || failed+=("$port")
done
((${#failed[@]} == 0)) || die "these failed: ${failed[*]}"
say "The ports passed in $SECONDS seconds: $*"
