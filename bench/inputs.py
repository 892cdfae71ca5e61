"""The inputs of the programs. Every contestant reads them from one safetensors file."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from safetensors.numpy import load_file

Inputs = dict[str, NDArray[Any]]
Maker = Callable[[Generator], Inputs]

SEED = np.array(42, np.int32)


def normals(dtype: type = np.float64, **shapes: int | tuple[int, ...]) -> Maker:
    return lambda rng: {name: rng.normal(size=size).astype(dtype) for name, size in shapes.items()}


def metropolis(rng: Generator) -> Inputs:
    return {"seed": SEED, "start": rng.normal(size=2)}


def _regression(rng: Generator, rows: int, columns: int) -> Inputs:
    return {"X": rng.normal(size=(rows, columns)), "y": rng.integers(2, size=rows).astype(float)}


def hmc(rng: Generator) -> Inputs:
    start = {"position": rng.normal(0, 0.1, 25), "momentum": rng.normal(size=25)}
    return start | _regression(rng, 1000, 25)


def logreg(rows: int, columns: int) -> Maker:
    return lambda rng: (
        {"coefficients": rng.normal(0, 0.1, columns)} | _regression(rng, rows, columns)
    )


def particle_filter(rng: Generator) -> Inputs:
    return {"seed": SEED, "particles": rng.normal(0, 0.7, 10_000), "ys": rng.normal(size=200)}


def kalman(steps: int) -> Maker:
    return lambda rng: {
        "A": 0.7 * np.eye(4) + rng.normal(0, 0.05, (4, 4)),
        "Q": 0.1 * np.eye(4),
        "h": rng.normal(size=4),
        "r": np.array(0.5),
        "ys": rng.normal(size=steps),
    }


def garch(steps: int) -> Maker:
    model = {"omega": np.array(0.1), "alpha": np.array(0.1), "beta": np.array(0.8)}
    return lambda rng: model | {"ys": rng.normal(size=steps)}


def gp(points: int) -> Maker:
    return lambda rng: {
        "theta": np.array([1, 0.7, 0.1]),
        "x": rng.uniform(0, 10, points),
        "y": rng.normal(size=points),
    }


def viterbi(rng: Generator) -> Inputs:
    states, spells, spell = 10, 5000, 10
    means, sds = np.arange(float(states)), rng.uniform(0.5, 1, states)
    hidden = rng.integers(states, size=spells).repeat(spell)
    return {
        "transition": 0.9 * np.eye(states) + 0.1 * rng.dirichlet(np.ones(states), states),
        "means": means,
        "sds": sds,
        "ys": rng.normal(means[hidden], sds[hidden]),
    }


def kmeans(rng: Generator) -> Inputs:
    count, clusters, coordinates = 50_000, 10, 8
    points = rng.normal(
        rng.normal(size=(clusters, coordinates))[rng.integers(clusters, size=count)]
    )
    return {"points": points, "centres": points[:clusters].copy()}


def _one_hot(rng: Generator, classes: int, *shape: int) -> NDArray[np.float64]:
    return np.eye(classes)[rng.integers(classes, size=shape)]


def mixed_logit(rng: Generator) -> Inputs:
    people, choices, alternatives, attributes, draws = 500, 10, 4, 5, 100
    return {
        "mean": rng.normal(0, 0.5, attributes),
        "sd": np.full(attributes, 0.5),
        "attributes": rng.normal(size=(people, choices, alternatives, attributes)),
        "chosen": _one_hot(rng, alternatives, people, choices),
        "draws": rng.normal(size=(people, draws, attributes)),
    }


def _network(rng: Generator, batch: Inputs, *layers: tuple[int, ...]) -> Inputs:
    """A layer's shape is (in, out), or (out, in, height, width) for a convolution."""
    arrays = dict(batch)
    for number, shape in enumerate(layers, 1):
        outputs = shape[1] if len(shape) == 2 else shape[0]
        arrays[f"w{number}"] = rng.normal(0, math.sqrt(outputs / math.prod(shape)), shape)
        arrays[f"b{number}"] = rng.normal(0, 0.1, outputs)
    return {name: array.astype(np.float32) for name, array in arrays.items()}


def mlp_small(rng: Generator) -> Inputs:
    x = rng.normal(size=(1000, 32, 10))
    return _network(rng, {"x": x, "y": np.sin(x[..., :1])}, (10, 64), (64, 64), (64, 1))


def mlp_large(rng: Generator) -> Inputs:
    batch = {"x": rng.normal(size=(256, 784)), "y": _one_hot(rng, 10, 256)}
    return _network(rng, batch, (784, 512), (512, 512), (512, 10))


def convnet(rng: Generator) -> Inputs:
    batch = {"x": rng.normal(size=(64, 1, 28, 28)), "y": _one_hot(rng, 10, 64)}
    return _network(rng, batch, (16, 1, 3, 3), (32, 16, 3, 3), (32 * 7 * 7, 10))


def ode(_: Generator) -> Inputs:
    return {"start": np.ones(3), "theta": np.array([10, 28, 8 / 3])}


def _example_data(name: str) -> Inputs:
    return load_file(f"examples/data/{name}.safetensors")


def nile(_: Generator) -> Inputs:
    return {"log_variances": np.log([1e3, 1e4]), "flow": _example_data("nile")["flow"]}


def infert(rng: Generator) -> Inputs:
    study = _example_data("infert")
    y = study["case"]
    terms = ["spontaneous", "induced", "age", "parity"]
    X = np.column_stack([np.ones_like(y), *(study[term] for term in terms)])
    return {"coefficients": rng.normal(0, 0.02, X.shape[1:]), "x": X, "y": y}


def covariance(rng: Generator) -> Inputs:
    root = rng.normal(size=(1000, 2000))
    return {"x": root @ root.T}
