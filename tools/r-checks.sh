# shellcheck shell=bash
# What test-r.sh and test-cran.sh share. Source it after env.sh.

# need_check_tools: what R CMD check --as-cran would otherwise say that it lacks, and ccache.
need_check_tools() {
  need_program checkbashisms devscripts
  local program
  for program in ccache git pandoc qpdf; do need_program $program; done
}

# start_in FOLDER: makes that the empty working folder, $work, and sets R up to compile and check.
start_in() {
  work=$1
  rm -rf "$work"
  mkdir -p "$work/no-packages/src/contrib"
  cd "$work" || exit

  # The package is installed for its vignettes, for the check and from git, but compiled only once.
  local warnings="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-cast-function-type -Werror"
  # With the list of headers that -MD writes, ccache need not run the preprocessor itself.
  printf '%s\n' "%.o: CC := ccache \$(CC)" "objects/%.o: CPPFLAGS += -MD" "CFLAGS += $warnings" >Makevars
  export R_MAKEVARS_USER=$work/Makevars MAKEFLAGS=-j$SWAGE_JOBS
  export CCACHE_DIR=$SWAGE_DEV/ccache CCACHE_MAXSIZE=200M CCACHE_DEPEND=1 CCACHE_NOHASHDIR=1
  export CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime
  # Those flags, and R's own, are not the package's doing.
  _R_CHECK_COMPILATION_FLAGS_KNOWN_=$(R CMD config CFLAGS)
  export _R_CHECK_COMPILATION_FLAGS_KNOWN_

  # Nothing asks a server: every repository is an empty folder.
  local url=file://$work/no-packages name
  touch no-packages/src/contrib/PACKAGES
  {
    printf 'menu_name\tURL\tdefault\tsource\twin.binary\tmac.binary\n'
    for name in CRAN BioCsoft BioCann BioCexp; do
      printf '%s\t%s\t%s\tFALSE\tTRUE\tFALSE\tFALSE\n' $name $name "$url"
    done
  } >repositories
  export R_REPOSITORIES=$work/repositories R_CRAN_WEB=$url R_CRAN_SRC=$url
  export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
  # A failing test shows all of its output.
  export _R_CHECK_TESTS_NLINES_=0

  # Another home must not hide the user's packages.
  R_LIBS=$(Rscript -e 'cat(.libPaths(), sep = ":")')
  export R_LIBS
}

# check_package NAME [OPTION...]: R CMD check on its tarball, with $work/NAME.home for a home. A note
# fails, and so does a change to that folder.
check_package() {
  local name=$1 home=$work/$1.home before
  mkdir -p "$home"
  before=$(find "$home")
  env -u XDG_CACHE_HOME -u R_USER_CACHE_DIR -u SWAGE_CACHE_DIR HOME="$home" \
    R CMD check "${@:2}" "$name"_*.tar.gz || {
    grep -q '^. DONE' "$name.Rcheck/00install.out" || tail -n 40 "$name.Rcheck/00install.out"
    die "R CMD check failed"
  }
  grep -qx 'Status: OK' "$name.Rcheck/00check.log" || die "R CMD check gave a warning or a note"
  diff <(echo "$before") <(find "$home") || die "R CMD check changed the user's home"
}

# check_swage [OPTION...]: builds the tarball, checks it as CRAN does, and puts it first in R_LIBS.
check_swage() {
  R CMD build --no-manual "$SWAGE_ROOT/r"
  check_package swage --as-cran "$@"
  grep -h '^\[ FAIL' swage.Rcheck/tests/*.Rout | tail -n 1 | grep -F 'SKIP 0' ||
    die "a test was skipped"
  [[ -f swage.Rcheck/swage/doc/index.html ]] || die "the tarball has no vignettes"
  R_LIBS=$work/swage.Rcheck:$R_LIBS
}

# commit_sources FOLDER: a repository with the sources as they are. From here on git checks out as
# on Windows, with no symbolic links and with Windows' line ends.
commit_sources() {
  git init -q "$1"
  cp -R "$SWAGE_ROOT"/{.gitattributes,.gitignore,include,r,src} "$1"
  git -C "$1" add .
  git -C "$1" -c user.name=swage -c user.email=swage@example.org commit -qm "Copy the sources"
  export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=core.symlinks GIT_CONFIG_VALUE_0=false \
    GIT_CONFIG_KEY_1=core.autocrlf GIT_CONFIG_VALUE_1=true
}

# quietly COMMAND...: shows the end of its output only if it fails.
quietly() {
  "$@" &>"$work/last.log" || {
    tail -n 40 "$work/last.log"
    die "this failed: $*"
  }
}

# fit_without_compiler LIBRARY: the README's model, with the package in that folder.
fit_without_compiler() {
  Rscript "$SWAGE_ROOT/tests/install/readme.R" "$1" "$SWAGE_ROOT/README.md"
}
