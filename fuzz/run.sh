#!/usr/bin/env bash
# run.sh [TARGET...]: runs libFuzzer on each target, or on those named, for SWAGE_FUZZ_SECONDS each.
#
# The corpus grows in build/fuzz/corpus. A find is saved in build/fuzz/finds, and this repeats it:
#   build/fuzz/fuzz/fuzzer --target=TARGET FILE
source "$(dirname "$0")/../tools/env.sh"

need_program clang
need_packages libclang-rt-dev libcmocka-dev
need_plugin
need_packages libopenblas-dev
tools/build.sh fuzz fuzzer

# Thousands of programs are compiled, which would push the user's own out of the cache.
name_plugin
export SWAGE_CACHE_DIR=$SWAGE_ROOT/build/fuzz/cache
export ASAN_OPTIONS=allocator_may_return_null=1:malloc_context_size=8 UBSAN_OPTIONS=print_stacktrace=1
export LSAN_OPTIONS="suppressions='$SWAGE_ROOT/tools/lsan.supp'"

(($#)) || set -- safetensors unpack calls
for target; do
  say "Fuzzing $target"
  corpus=build/fuzz/corpus/$target
  mkdir -p "$corpus" build/fuzz/finds
  build/fuzz/fuzz/fuzzer --target="$target" --seeds="$corpus" "$corpus" \
    -max_total_time="${SWAGE_FUZZ_SECONDS:-600}" -max_len=1024 -timeout=60 -rss_limit_mb=4096 \
    -artifact_prefix="build/fuzz/finds/$target-" -verbosity=0 -print_funcs=0 -print_final_stats=1
done
