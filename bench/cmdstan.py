"""Compiles and runs the Stan programs of posteriors/, with the CmdStan that run.sh installs."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from bench.cases import Output
from bench.inputs import Inputs
from bench.posterior_inputs import split
from bench.workers import Failure

PROGRAMS = Path("build/bench/stan")


def _environment() -> Path:
    return Path(os.environ["BENCH_CMDSTAN"])


def _make(source: Path, folder: Path) -> float:
    """Makes the executable in an empty folder, and gives the seconds that took.

    CmdStan's default is a precompiled header, which conda-forge's package turns off.
    """
    prefix = _environment()
    compiler = next(prefix.glob("bin/*-conda-*-c++"))
    shutil.copy(source, folder)
    command = ["make", f"CXX={compiler}", "PRECOMPILED_HEADERS=true", str(folder / source.stem)]
    start = time.perf_counter()
    made = subprocess.run(command, cwd=prefix / "bin/cmdstan", capture_output=True, text=True)
    if made.returncode:
        raise Failure(f"CmdStan did not compile {source}:\n{made.stderr}")
    return time.perf_counter() - start


def _compile(source: Path) -> tuple[Path, float]:
    """The executable, and the seconds of its compilation. Both are kept for later runs."""
    digest = hashlib.sha256(source.read_bytes() + bytes(_environment())).hexdigest()
    program = PROGRAMS / f"{source.stem}-{digest[:12]}"
    seconds = program.with_suffix(".seconds")
    if not seconds.exists():
        PROGRAMS.mkdir(parents=True, exist_ok=True)
        # The first program also has the header compiled, which is part of installing.
        if not any(_environment().glob("bin/cmdstan/stan/src/**/*.gch")):
            with tempfile.TemporaryDirectory() as folder:
                _make(source, Path(folder))
        with tempfile.TemporaryDirectory() as folder:
            taken = _make(source, Path(folder))
            shutil.move(Path(folder, source.stem), program)
        seconds.write_text(f"{taken}\n")
    return program, float(seconds.read_text())


def _as_json(values: Inputs, path: Path) -> Path:
    path.write_text(json.dumps({name: x.tolist() for name, x in values.items()}))
    return path


def _read_draws(path: Path) -> Output:
    header, *rows = (line for line in path.read_text().splitlines() if not line.startswith("#"))
    names = [column.partition(".")[0] for column in header.split(",")]
    order = [i for i in np.argsort(names, kind="stable") if not names[i].endswith("__")]
    return np.loadtxt(rows, delimiter=",")[:, order]


def _sample(program: Path, inputs: Inputs, seed: int) -> tuple[float, Output]:
    """The chains are processes, which all start at once. Reading their files is not timed."""
    start, data = split(inputs)
    with tempfile.TemporaryDirectory() as folder:
        arguments = [
            *("sample", f"num_warmup={data['warmup']}", f"num_samples={data['draws']}"),
            *("random", f"seed={seed}", f"init={_as_json(start, Path(folder, 'start.json'))}"),
            *("data", f"file={_as_json(data, Path(folder, 'data.json'))}", "output", "refresh=0"),
        ]
        files = [Path(folder, f"{chain}.csv") for chain in range(data["chains"])]
        began = time.perf_counter()
        chains = [
            subprocess.Popen(
                [program, *arguments, f"file={file}", f"id={chain}"],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            for chain, file in enumerate(files, 1)
        ]
        statuses = [chain.wait() for chain in chains]
        seconds = time.perf_counter() - began
        if any(statuses):
            raise Failure(f"the chains of {program} ended with statuses {statuses}")
        return seconds, np.stack([_read_draws(file) for file in files], axis=1)


def runs(source: Path, inputs: Inputs, count: int) -> list[tuple[float, Output]]:
    """The seconds and the draws of each run. The first includes the compilation."""
    program, compiling = _compile(source)
    (seconds, draws), *others = (_sample(program, inputs, seed + 1) for seed in range(count))
    return [(compiling + seconds, draws), *others]
