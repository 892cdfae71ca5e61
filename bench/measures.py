"""The measures. Each runs its races and gives tables, named as in docs/performance.md."""

import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean

from bench import inputs, workers
from bench.cases import CORE, CORE_MARK, OTHERS, WORKLOADS, Case
from bench.inputs import normals
from bench.report import Mark, Table, duration, megabytes, number
from bench.workers import Contestant, Result, from_r, jax

Results = dict[str, Result]
Tables = dict[str, Table]

# A first call less a warm one is not known more closely than this, and may come out negative.
LEAST_COMPILE = 1e-3


class Session:
    """Runs races, reports each as it ends, and runs no workload twice."""

    def __init__(self, backends: Sequence[str], rounds: int) -> None:
        self.backends = backends
        self._rounds = rounds
        self._caches = tempfile.TemporaryDirectory()
        self._workloads: dict[str, Results] = {}

    def from_c(self, case: Case, backend: str) -> Contestant:
        """Its disk cache is empty in the first race of this case, and warm in the next."""
        return workers.from_c(backend, Path(self._caches.name, f"{case.name}-{backend}"))

    def race(self, case: Case, contestants: dict[str, Contestant], rounds: int = 0) -> Results:
        results = workers.race(case, contestants, rounds or self._rounds)
        reference = next(iter(results.values()))
        print(case.name, file=sys.stderr)
        for name, result in results.items():
            print(
                f"  {name:8}{duration(result.warm):>10}{number(reference.warm / result.warm):>8}×",
                f" best {duration(min(result.turns))}, first {duration(result.first)},",
                f"grew {megabytes(result.growth)} {result.backend}",
                file=sys.stderr,
            )
        return results

    def against_jax(self, case: Case, *backends: str) -> Results:
        return self.race(
            case, {"jax": jax()} | {name: self.from_c(case, name) for name in backends}
        )

    def workload(self, name: str) -> Results:
        if name not in self._workloads:
            self._workloads[name] = self.against_jax(WORKLOADS[name].case, *self.backends)
        return self._workloads[name]

    def speedup(self, name: str, backend: str) -> float:
        results = self.workload(name)
        return results["jax"].warm / results[backend].warm


def speed(session: Session) -> Tables:
    others = [backend for backend in session.backends if backend != "auto"]

    def row(name: str) -> list[str]:
        results = session.workload(name)
        return [
            f"`{name}`",
            *(duration(results[side].warm) for side in ("jax", "auto")),
            results["auto"].backend,
            *Mark(low=WORKLOADS[name].mark).judge(session.speedup(name, "auto")),
            *(number(session.speedup(name, backend)) for backend in others),
        ]

    def mean(backend: str) -> float:
        return geometric_mean(session.speedup(name, backend) for name in CORE)

    header = ["Workload", "JAX", "`auto`", "Runs on", "Ratio", "Mark", *(f"`{b}`" for b in others)]
    core = [row(name) for name in CORE]
    means = [*Mark(low=CORE_MARK).judge(mean("auto")), *(number(mean(name)) for name in others)]
    return {
        "speed": [
            header,
            *core,
            ["Geometric mean of the above", "", "", "", *means],
            *map(row, OTHERS),
        ]
    }


def _header(ours: str, theirs: str) -> list[str]:
    return ["", ours, theirs, "Ratio", "Mark"]


def _times(label: str, ours: float, theirs: float, mark: float) -> list[str]:
    return [label, duration(ours), duration(theirs), *Mark(high=mark).judge(ours / theirs)]


def compile_time(session: Session) -> Tables:
    times = {}
    for name, workload in WORKLOADS.items():
        cold = session.workload(name)
        warm = session.race(workload.case, {"auto": session.from_c(workload.case, "auto")}, 1)
        results = cold["jax"], cold["auto"], warm["auto"]
        times[name] = [max(result.compile, LEAST_COMPILE) for result in results]
    theirs, cold_mean, warm_mean = map(geometric_mean, zip(*times.values(), strict=True))

    small = session.against_jax(Case("standardise", normals(x=(100, 10))), "auto")
    nile = session.race(Case("nile", inputs.nile), {"jax": jax(), "r": from_r("jit")})
    return {
        "compile": [
            _header("swage", "JAX"),
            _times("The workloads, by geometric mean", cold_mean, theirs, 1),
            _times("The same from a warm disk cache", warm_mean, theirs, 0.1),
            _times("A small graph with no loop", small["auto"].compile, small["jax"].compile, 0.05),
            _times(
                "First call of the `Nile` gradient, from R", nile["r"].first, nile["jax"].first, 1
            ),
        ],
        "compile by workload": [
            ["Workload", "JAX", "swage", "swage, warm cache"],
            *([f"`{name}`", *map(duration, row)] for name, row in times.items()),
        ],
    }


def memory(session: Session) -> Tables:
    table: Table = [["Workload", "swage", "JAX", "Ratio", "Mark", "swage grew by", "JAX grew by"]]
    for name in WORKLOADS:
        ours, theirs = (session.workload(name)[side] for side in ("auto", "jax"))
        peaks = megabytes(ours.peak), megabytes(theirs.peak)
        growth = megabytes(ours.growth), megabytes(theirs.growth)
        table.append([f"`{name}`", *peaks, *Mark(high=1).judge(ours.peak / theirs.peak), *growth])
    return {"memory": table}


def gradients(session: Session) -> Tables:
    def variant(name: str, program: str) -> Results:
        return session.against_jax(Case(program, WORKLOADS[name].case.make_inputs), "auto")

    table: Table = [_header("swage", "JAX")]
    for name, function, gradient in [
        ("logreg", variant("logreg", "logreg_value"), session.workload("logreg")),
        ("kalman", variant("kalman", "kalman_value"), session.workload("kalman")),
        ("gp", session.workload("gp"), variant("gp", "gp_gradient")),
    ]:
        ours, theirs = (gradient[side].warm / function[side].warm for side in ("auto", "jax"))
        table.append(
            [f"`{name}`", number(ours), number(theirs), *Mark(high=1).judge(ours / theirs)]
        )
    return {"gradients": table}


def long_scans(session: Session) -> Tables:
    per_step = {}
    for steps in 10**4, 10**5, 10**6:
        case = Case(f"kalman-{steps}", inputs.kalman(steps))
        result = session.race(case, {"auto": session.from_c(case, "auto")})["auto"]
        per_step[steps] = 1e9 * result.warm / steps, result.growth / steps
    table: Table = [["Per step", *(f"{n:,} steps" for n in per_step), "Last over first", "Mark"]]
    for label, row in zip(
        ("Nanoseconds", "Bytes"), zip(*per_step.values(), strict=True), strict=True
    ):
        table.append([label, *map(number, row), *Mark(high=2).judge(row[-1] / row[0])])
    return {"long scans": table}


def calls(session: Session) -> Tables:
    def compare(label: str, results: Results, side: str, mark: float, per: int = 1) -> list[str]:
        return _times(label, results[side].warm / per, results["jax"].warm / per, mark)

    case = Case("affine", normals(a=(), x=(), b=()))
    from_c = {name: session.from_c(case, name) for name in ("kernels", "pjrt")}
    cached = session.race(
        case, {"jax": jax(), "r": from_r("jit"), "watch": from_r("watch")} | from_c
    )
    case = Case("add", normals(x=10, y=10))
    add = session.race(case, {"jax": jax("eager"), "r": from_r("eager")})
    case = Case("chain", normals(x=10, y=10), agree=None)
    lowered = session.race(case, {"jax": jax("lower"), "r": from_r("lower")})
    logreg = session.against_jax(WORKLOADS["logreg"].case, "pjrt")
    return {
        "calls": [
            _header("swage", "JAX"),
            compare("Cached `a * x + b` on scalars, from C on `kernels`", cached, "kernels", 0.1),
            compare("The same from C on `pjrt`", cached, "pjrt", 1),
            compare("The same from R", cached, "r", 2 / 3),
            compare("The same, reading three outside variables", cached, "watch", 2 / 3),
            compare("Eager add of 10 elements, from R", add, "r", 2 / 3),
            compare("Tracing and lowering from R, per operation", lowered, "r", 1, per=1000),
            compare("`logreg` on `pjrt`", logreg, "pjrt", 1.5),
        ]
    }


def eager(session: Session) -> Tables:
    table: Table = [["", "swage", "Base R", "JAX", "Ratio", "Mark"]]
    long = normals(x=10**7)
    for label, program, make_inputs, with_jax, mark in [
        ("`exp` of 1e7 doubles", "exp", long, True, 1),
        ("`sum` of 1e7 doubles", "total", long, True, 1),
        ("`sort` of 1e7 doubles", "sort", long, True, 1),
        ("`cumsum` of 1e7 doubles", "cumsum", long, True, 1),
        ("`chol` at n = 1000", "chol", inputs.covariance, False, 1.2),
        ("`%*%` at n = 1000", "matmul", normals(x=(1000, 1000), y=(1000, 1000)), False, 1.2),
        ("1e7 doubles in, against one copy", "to_array", long, False, 1.5),
        ("1e7 doubles out, against one copy", "from_array", long, False, 1.5),
        ("`fn` and `gr` of `infert`, at two points", "objective", inputs.infert, False, 1.5),
    ]:
        rivals = {"base": from_r("base")} | ({"jax": jax("eager")} if with_jax else {})
        case = Case(f"{program}-r", make_inputs)
        results = session.race(case, rivals | {"r": from_r("eager")})
        ratio = results["r"].warm / min(results[name].warm for name in rivals)
        cells = (duration(results[n].warm) if n in results else "" for n in ("r", "base", "jax"))
        table.append([label, *cells, *Mark(high=mark).judge(ratio)])
    return {"eager": table}


MEASURES: dict[str, Callable[[Session], Tables]] = {
    "speed": speed,
    "compile": compile_time,
    "memory": memory,
    "gradients": gradients,
    "scans": long_scans,
    "calls": calls,
    "eager": eager,
}
