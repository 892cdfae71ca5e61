"""The measure of random effects, beside TMB and glmmTMB. random_effects.R has the programs."""

import sys
from dataclasses import replace
from statistics import geometric_mean

import numpy as np
from numpy.random import Generator

from bench import workers
from bench.cases import Case, within
from bench.inputs import Inputs, Maker
from bench.report import Table, duration, megabytes, number
from bench.session import Session

MODELS = {"cbpp": 15, "sleepstudy": 36, "grouseticks": 584, "volatility": 2780, "InstEval": 4100}


def _tmb(session: Session) -> workers.Contestant:
    """OpenBLAS's threads gain it little at best, and on a busy machine make it far slower."""
    return replace(session.from_r("tmb"), environment={"OPENBLAS_NUM_THREADS": "1"})


def _points(session: Session) -> Table:
    table: Table = [["Model", "Effects", "swage", "TMB", "Ratio"]]
    ratios = []
    for name, effects in MODELS.items():
        case = Case(f"point.{name}", lambda _: {}, within(1e-6))
        race = session.race(case, {"tmb": _tmb(session), "native": session.from_r("native")})
        ours, theirs = race["native"].warm, race["tmb"].warm
        ratios.append(theirs / ours)
        table.append(
            [f"`{name}`", f"{effects:,}", duration(ours), duration(theirs), number(ratios[-1])]
        )
    return [*table, ["**Geometric mean**", "", "", "", number(geometric_mean(ratios))]]


def _jobs(session: Session) -> Table:
    table: Table = [["Model", "swage", "glmmTMB", "Ratio", "swage's memory", "glmmTMB's"]]
    for name in MODELS:
        case = Case(f"job.{name}", lambda _: {}, within(2e-3))
        sides = {"default": session.from_r("default"), "tmb": _tmb(session)}
        ours, theirs = workers.race(case, sides, rounds=0).values()
        times = duration(ours.first), duration(theirs.first)
        print(f"{case.name:24}{times[0]:>10}{times[1]:>10}", file=sys.stderr)
        sizes = megabytes(ours.peak), megabytes(theirs.peak)
        table.append([f"`{name}`", *times, number(theirs.first / ours.first), *sizes])
    return table


def _returns(days: int) -> Maker:
    def make(rng: Generator) -> Inputs:
        memory = 0.987 ** np.arange(1000)
        h = np.convolve(rng.normal(0, 0.135, days + 999), memory, "valid")
        return {"y": rng.normal(0, np.exp(h / 2 - 0.2))}

    return make


def _series(session: Session) -> Table:
    table: Table = [["Effects", "Written", "The first result", "Time for each", "Memory for each"]]
    for days in 10**4, 10**5, 10**6:
        sides = {mode: session.from_r(mode) for mode in ("vectorised", "looped")}
        race = session.race(Case(f"series.volatility-{days}", _returns(days)), sides)
        for mode, result in race.items():
            each = duration(result.warm / days), f"{number(result.growth / days)} bytes"
            table.append([f"{days:,}", mode, duration(result.first), *each])
    return table


def random_effects(session: Session) -> dict[str, Table]:
    return {"marginals": _points(session), "mixed fits": _jobs(session), "series": _series(session)}
