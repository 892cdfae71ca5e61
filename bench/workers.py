"""Contestants, each in a process of its own, and the race that times them.

A worker loads its inputs, prints "ready", and answers each line with a line:

    time N      makes N calls, waits for each result, and gives the seconds that they took
    save PATH   writes the leaves of a call's result as safetensors named "0", "1", ...

The C worker knows three more:

    load PATH   takes other inputs
    backend     names the back end that runs the program
    tier        says whether that is "interpreted" or "compiled"
"""

import os
import re
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
MOVE = 5  # seconds of calls in which `auto` may move to compiled code
REST = 30  # seconds in which a worker's threads and compiler must come to rest
NO_COMPILER = "/nonexistent"  # as the value of CC


class Failure(Exception):
    """A worker died, gave a wrong answer, or would not rest."""


class Late(Failure):
    """A worker did not answer in time."""


@dataclass(frozen=True)
class Contestant:
    command: tuple[str, ...]  # lacks the program, the mode and the inputs
    mode: str
    environment: Mapping[str, str] = field(default_factory=dict)


def jax(mode: str = "jit") -> Contestant:
    return Contestant((sys.executable, "-B", "-m", "bench.jax_worker"), mode)


def from_c(backend: str, cache: Path, **environment: str) -> Contestant:
    """Compiled code goes to `cache`. pjrt keeps none, and finds its plugin in the usual folder."""
    if backend != "pjrt":
        environment["SWAGE_CACHE_DIR"] = str(cache)
    return Contestant((os.environ["BENCH_WORKER"],), backend, environment)


def from_r(mode: str, cache: Path) -> Contestant:
    command = "Rscript", "--vanilla", "bench/worker.R"
    return Contestant(command, mode, {"SWAGE_CACHE_DIR": str(cache)})


def state_of(task: int | str) -> str:
    """Of a process or thread: "R" if it runs or wants to, "Z" if it has ended, and so on."""
    try:
        return Path(f"/proc/{task}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


class Worker:
    def __init__(self, process: "subprocess.Popen[str]", label: str) -> None:
        self._process = process
        self._label = label

    def read(self, limit: float | None = None) -> str:
        assert self._process.stdout
        if not select.select([self._process.stdout], [], [], limit)[0]:
            raise Late(f"{self._label} gave no answer in {limit} s")
        if line := self._process.stdout.readline():
            return line.strip()
        raise Failure(f"{self._label} ended with status {self._process.wait()}")

    def ask(self, command: str, limit: float | None = None) -> str:
        print(command, file=self._process.stdin, flush=True)
        return self.read(limit)

    def time(self, calls: int = 1, limit: float | None = None) -> float:
        return float(self.ask(f"time {calls}", limit)) / calls

    def _is_active(self) -> bool:
        for thread in Path(f"/proc/{self._process.pid}/task").iterdir():
            try:
                children = (thread / "children").read_text().split()
            except (FileNotFoundError, ProcessLookupError):  # it has just ended
                continue
            if state_of(thread.name) == "R" or any(state_of(child) != "Z" for child in children):
                return True
        return False

    def await_rest(self) -> None:
        """Threads spin for a while after their work, and `auto` may have a compiler running."""
        deadline = time.monotonic() + REST
        while self._is_active():
            if time.monotonic() > deadline:
                raise Failure(f"{self._label} is still at work {REST} s after its last call")
            time.sleep(0.002)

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
            process.terminate()


@dataclass
class Result:
    """Times are in seconds and sizes in bytes."""

    first: float  # the time of the first call
    idle: int  # resident memory before it, with the inputs loaded
    peak: int = 0
    turns: list[float] = field(default_factory=list)  # the time of a call in each round
    runs_on: str = ""  # under `auto`: "kernels", or the tier of `native`

    @property
    def warm(self) -> float:
        return median(self.turns)

    @property
    def growth(self) -> int:
        return max(0, self.peak - self.idle)


def _move_over(worker: Worker, contestant: Contestant) -> str:
    """Calls a program under `auto` until its code is compiled, if it can be. Says what runs it."""
    if (backend := worker.ask("backend")) != "native":
        return backend
    deadline = time.monotonic() + (0 if contestant.environment.get("CC") == NO_COMPILER else MOVE)
    while (tier := worker.ask("tier")) != "compiled" and time.monotonic() < deadline:
        worker.time(max(1, round(0.01 / worker.time())))
    return tier


def _first_call(worker: Worker, contestant: Contestant) -> Result:
    worker.forget_peak()
    idle = worker.memory("RSS")
    result = Result(worker.time(), idle)
    if contestant.mode == "auto":
        result.runs_on = _move_over(worker, contestant)
    return result


def _take_turn(worker: Worker, result: Result, turn: float) -> None:
    """A mean of calls, so that what happens now and then, such as a garbage collection, counts."""
    seconds = worker.time()  # wakes the threads and refills the caches
    if seconds < SLOW_CALL:
        estimate = result.turns[-1] if result.turns else worker.time(LEAST_CALLS)
        seconds = worker.time(max(LEAST_CALLS, round(turn / estimate)))
    result.turns.append(seconds)


def _await_rest(workers: Iterable[Worker]) -> None:
    for worker in workers:
        worker.await_rest()


def check(case: Case, outputs: Mapping[str, list[Output]]) -> None:
    """Compares each contestant's outputs with those of the first."""
    assert case.agree
    (reference, wanted), *others = outputs.items()
    for name, got in others:
        same_types = [(x.dtype, x.shape) for x in got] == [(x.dtype, x.shape) for x in wanted]
        if not (same_types and all(map(case.agree, got, wanted))):
            raise Failure(f"{case.name} on {name} gives other outputs than on {reference}")


def race(
    case: Case, contestants: dict[str, Contestant], rounds: int, turn: float = TURN
) -> dict[str, Result]:
    """Times the contestants in turn, and checks their outputs against those of the first."""
    inputs = case.write_inputs()
    with ExitStack() as stack:
        workers = {
            name: stack.enter_context(_start(case, name, contestant, inputs))
            for name, contestant in contestants.items()
        }
        for worker in workers.values():
            worker.read()
        results = {}
        for name, worker in workers.items():
            _await_rest(workers.values())
            results[name] = _first_call(worker, contestants[name])
        spent = dict.fromkeys(workers, 0.0)
        for _ in range(rounds):
            for name, result in results.items():
                if spent[name] < PATIENCE:
                    _await_rest(workers.values())
                    start = time.perf_counter()
                    _take_turn(workers[name], result, turn)
                    spent[name] += time.perf_counter() - start
        for name, result in results.items():
            result.peak = workers[name].memory("HWM")
        if case.agree and len(workers) > 1:
            check(case, {name: worker.outputs() for name, worker in workers.items()})
        return results


def sprint(
    calls: Sequence[Case], contestant: Contestant, limit: float | None = None
) -> tuple[float, list[Output]]:
    """Starts a worker, which calls one program on each case's inputs.

    Gives the time of the calls together, and the last outputs. Raises Late at the limit.
    """
    paths = {case: case.write_inputs() for case in set(calls)}
    with _start(calls[0], contestant.mode, contestant, paths[calls[0]]) as worker:
        worker.read()
        worker.await_rest()
        seconds = 0.0
        for i, case in enumerate(calls):
            if i:
                worker.ask(f"load {paths[case]}")
            seconds += worker.time(limit=limit and max(0, limit - seconds))
        return seconds, worker.outputs()


def repeat(case: Case, contestant: Contestant, calls: int) -> list[list[Output]]:
    """Starts a worker, and gives the outputs of each call. Each begins with the worker at rest."""
    with _start(case, contestant.mode, contestant, case.write_inputs()) as worker:
        worker.read()
        outputs = []
        for _ in range(calls):
            worker.await_rest()
            outputs.append(worker.outputs())
        return outputs
