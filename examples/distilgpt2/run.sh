#!/usr/bin/env bash
# run.sh [TOKEN_ID...]: fetches DistilGPT2's weights (350 MB, once), has swage continue the tokens,
# and checks its logits against NumPy's.
source "$(dirname "$0")/../../tools/env.sh"

need_python
need_r

here=examples/distilgpt2
work=$SWAGE_ROOT/build/distilgpt2
mkdir -p "$work/library"
export R_LIBS=$work/library${R_LIBS:+:$R_LIBS}

say "Installing the R package into $work/library"
MAKEFLAGS=-j$SWAGE_JOBS R CMD INSTALL -l "$work/library" r >"$work/install.log" 2>&1 ||
  die "that failed; see $work/install.log"

say "Fetching distilbert/distilgpt2"
model=$(python3 $here/fetch.py)

# "The capital of France is Paris. The capital of Italy is"
(($#)) || set -- 464 3139 286 4881 318 6342 13 383 3139 286 8031 318

say "Continuing the tokens with swage"
Rscript $here/generate.R "$model/model.safetensors" "$work/result.safetensors" "$@"

say "Checking against NumPy"
python3 $here/check.py "$model" "$work/result.safetensors" $#
