"""The measure of sampling, beside CmdStan and NumPyro. posteriors/ has the models."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

import numpy as np

from bench import cmdstan, posterior_inputs, workers
from bench.cases import Case, Output
from bench.inputs import Maker
from bench.report import Table, duration, megabytes, number
from bench.session import Session

MODELS = ["regression", "hierarchical", "garch", "hmm", "mixture", "epidemic"]
# These take no time to sample. They are here for their draws, beside CmdStan's alone.
TINY_MODELS = ["schools", "funnel"]

CHAINS, WARMUP = 4, 1000
RUNS = 3  # after the first, which compiles
ERRORS = 5  # how many Monte Carlo standard errors two samplers may be apart
HIGHEST_RHAT = 1.02
STATISTICS = 7  # that swage keeps with each draw


@dataclass(frozen=True)
class Figures:
    """One sampler's, on one model. The arrays have an element for each variable."""

    from_source: float  # the seconds of the first run
    seconds: float  # those of a later one
    moments: Output  # the means, and then the standard deviations
    errors: Output  # their Monte Carlo errors
    least_size: float  # the least effective sample size, for each run
    rhat: float  # the highest

    @property
    def rate(self) -> float:
        return self.least_size / self.seconds


def _case(name: str, draws: int = 1000) -> Case:
    settings = {"chains": CHAINS, "warmup": WARMUP, "draws": draws}
    make: Maker = getattr(posterior_inputs, name)
    arrays = {key: np.array(count, np.int32) for key, count in settings.items()}
    return Case(f"sample.{name}-{draws}", lambda rng: make(rng) | arrays, None)


def _runs(session: Session, name: str, side: str) -> list[tuple[float, Output]]:
    """The seconds and the draws of each run."""
    case = _case(name)
    if side == "CmdStan":
        return cmdstan.runs(Path(f"bench/posteriors/{name}.stan"), case.inputs(), 1 + RUNS)
    numpyro = workers.Contestant(
        (os.environ["BENCH_NUMPYRO"], "-B", "-m", "bench.numpyro_worker"), "jit"
    )
    contestant = numpyro if side == "NumPyro" else session.from_r("default")
    return [(float(time), draws) for time, draws in workers.repeat(case, contestant, 1 + RUNS)]


def measure(session: Session, name: str, side: str) -> Figures:
    """The chains of the later runs are summarised together, by the package posterior."""
    (from_source, _), *runs = _runs(session, name, side)
    seconds, draws = zip(*runs, strict=True)
    case = Case("summaries", lambda _: {"draws": np.hstack(draws).copy(order="C")})
    [[summaries]] = workers.repeat(case, session.from_r("base"), 1)
    mean, mean_error, sd, sd_error, size, rhat = summaries.T
    moments, errors = np.hstack([mean, sd]), np.hstack([mean_error, sd_error])
    figures = Figures(from_source, fmean(seconds), moments, errors, min(size) / RUNS, max(rhat))
    print(
        f"{name:14}{side:9}{duration(figures.seconds):>9} for {figures.least_size:,.0f} effective",
        f"draws, {duration(from_source)} from source",
        file=sys.stderr,
    )
    return figures


def _distance(a: Figures, b: Figures) -> float:
    """The largest difference of a mean or a standard deviation, in Monte Carlo errors."""
    return float(np.max(np.abs(a.moments - b.moments) / np.hypot(a.errors, b.errors)))


def check(name: str, sides: Mapping[str, Figures]) -> None:
    for side, figures in sides.items():
        if not figures.rhat <= HIGHEST_RHAT:
            raise workers.Failure(f"{name} on {side} has an R-hat of {figures.rhat:.3f}")
        if not _distance(figures, sides["CmdStan"]) <= ERRORS:
            raise workers.Failure(f"{name} on {side} has another posterior than on CmdStan")


def _rates(results: Mapping[str, Mapping[str, Figures]]) -> Table:
    table: Table = [["Model", "Parameters", "swage", "CmdStan", "Ratio", "NumPyro", "Ratio"]]
    ratios: dict[str, list[float]] = {"CmdStan": [], "NumPyro": []}
    for name in MODELS:
        ours = results[name]["swage"]
        row = [f"`{name}`", f"{len(ours.moments) // 2}", number(ours.rate)]
        for rival, so_far in ratios.items():
            so_far.append(ours.rate / results[name][rival].rate)
            row += [number(results[name][rival].rate), number(so_far[-1])]
        table.append(row)
    stan, numpyro = (number(geometric_mean(each)) for each in ratios.values())
    return [*table, ["**Geometric mean**", "", "", "", stan, "", numpyro]]


def _waits(results: Mapping[str, Mapping[str, Figures]]) -> Table:
    table: Table = [["Model", "swage", "CmdStan", "Ratio", "NumPyro", "Ratio", "Distance"]]
    for name, sides in results.items():
        ours = sides["swage"].from_source
        row = [f"`{name}`", duration(ours)]
        for rival in sides["CmdStan"], sides.get("NumPyro"):
            theirs = rival and rival.from_source
            row += [duration(theirs), number(theirs / ours)] if theirs else ["", ""]
        table.append([*row, f"{_distance(sides['swage'], sides['CmdStan']):.1f}"])
    return table


def _memory(session: Session) -> Table:
    table: Table = [["Draws in a chain", "The result takes", "Memory grew by"]]
    for draws in 10_000, 100_000:
        case = _case("schools", draws)
        start, _ = posterior_inputs.split(case.inputs())
        size = 8 * CHAINS * draws * (STATISTICS + sum(x.size for x in start.values()))
        [result] = workers.race(case, {"swage": session.from_r("prepared")}, rounds=0).values()
        table.append([f"{draws:,}", megabytes(size), megabytes(result.growth)])
    return table


def sampling(session: Session) -> dict[str, Table]:
    results = {}
    for name in MODELS + TINY_MODELS:
        sides = ["swage", "CmdStan", "NumPyro"] if name in MODELS else ["swage", "CmdStan"]
        results[name] = {side: measure(session, name, side) for side in sides}
        check(name, results[name])
    return {
        "effective draws": _rates(results),
        "source to draws": _waits(results),
        "sampling memory": _memory(session),
    }
