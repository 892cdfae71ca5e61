#!/usr/bin/env bash
# Compiles pjrt_abi.c against the header that comes with the CPU plugin.
# shellcheck source=../../tools/env.sh
source tools/env.sh

name_plugin
"${CC:-cc}" -std=c11 -fsyntax-only -Isrc -isystem "$(dirname "$PJRT_PLUGIN_PATH_CPU")/include" \
  tests/backend/pjrt_abi.c
