"""The measure of likelihoods in plain R, beside R itself. likelihoods.R has the programs."""

import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench import workers
from bench.cases import Case, Output
from bench.report import Table, duration, number
from bench.session import Session

NAMES = sorted(path.stem for path in Path("examples/likelihoods").glob("*.R"))
LOOPED = [
    "capture_recapture",
    "cox",
    "garch",
    "gjr_garch",
    "hawkes",
    "hidden_markov",
    "kalman_level",
    "kalman_matrix",
    "kalman_var",
    "mixed_model",
    "n_mixture",
    "predator_prey",
    "regime_switching",
    "reinforcement",
    "tobit",
]
TWINS = ["garch", "hawkes", "kalman_level", "predator_prey"]
SAME_MINIMUM = 1e-3  # a difference of log-likelihoods


def _case(kind: str, name: str) -> Case:
    """The data is in the likelihood's file."""
    return Case(f"{kind}.{name}", lambda _: {})


class Fit(NamedTuple):
    seconds: float
    value: Output
    estimates: Output
    errors: Output
    converged: Output


def _fit(session: Session, name: str, mode: str, limit: float | None = None) -> Fit:
    seconds, outputs = workers.sprint([_case("fit", name)], session.from_r(mode), limit)
    print(f"{name:24}{mode:8}{duration(seconds):>10}", file=sys.stderr)
    return Fit(seconds, *outputs)


def _beside_optim(session: Session, name: str, ours: Fit) -> list[str]:
    """optim() can take many seconds, so it is stopped once it has clearly lost."""
    limit = math.ceil(1 + 1.2 * ours.seconds)
    try:
        theirs = _fit(session, name, "base", limit)
    except workers.Late:
        return [f"> {limit} s", f"> {number(limit / ours.seconds)}", ""]
    gap = float(theirs.value - ours.value)
    is_near = np.all(np.abs(ours.estimates - theirs.estimates) <= 0.1 * ours.errors)
    if not (gap > SAME_MINIMUM or gap > -SAME_MINIMUM and is_near):
        raise workers.Failure(f"the fit of {name} is not at the minimum that optim() finds")
    end = f"{number(gap)} above" if gap > SAME_MINIMUM else "there"
    return [
        duration(theirs.seconds),
        number(theirs.seconds / ours.seconds),
        end if theirs.converged else f"{end}, at its limit",
    ]


def _fits(session: Session) -> Table:
    table: Table = [["Likelihood", "Parameters", "swage", "`optim()`", "Ratio", "`optim()` ends"]]
    for name in NAMES:
        ours = _fit(session, name, "default")
        if not ours.converged:
            raise workers.Failure(f"the fit of {name} has not converged")
        own = f"`{name}`", str(ours.estimates.size), duration(ours.seconds)
        table.append([*own, *_beside_optim(session, name, ours)])
    return table


def _loops(session: Session) -> Table:
    table: Table = [["Likelihood", "A value in R", "Interpreted", "Compiled"]]
    for name in LOOPED:
        no_compiler = replace(session.from_r("default"), environment={"CC": workers.NO_COMPILER})
        ours = {"no-cc": no_compiler, "native": session.from_r("native")}
        sides = {"base": session.from_r("base")} | ours
        race = session.race(_case("value", name), sides, turn=0.01)
        base = race["base"].warm
        cells = (f"{duration(race[s].warm)}, {number(base / race[s].warm)}×" for s in ours)
        table.append([f"`{name}`", duration(base), *cells])
    return table


def _twins(session: Session) -> Table:
    table: Table = [["Likelihood", "Plain R", "`nv_scan()`", "Ratio"]]
    for name in TWINS:
        sides = {mode: session.from_r(mode) for mode in ("twin", "native")}
        race = session.race(_case("gradient", name), sides)
        plain, twin = race["native"].warm, race["twin"].warm
        table.append([f"`{name}`", duration(plain), duration(twin), number(plain / twin)])
    return table


def _million_steps(session: Session) -> Table:
    table: Table = [["Likelihood", "Tracing", "The first gradient", "A value in R"]]
    for name in "garch", "kalman_level":
        case = _case("million", name)
        runs = {m: workers.sprint([case], session.from_r(m)) for m in ("trace", "default", "base")}
        workers.check(case, {mode: runs[mode][1] for mode in ("base", "default")})
        table.append([f"`{name}`", *(duration(seconds) for seconds, _ in runs.values())])
    return table


def likelihoods(session: Session) -> dict[str, Table]:
    return {
        "fits": _fits(session),
        "plain loops": _loops(session),
        "twins": _twins(session),
        "million steps": _million_steps(session),
    }
