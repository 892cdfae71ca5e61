"""Contestants, each in a process of its own, and the race that times them.

A worker loads its inputs, prints "ready", and answers each line with a line:

    time N      makes N calls, waits for each result, and gives the seconds that they took
    save PATH   writes the leaves of a call's result as safetensors named "0", "1", ...
    backend     names the back end that runs the program (the C worker only)
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from safetensors.numpy import load_file

from bench.cases import Case, Output

ROUNDS = 7
PATIENCE = 2.5  # seconds: a contestant whose turns have taken this long sits out the later rounds
TURN = 0.04  # seconds of calls for each contestant in a round
LEAST_CALLS = 3  # in a turn
SLOW_CALL = 0.2  # seconds from which one call is a turn
PAUSE = 0.12  # for the threads of the contestant before, which BLAS keeps spinning for a while


class Failure(Exception):
    """A worker died or gave a wrong answer."""


@dataclass(frozen=True)
class Contestant:
    command: tuple[str, ...]  # lacks the program, the mode and the inputs
    mode: str
    environment: Mapping[str, str] = field(default_factory=dict)


def jax(mode: str = "jit") -> Contestant:
    return Contestant((sys.executable, "-B", "-m", "bench.jax_worker"), mode)


def from_c(backend: str, cache: Path) -> Contestant:
    """Compiled code goes to `cache`. pjrt keeps none, and finds its plugin in the usual folder."""
    environment = {} if backend == "pjrt" else {"SWAGE_CACHE_DIR": str(cache)}
    return Contestant((os.environ["BENCH_WORKER"],), backend, environment)


def from_r(mode: str) -> Contestant:
    return Contestant(("Rscript", "--vanilla", "bench/worker.R"), mode)


class Worker:
    def __init__(self, process: "subprocess.Popen[str]", label: str) -> None:
        self._process = process
        self._label = label

    def read(self) -> str:
        assert self._process.stdout
        if line := self._process.stdout.readline():
            return line.strip()
        raise Failure(f"{self._label} ended with status {self._process.wait()}")

    def ask(self, command: str) -> str:
        print(command, file=self._process.stdin, flush=True)
        return self.read()

    def time(self, calls: int = 1) -> float:
        return float(self.ask(f"time {calls}")) / calls

    def outputs(self) -> list[Output]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "outputs.safetensors")
            self.ask(f"save {path}")
            leaves = load_file(path)
        return [leaves[str(i)] for i in range(len(leaves))]

    def memory(self, kind: str) -> int:
        """In bytes: "RSS" is what is resident now, and "HWM" the most since forget_peak()."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return 1024 * int(re.findall(rf"Vm{kind}:\s*(\d+)", status)[0])

    def forget_peak(self) -> None:
        Path(f"/proc/{self._process.pid}/clear_refs").write_text("5")


@contextmanager
def _start(case: Case, name: str, contestant: Contestant, inputs: Path) -> Iterator[Worker]:
    with subprocess.Popen(
        [*contestant.command, case.program, contestant.mode, str(inputs)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, **contestant.environment},
    ) as process:
        try:
            yield Worker(process, f"{case.name} on {name}")
        finally:
            process.kill()


@dataclass
class Result:
    """Times are in seconds and sizes in bytes."""

    first: float  # the time of the first call
    idle: int  # resident memory before it, with the inputs loaded
    peak: int = 0
    turns: list[float] = field(default_factory=list)  # the time of a call in each round
    backend: str = ""  # the one that `auto` chose

    @property
    def warm(self) -> float:
        return median(self.turns)

    @property
    def compile(self) -> float:
        return self.first - self.warm

    @property
    def growth(self) -> int:
        return max(0, self.peak - self.idle)


def _first_call(worker: Worker) -> Result:
    time.sleep(PAUSE)
    worker.forget_peak()
    idle = worker.memory("RSS")
    return Result(worker.time(), idle)


def _take_turn(worker: Worker, result: Result) -> None:
    """A mean of calls, so that what happens now and then, such as a garbage collection, counts."""
    time.sleep(PAUSE)
    seconds = worker.time()  # wakes the threads and refills the caches
    if seconds < SLOW_CALL:
        estimate = result.turns[-1] if result.turns else worker.time(LEAST_CALLS)
        seconds = worker.time(max(LEAST_CALLS, round(TURN / estimate)))
    result.turns.append(seconds)


def _check(case: Case, workers: dict[str, Worker]) -> None:
    reference, *others = workers
    if not others or not case.agree:
        return
    wanted = workers[reference].outputs()
    for name in others:
        got = workers[name].outputs()
        same_types = [(x.dtype, x.shape) for x in got] == [(x.dtype, x.shape) for x in wanted]
        if not (same_types and all(map(case.agree, got, wanted))):
            raise Failure(f"{case.name} on {name} gives other outputs than on {reference}")


def race(case: Case, contestants: dict[str, Contestant], rounds: int) -> dict[str, Result]:
    """Times the contestants in turn, and checks their outputs against those of the first."""
    inputs = case.write_inputs()
    with ExitStack() as stack:
        workers = {
            name: stack.enter_context(_start(case, name, contestant, inputs))
            for name, contestant in contestants.items()
        }
        for worker in workers.values():
            worker.read()
        results = {name: _first_call(worker) for name, worker in workers.items()}
        spent = dict.fromkeys(workers, 0.0)
        for _ in range(rounds):
            for name, result in results.items():
                if spent[name] < PATIENCE:
                    start = time.perf_counter()
                    _take_turn(workers[name], result)
                    spent[name] += time.perf_counter() - start - PAUSE
        for name, result in results.items():
            result.peak = workers[name].memory("HWM")
            if contestants[name].mode == "auto":
                result.backend = workers[name].ask("backend")
        _check(case, workers)
        return results
