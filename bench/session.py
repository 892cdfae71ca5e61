"""One run of the benchmark: its races, their log, and the results that measures share."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from bench import workers
from bench.cases import WORKLOADS, Case, Output
from bench.report import duration, megabytes, number
from bench.workers import Contestant, Result, jax

Results = dict[str, Result]

# Who can run a workload beside JAX: a back end, or `auto` where there is no C compiler.
SIDES = ["auto", "native", "kernels", "pjrt", "no-cc"]


class Session:
    """Runs races, reports each as it ends, and runs no workload twice."""

    def __init__(self, sides: Sequence[str], rounds: int) -> None:
        self.rounds = rounds
        self._sides = sides
        self._caches = tempfile.TemporaryDirectory()
        self._workloads: dict[str, Results] = {}

    def _empty_cache(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._caches.name))

    def from_c(self, side: str, **environment: str) -> Contestant:
        if side == "no-cc":
            return self.from_c("auto", CC=workers.NO_COMPILER, **environment)
        return workers.from_c(side, self._empty_cache(), **environment)

    def from_r(self, mode: str) -> Contestant:
        return workers.from_r(mode, self._empty_cache())

    def race(
        self, case: Case, contestants: dict[str, Contestant], turn: float = workers.TURN
    ) -> Results:
        results = workers.race(case, contestants, self.rounds, turn)
        reference = next(iter(results.values()))
        print(case.name, file=sys.stderr)
        for name, result in results.items():
            print(
                f"  {name:8}{duration(result.warm):>10}{number(reference.warm / result.warm):>8}×",
                f" best {duration(min(result.turns))}, first {duration(result.first)},",
                f"grew {megabytes(result.growth)} {result.runs_on}",
                file=sys.stderr,
            )
        return results

    def sprint(
        self, calls: Sequence[Case], side: str, limit: float | None = None
    ) -> tuple[float, list[Output]]:
        """The median of several sprints, each with an empty cache, and their outputs."""
        times: list[float] = []
        while len(times) < self.rounds and (len(times) < 3 or sum(times) < 1):
            seconds, outputs = workers.sprint(calls, self.from_c(side), limit)
            times.append(seconds)
        print(f"{calls[0].name:24}{side:8}{duration(median(times)):>10}", file=sys.stderr)
        return median(times), outputs

    def against_jax(self, case: Case, *sides: str) -> Results:
        return self.race(case, {"jax": jax()} | {side: self.from_c(side) for side in sides})

    def workload(self, name: str) -> Results:
        if name not in self._workloads:
            self._workloads[name] = self.against_jax(WORKLOADS[name], *self._sides)
        return self._workloads[name]

    def speedup(self, name: str, side: str = "auto") -> float:
        results = self.workload(name)
        return results["jax"].warm / results[side].warm
