"""Runs one program under JAX, and answers the commands that workers.py describes.

Usage: python -m bench.jax_worker PROGRAM MODE INPUTS
"""

import inspect
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import jax
import numpy as np
from safetensors.numpy import load_file, save_file

from bench import jax_programs


def lower(program: Callable[..., Any], *inputs: jax.Array) -> None:
    # A new function object each time, since JAX remembers those that it has traced.
    jax.jit(lambda *args: program(*args)).lower(*inputs)


def prepare(name: str, mode: str, path: str) -> Callable[[], Any]:
    # Only its own programs import diffrax, which would add to the memory of the others.
    module = (
        jax_programs if hasattr(jax_programs, name) else import_module("bench.diffrax_programs")
    )
    program = getattr(module, name)
    inputs = inspect.signature(program).bind(**jax.device_put(load_file(path)))
    run = {"jit": jax.jit(program), "eager": program, "lower": partial(lower, program)}[mode]
    return partial(run, *inputs.args, **inputs.kwargs)


def time_calls(call: Callable[[], Any], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        result = call()
        if isinstance(result, jax.Array):
            result.block_until_ready()  # cheaper than the walk over a tree
        else:
            jax.block_until_ready(result)
        del result
    return time.perf_counter() - start


def main() -> None:
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_enable_x64", True)
    # What JAX does once in a process is no part of compiling a program.
    jax.jit(lambda x: -x)(np.ones(7)).block_until_ready()
    call = prepare(*sys.argv[1:])

    print("ready", flush=True)
    for line in sys.stdin:
        command, _, argument = line.rstrip("\n").partition(" ")
        if command == "time":
            print(time_calls(call, int(argument)), flush=True)
        else:
            leaves = jax.tree.leaves(call())
            save_file({str(i): np.array(leaf) for i, leaf in enumerate(leaves)}, argument)
            print("saved", flush=True)


if __name__ == "__main__":
    main()
