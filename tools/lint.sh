#!/usr/bin/env bash
# lint.sh [--fix | LINTER...]: runs every linter or the named ones, or lets the formatters rewrite.
source "$(dirname "$0")/env.sh"

# sources PATTERN...: the project's files, each ended by a NUL. Links are not followed.
sources() {
  local pattern
  for pattern; do
    find . \( -name .git -o -name build -o -name '*.Rcheck' \) -prune -o -type f -name "$pattern" -print0
  done
}

C_FLAGS=(-D_GNU_SOURCE -DSWI_BLAS -DSWI_BLAS_F32 -Iinclude -Isrc -Wall -Wextra -Wshadow
  -Wstrict-prototypes -Wmissing-prototypes -Wvla)

lint_format() {
  need_program clang-format
  sources '*.[ch]' '*.cpp' | xargs -0 -P "$SWAGE_JOBS" -n 50 clang-format --dry-run -Werror
}

# The build is gcc's and C11; R compiles the same sources as C23.
lint_clang() {
  need_program clang
  find src examples -name '*.c' -print0 | xargs -0 -P "$SWAGE_JOBS" -n 20 \
    clang -std=c2x -fsyntax-only -Werror "${C_FLAGS[@]}"
}

# The glue needs R's headers, and one test the header that comes with XLA's plugin.
lint_tidy() {
  need_program clang-tidy
  need_packages libcmocka-dev
  need_plugin
  need_r
  local headers=(-Itests -I. -isystem "$(Rscript -e 'cat(R.home("include"))')"
    -isystem "$(swage_cache)/plugins/cpu/xla_plugins/xla_cpu_pjrt/include")
  sources '*.c' | xargs -0 -P "$SWAGE_JOBS" -I {} \
    clang-tidy --quiet {} -- -std=c11 -fno-caret-diagnostics "${C_FLAGS[@]}" "${headers[@]}"
}

lint_shell() {
  need_program shellcheck
  sources '*.sh' | xargs -0 shellcheck -x -P SCRIPTDIR .ci/run
}

lint_python() {
  need_python
  ruff format --check --quiet .
  ruff check --quiet .
  sources '*.py' | grep -zv '^./tests/' | xargs -0 mypy --no-error-summary
}

lint_docs() {
  need_python
  python3 tests/docs/check_references.py
}

lint_r() {
  need_r
  Rscript tools/lint.R
  Rscript r/tools/generate.R --check
}

if [[ ${1:-} == --fix ]]; then
  need_program clang-format
  need_python
  sources '*.[ch]' '*.cpp' | xargs -0 clang-format -i
  ruff format --quiet .
  exit
fi

(($#)) || set -- format clang tidy shell python r docs
for linter; do
  say "Lint: $linter"
  "lint_$linter"
done
