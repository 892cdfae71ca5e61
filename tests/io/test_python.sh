#!/usr/bin/env bash
# Files go both ways with Python's safetensors package.
source tools/env.sh
need_python
exec python3 tests/io/exchange.py "$1/tests/io_safetensors"
