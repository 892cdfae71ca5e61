"""The measures. Each runs its races and gives tables, named as in docs/performance.md."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from statistics import geometric_mean, median

from bench import inputs, machine, workers
from bench.cases import DENSE, OTHERS, WORKLOADS, Case
from bench.distributions import distributions
from bench.inputs import normals
from bench.likelihoods import likelihoods
from bench.odes import odes
from bench.random_effects import random_effects
from bench.report import Table, duration, megabytes, number
from bench.session import Results, Session
from bench.workers import jax

Tables = dict[str, Table]


def _compared(label: str, ours: float, theirs: float) -> list[str]:
    return [label, duration(ours), duration(theirs), number(ours / theirs)]


def _averages(ratios: Iterable[float], *, before: int, after: int = 0) -> Table:
    """Two last rows for a table, whose column of ratios has so many before and after it."""
    values = list(ratios)
    averages = {"Geometric mean": geometric_mean(values), "Median": median(values)}
    return [
        [f"**{label}**", *[""] * (before - 1), number(average), *[""] * after]
        for label, average in averages.items()
    ]


def speed(session: Session) -> Tables:
    table: Table = [["Workload", "JAX", "swage", "Runs as", "Ratio", "`kernels`", "`pjrt`"]]
    for name in WORKLOADS:
        results = session.workload(name)
        times = (duration(results[side].warm) for side in ("jax", "auto"))
        ratios = (number(session.speedup(name, side)) for side in ("auto", "kernels", "pjrt"))
        table.append([f"`{name}`", *times, results["auto"].runs_on, *ratios])

    summary: Table = [["Workloads", "Geometric mean", "Median"]]
    for label, group in [
        (f"The first {len(DENSE)}, of plain arithmetic", DENSE),
        (f"The other {len(OTHERS)}", OTHERS),
        ("All", WORKLOADS),
    ]:
        speedups = [session.speedup(name) for name in group]
        summary.append([label, number(geometric_mean(speedups)), number(median(speedups))])
    return {"speed": table, "summary": summary}


def _training(batch: int, *layers: int) -> int:
    """The operations of a step, from the multiply-adds of each layer for one example.

    A layer has a product for its result, one for the gradient of its weights and, unless it is the
    first, one for that of its input.
    """
    return 2 * batch * (3 * sum(layers) - layers[0])


def peaks(session: Session) -> Tables:
    rates = machine.measure_peaks()._asdict()
    bounds = {
        "f32": ("Multiply-adds in f32", "GFLOP"),
        "f64": ("Multiply-adds in f64", "GFLOP"),
        "read": ("Reading memory", "GB"),
        "copy": ("Copying memory", "GB"),
    }
    limits: Table = [["Bound", "In a second"]]
    limits += [[label, f"{number(rates[b] / 1e9)} {unit}"] for b, (label, unit) in bounds.items()]

    shares: Table = [["Workload", "Bound", "Work", "swage", "JAX"]]
    for name, bound, work in [
        ("mlp_large", "f32", _training(256, 784 * 512, 512 * 512, 512 * 10)),
        ("mlp_small", "f32", 1000 * _training(32, 10 * 64, 64 * 64, 64)),
        ("convnet", "f32", _training(64, 28**2 * 9 * 16, 14**2 * 9 * 16 * 32, 7**2 * 32 * 10)),
        ("gp", "f64", 1000**3 / 3),
        ("logreg", "read", 8 * 200_000 * 51),
        ("elementwise", "read", 8 * 4e6),
        ("elementwise-f32", "read", 4 * 4e6),
        ("cumsum", "copy", 2 * 8 * 4e6),
    ]:
        label, unit = bounds[bound]
        times = (session.workload(name)[side].warm for side in ("auto", "jax"))
        cells = (f"{work / rates[bound] / seconds:.0%}" for seconds in times)
        shares.append([f"`{name}`", label, f"{number(work / 1e9)} {unit}", *cells])
    return {"peaks": limits, "shares": shares}


def first_result(session: Session) -> Tables:
    table: Table = [["Workload", "swage", "JAX", "Ratio", "`native`"]]
    ratios = []
    for name in WORKLOADS:
        ours, theirs, native = (session.workload(name)[s].first for s in ("auto", "jax", "native"))
        table.append([*_compared(f"`{name}`", ours, theirs), duration(native)])
        ratios.append(ours / theirs)
    table += _averages(ratios, before=3, after=1)

    nile = session.race(Case("nile", inputs.nile), {"jax": jax(), "r": session.from_r("jit")})
    table.append([*_compared("`Nile` gradient, from R", nile["r"].first, nile["jax"].first), ""])
    return {"first result": table}


def _ten_calls(session: Session, label: str, calls: Sequence[Case]) -> list[str]:
    runs = {side: session.sprint(calls, side) for side in ("kernels", "auto")}
    # gcc can take minutes, so `native` is stopped once `kernels` is clearly the better.
    limit = math.ceil(1.5 * runs["kernels"][0])
    with suppress(workers.Late):
        runs["native"] = session.sprint(calls, "native", limit)
    workers.check(calls[-1], {side: outputs for side, (_, outputs) in runs.items()})

    auto, kernels = runs["auto"][0], runs["kernels"][0]
    native = runs["native"][0] if "native" in runs else math.inf
    cells = (
        duration(auto),
        duration(kernels),
        duration(native) if native < limit else f"> {limit} s",
    )
    return [label, *cells, number(auto / min(kernels, native))]


def first_ten(session: Session) -> Tables:
    def same(program: str, make_inputs: inputs.Maker) -> list[Case]:
        return [Case(f"{program}-ten", make_inputs)] * 10

    def changing(program: str, make: Callable[[int], inputs.Maker], size: int) -> list[Case]:
        return [Case(f"{program}-{size + i}", make(size + i)) for i in range(10)]

    programs = {
        "Unrolled: `garch`, 1,000 steps": same("garch_unrolled", inputs.garch(1000)),
        "Unrolled: `garch`, 10,000 steps": same("garch_unrolled", inputs.garch(10_000)),
        "Unrolled: `kalman`, 200 steps": same("kalman_unrolled", inputs.kalman(200)),
        "Unrolled: 1,000 operations on 100 elements": same("chain", normals(x=100, y=100)),
        "Short: `garch`, 500 steps": same("garch", inputs.garch(500)),
        "Short: `kalman`, 200 steps": same("kalman", inputs.kalman(200)),
        "Short: `logreg`, 500 rows by 5": same("logreg", inputs.logreg(500, 5)),
        "Short: standardising 2e5 numbers": same("standardise", normals(x=200_000)),
        "Changing: `garch`, 2,000 steps and up": changing("garch", inputs.garch, 2000),
        "Changing: `logreg`, 20,000 rows and up, by 5": changing(
            "logreg", lambda rows: inputs.logreg(rows, 5), 20_000
        ),
        "Changing: `elementwise`, 2e5 numbers and up": changing(
            "elementwise", lambda count: normals(x=count), 200_000
        ),
    }
    header = ["Program", "`auto`", "`kernels`", "`native`", "Ratio"]
    return {"first ten": [header, *(_ten_calls(session, *each) for each in programs.items())]}


def no_compiler(session: Session) -> Tables:
    def table(title: str, races: dict[str, Results]) -> Table:
        times = {name: (race["no-cc"].warm, race["native"].warm) for name, race in races.items()}
        return [
            [title, "No compiler", "Ratio"],
            *([f"`{name}`", duration(a), number(a / b)] for name, (a, b) in times.items()),
            *_averages((a / b for a, b in times.values()), before=2),
        ]

    sides = {side: session.from_c(side) for side in ("kernels", "native", "no-cc")}
    loops = {name: session.workload(name) for name in ("ode", "metropolis", "kalman", "viterbi")}
    loops["garch"] = session.race(Case("garch", inputs.garch(20_000)), sides)
    arrays = {name: session.workload(name) for name in WORKLOADS if name not in loops}
    return {
        "scalar loops": table("Scalar loops", loops),
        "large arrays": table("Large arrays", arrays),
    }


def busy(session: Session) -> Tables:
    names = "mlp_small", "mlp_large", "hmc", "logreg", "stencil", "particle_filter"
    cases = {
        "`gp` with its gradient, 200 points": Case("gp_gradient-200", inputs.gp(200)),
        "`gp` with its gradient, 1,000 points": Case("gp_gradient", inputs.gp(1000)),
    } | {f"`{name}`": WORKLOADS[name] for name in names}
    table: Table = [["Workload", "Default", "One thread", "Ratio"]]
    for label, case in cases.items():
        one = session.from_c("auto", SWAGE_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        with machine.every_core_taken():
            # A turn must span many of the scheduler's time slices.
            results = session.race(case, {"one": one, "default": session.from_c("auto")}, turn=0.15)
        table.append(_compared(label, results["default"].warm, results["one"].warm))
    return {"busy": table}


def memory(session: Session) -> Tables:
    table: Table = [["Workload", "swage", "JAX", "swage grew by", "JAX grew by"]]
    for name in WORKLOADS:
        ours, theirs = (session.workload(name)[side] for side in ("auto", "jax"))
        sizes = ours.peak, theirs.peak, ours.growth, theirs.growth
        table.append([f"`{name}`", *map(megabytes, sizes)])
    return {"memory": table}


def gradients(session: Session) -> Tables:
    def variant(name: str, program: str) -> Results:
        return session.against_jax(Case(program, WORKLOADS[name].make_inputs), "auto")

    table: Table = [["Workload", "swage", "JAX"]]
    for name, function, gradient in [
        ("logreg", variant("logreg", "logreg_value"), session.workload("logreg")),
        ("kalman", variant("kalman", "kalman_value"), session.workload("kalman")),
        ("gp", session.workload("gp"), variant("gp", "gp_gradient")),
    ]:
        ratios = (gradient[side].warm / function[side].warm for side in ("auto", "jax"))
        table.append([f"`{name}`", *map(number, ratios)])
    return {"gradients": table}


def long_scans(session: Session) -> Tables:
    table: Table = [["Steps", "Time for each", "Memory for each"]]
    for steps in 10**4, 10**5, 10**6:
        case = Case(f"kalman-{steps}", inputs.kalman(steps))
        result = session.race(case, {"auto": session.from_c("auto")})["auto"]
        cells = duration(result.warm / steps), f"{number(result.growth / steps)} bytes"
        table.append([f"{steps:,}", *cells])
    return {"long scans": table}


def calls(session: Session) -> Tables:
    def compare(label: str, results: Results, side: str, per: int = 1) -> list[str]:
        return _compared(label, results[side].warm / per, results["jax"].warm / per)

    from_r = session.from_r
    case = Case("affine", normals(a=(), x=(), b=()))
    from_c = {name: session.from_c(name) for name in ("kernels", "pjrt")}
    cached = session.race(
        case, {"jax": jax(), "r": from_r("jit"), "watch": from_r("watch")} | from_c
    )
    case = Case("add", normals(x=10, y=10))
    add = session.race(case, {"jax": jax("eager"), "r": from_r("eager")})
    case = Case("chain", normals(x=10, y=10), agree=None)
    lowered = session.race(case, {"jax": jax("lower"), "r": from_r("lower")})
    return {
        "calls": [
            ["", "swage", "JAX", "Ratio"],
            compare("Cached `a * x + b` on scalars, from R", cached, "r"),
            compare("The same, reading three outside variables", cached, "watch"),
            compare("The same from C, on `kernels`", cached, "kernels"),
            compare("The same from C, on `pjrt`", cached, "pjrt"),
            compare("Eager add of 10 elements, from R", add, "r"),
            compare("Tracing and lowering from R, per operation", lowered, "r", per=1000),
        ]
    }


def eager(session: Session) -> Tables:
    table: Table = [["", "swage", "Base R", "JAX", "Ratio"]]
    long = normals(x=10**7)
    for label, program, make_inputs, with_jax in [
        ("`exp` of 1e7 doubles", "exp", long, True),
        ("`sum` of 1e7 doubles", "total", long, True),
        ("`sort` of 1e7 doubles", "sort", long, True),
        ("`cumsum` of 1e7 doubles", "cumsum", long, True),
        ("`chol` at n = 1000", "chol", inputs.covariance, False),
        ("`%*%` at n = 1000", "matmul", normals(x=(1000, 1000), y=(1000, 1000)), False),
        ("1e7 doubles in, against one copy", "to_array", long, False),
        ("1e7 doubles out, against one copy", "from_array", long, False),
        ("`fn` and `gr` of `infert`, at two points", "objective", inputs.infert, False),
    ]:
        rivals = {"base": session.from_r("base")} | ({"jax": jax("eager")} if with_jax else {})
        case = Case(f"{program}-r", make_inputs)
        results = session.race(case, rivals | {"r": session.from_r("eager")})
        ratio = results["r"].warm / min(results[name].warm for name in rivals)
        cells = (duration(results[n].warm) if n in results else "" for n in ("r", "base", "jax"))
        table.append([label, *cells, number(ratio)])
    return {"eager": table}


MEASURES: dict[str, Callable[[Session], Tables]] = {
    "speed": speed,
    "peaks": peaks,
    "first": first_result,
    "ten": first_ten,
    "interpreter": no_compiler,
    "busy": busy,
    "memory": memory,
    "gradients": gradients,
    "scans": long_scans,
    "calls": calls,
    "eager": eager,
    "likelihoods": likelihoods,
    "effects": random_effects,
    "odes": odes,
    "distributions": distributions,
}
