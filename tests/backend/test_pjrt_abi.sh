#!/usr/bin/env bash
# Compiles pjrt_abi.c against the header that comes with the CPU plugin.
# shellcheck source=../../tools/env.sh
source tools/env.sh

plugin=${PJRT_PLUGIN_PATH_CPU:-$(swage_cache)/plugins/cpu/xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so}
"${CC:-cc}" -std=c11 -fsyntax-only -Isrc -isystem "$(dirname "$plugin")/include" \
  tests/backend/pjrt_abi.c
