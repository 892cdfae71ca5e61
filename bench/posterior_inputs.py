"""The data of the models in posteriors/, and the point from which every sampler starts.

An input such as "start.mu" is the starting value of the parameter `mu`.
"""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from bench.inputs import Inputs

START = "start."


def _inputs(start: dict[str, ArrayLike], **data: ArrayLike) -> Inputs:
    """Integers get 32 bits, which is what R's have."""
    inputs = {name: np.array(value) for name, value in data.items()}
    inputs = {name: x.astype(np.int32) if x.dtype.kind == "i" else x for name, x in inputs.items()}
    return inputs | {START + name: np.array(value, float) for name, value in start.items()}


def split(inputs: Inputs) -> tuple[Inputs, Inputs]:
    """The starting values in the order of their names, which is that of the draws, and the data."""
    start = {n.removeprefix(START): inputs[n] for n in sorted(inputs) if n.startswith(START)}
    return start, {name: x for name, x in inputs.items() if not name.startswith(START)}


def regression(rng: Generator) -> Inputs:
    n, k = 2000, 20
    X = 0.8 * rng.normal(size=(n, k)) + 0.6 * rng.normal(size=(n, 1))
    y = rng.binomial(1, 1 / (1 + np.exp(0.5 - X @ rng.normal(0, 0.4, k))))
    return _inputs({"alpha": 0, "beta": np.zeros(k)}, N=n, K=k, X=X, y=y)


def hierarchical(rng: Generator) -> Inputs:
    n, j = 1000, 80
    group, x = rng.choice(j, n, p=rng.dirichlet(np.full(j, 2))), rng.normal(size=n)
    y = rng.normal(rng.normal(1.5, 0.4, j)[group] + rng.normal(-0.6, 0.3, j)[group] * x, 0.8)
    effects = {"za": np.zeros(j), "zb": np.zeros(j)}
    return _inputs(
        {"mu": [0, 0], "tau": [1, 1], "sigma": 1, **effects}, N=n, J=j, group=group + 1, x=x, y=y
    )


def garch(rng: Generator) -> Inputs:
    errors, variance = rng.normal(size=1000), 1.0
    for t in range(len(errors)):
        errors[t] *= np.sqrt(variance)
        variance = 0.1 + 0.15 * errors[t] ** 2 + 0.75 * variance
    start: dict[str, Any] = {"mu": 0, "omega": 0.5, "alpha": 0.2, "beta": 0.5}
    return _inputs(start, N=len(errors), y=0.05 + errors)


def _components(rng: Generator, states: NDArray[np.int64], **start: ArrayLike) -> Inputs:
    y = rng.normal(np.array([-2.7, 0.2, 3.4])[states], np.array([0.8, 0.6, 1.1])[states])
    guess = [-3.0, 0.0, 3.0]
    return _inputs({"mu": guess, "sigma": np.ones(3), **start}, N=len(y), K=3, y=y, guess=guess)


def hmm(rng: Generator) -> Inputs:
    states = np.cumsum(rng.choice(3, 250, p=[0.85, 0.1, 0.05])) % 3
    return _components(rng, states, moves=np.full((3, 3), 1 / 3))


def mixture(rng: Generator) -> Inputs:
    return _components(rng, rng.choice(3, 500, p=[0.3, 0.5, 0.2]), share=np.full(3, 1 / 3))


def epidemic(rng: Generator) -> Inputs:
    people, days, step = 1000.0, np.arange(1.0, 21), 0.01
    susceptible, infected, mean = people - 3, 3.0, np.zeros(len(days))
    for i in range(round(len(days) / step)):
        infections = step * 1.2 * susceptible * infected / people
        susceptible -= infections
        infected += infections - step * 0.35 * infected
        mean[int(i * step)] = infected
    ill = rng.negative_binomial(15, 15 / (15 + mean))
    start: dict[str, Any] = {"beta": 1, "gamma": 0.5, "first": 2, "size": 10}
    return _inputs(start, N=len(ill), people=people, days=days, ill=ill)


def schools(_: Generator) -> Inputs:
    y, error = [28.0, 8, -3, 7, -1, 1, 18, 12], [15.0, 10, 16, 11, 9, 11, 10, 18]
    return _inputs({"mu": 0, "tau": 1, "z": np.zeros(8)}, N=8, y=y, error=error)


def funnel(_: Generator) -> Inputs:
    return _inputs({"v": 0, "z": np.zeros(9)}, N=9)
