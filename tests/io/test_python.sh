#!/usr/bin/env bash
# Files go both ways with Python's safetensors package.
set -euo pipefail
exec "${SWAGE_PYTHON:-$HOME/.cache/swage-dev/py/bin/python}" tests/io/exchange.py "$1/tests/io_safetensors"
