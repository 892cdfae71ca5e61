"""The measure of ODE likelihoods, beside diffrax and deSolve. odes.R has the programs in R."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from bench import workers
from bench.cases import Case, within
from bench.inputs import Inputs
from bench.report import Table, duration, number
from bench.session import Session


def _lotka_volterra(rng: Generator) -> Inputs:
    return {
        "log_rates": np.log([1.5, 1, 3, 0.8]),
        "start": np.array([1.0, 2.0]),
        "times": np.linspace(0, 15, 31),
        "observed": rng.lognormal(0.5, 0.5, (31, 2)),
    }


def _robertson(rng: Generator) -> Inputs:
    return {
        "log_rates": np.log([0.04, 3e7, 1e4]),
        "start": np.array([1.0, 0, 0]),
        "times": np.r_[0, np.logspace(-1, 5, 30)],
        "observed": rng.uniform(size=(31, 3)) * [1, 3e-5, 1],
    }


def odes(session: Session) -> dict[str, Table]:
    ours = session.from_r("native")
    no_compiler = replace(session.from_r("interpreted"), environment={"CC": workers.NO_COMPILER})
    diffrax = {
        mode: replace(workers.jax(), environment={"BENCH_DIFFRAX_MODE": mode})
        for mode in ("reverse", "forward")
    }
    rivals = ["diffrax", "diffrax, forward", "deSolve"]
    table: Table = [["Model", "swage", "No compiler", "First call", *rivals]]
    for label, program, make_inputs in [
        ("Lotka-Volterra", "lotka_volterra", _lotka_volterra),
        ("Robertson, stiff", "robertson", _robertson),
    ]:
        case = Case(program, make_inputs, within(1e-3))
        close = session.race(case, diffrax | {"native": ours, "no-cc": no_compiler})
        # Differences of an adaptive solver's results have few digits.
        case = replace(case, agree=within(0.01))
        rough = session.race(case, {"native": ours, "base": session.from_r("base")})
        theirs = (
            f"{duration(race[name].warm)}, {number(race[name].warm / race['native'].warm)}×"
            for race, name in [(close, "reverse"), (close, "forward"), (rough, "base")]
        )
        own = close["native"].warm, close["no-cc"].warm, close["no-cc"].first
        table.append([label, *map(duration, own), *theirs])
    return {"odes": table}
