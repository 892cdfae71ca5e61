"""The measure of distributions: against base R, and against JAX where it has the function."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from bench.cases import Case
from bench.inputs import Inputs
from bench.report import Table, duration, number
from bench.session import Session
from bench.workers import jax

Range = tuple[float, float]
SHAPES, SCALES, PLACES, CHANCES, TRIALS = (0.5, 30), (0.5, 2), (-1, 1), (0.1, 0.9), (1, 100)


class Family(NamedTuple):
    ranges: tuple[Range, ...]  # of its parameters
    draw: Callable[..., NDArray[Any]]  # from a generator, the parameters and a size
    in_jax: bool = True


FAMILIES = {
    "norm": Family((PLACES, SCALES), Generator.normal),
    "lnorm": Family((PLACES, SCALES), Generator.lognormal, in_jax=False),
    "unif": Family(((-2, -0.5), SCALES), Generator.uniform),
    "exp": Family((SCALES,), lambda rng, rate, size: rng.exponential(1 / rate, size)),
    "weibull": Family((SHAPES, SCALES), lambda rng, a, b, n: b * rng.weibull(a, n), in_jax=False),
    "cauchy": Family((PLACES, SCALES), lambda rng, a, b, n: a + b * rng.standard_cauchy(n)),
    "logis": Family((PLACES, SCALES), Generator.logistic),
    "gamma": Family((SHAPES, SCALES), Generator.gamma),
    "chisq": Family((SHAPES,), Generator.chisquare),
    "beta": Family((SHAPES, SHAPES), Generator.beta),
    "t": Family((SHAPES,), Generator.standard_t),
    "f": Family((SHAPES, SHAPES), Generator.f, in_jax=False),
    "binom": Family((TRIALS, CHANCES), lambda rng, a, b, n: rng.binomial(a.astype(int), b, n)),
    "pois": Family((SHAPES,), Generator.poisson),
    "nbinom": Family((SHAPES, CHANCES), Generator.negative_binomial),
    "geom": Family((CHANCES,), lambda rng, chance, size: rng.geometric(chance, size) - 1),
}
PROBABILITIES = "gamma", "beta", "t"
QUANTILES = "norm", "weibull", "cauchy", "logis", *PROBABILITIES, "f", "binom", "pois", "nbinom"


def _inputs(family: Family, size: int, *, scalar: bool, quantile: bool = False) -> Inputs:
    rng = np.random.default_rng(1)
    parameters = [np.array(rng.uniform(*r, () if scalar else size)) for r in family.ranges]
    if family.ranges[0] == TRIALS:
        parameters[0] = np.array(np.round(parameters[0]))
    x = rng.uniform(size=size) if quantile else family.draw(rng, *parameters, size).astype(float)
    return dict(zip("xab", [x, *parameters], strict=False))


def _row(session: Session, label: str, name: str, inputs: Inputs, *rivals: str) -> list[str]:
    """The times, and what swage's memory grew to over that of its inputs and outputs."""
    everyone = {"base": session.from_r("base"), "jax": jax()}
    contestants = {rival: everyone[rival] for rival in rivals} | {"ours": session.from_c("native")}
    results = session.race(Case(name, lambda _: inputs), contestants)
    ours, given = results["ours"], sum(array.nbytes for array in inputs.values())
    ratios = (number(results[r].warm / ours.warm) if r in rivals else "" for r in everyone)
    made = 0 if name.endswith("gradient") else inputs["x"].nbytes
    memory = (given + ours.growth) / (given + made)
    return [label, duration(ours.warm), *ratios, number(memory)]


def distributions(session: Session) -> dict[str, Table]:
    columns = ["swage", "Base R", "JAX", "Memory"]
    densities: Table = [["Log density", *columns]]
    for name, family in FAMILIES.items():
        for kind in "scalars", "arrays":
            inputs = _inputs(family, 10**6, scalar=kind == "scalars")
            rivals = ["base", "jax"] if family.in_jax else ["base"]
            densities.append(
                _row(session, f"`{name}`, {kind}", f"log_d{name}-{kind}", inputs, *rivals)
            )
    inputs = _inputs(FAMILIES["gamma"], 10**6, scalar=True)
    densities.append(_row(session, "`gamma`, sum and gradient", "gamma_gradient", inputs, "jax"))

    others: Table = [["Function", *columns]]
    for kind, names in ("p", PROBABILITIES), ("q", QUANTILES):
        for name in names:
            inputs = _inputs(FAMILIES[name], 2 * 10**5, scalar=False, quantile=kind == "q")
            others.append(_row(session, f"`{kind}{name}`", kind + name, inputs, "base"))
    return {"densities": densities, "probabilities": [[*row[:3], row[4]] for row in others]}
