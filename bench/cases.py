"""What is timed: a program, its inputs, and how its outputs are checked."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

from bench import inputs
from bench.inputs import normals

INPUTS = Path("build/bench/inputs")

Output = NDArray[Any]


def same_values(got: Output, wanted: Output) -> bool:
    tolerance = 1e-4 if wanted.dtype == np.float32 else 1e-8
    return bool(np.max(np.abs(got - wanted)) <= tolerance * np.max(np.abs(wanted)))


def same_moments(got: Output, wanted: Output) -> bool:
    """For two Markov chains: their first two moments agree within five standard errors.

    The errors come from the means of long batches, which allows for autocorrelation.
    """
    batches = 25
    means = [
        np.hstack([chain, chain**2]).reshape(batches, len(chain) // batches, -1).mean(1)
        for chain in (got, wanted)
    ]
    error = np.sqrt(2 * means[1].var(0, ddof=1) / batches)
    return bool(np.all(np.abs(means[0].mean(0) - means[1].mean(0)) <= 5 * error))


def same_estimates(got: Output, wanted: Output) -> bool:
    """For two Monte Carlo estimates of a series: they differ by a tenth of its variation."""
    return bool(np.sqrt(np.mean((got - wanted) ** 2)) <= 0.1 * np.std(wanted))


@dataclass(frozen=True)
class Case:
    name: str
    program: str
    make_inputs: inputs.Maker
    agree: Callable[[Output, Output], bool] = same_values

    def write_inputs(self) -> Path:
        path = INPUTS / f"{self.name}.safetensors"
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file(self.make_inputs(np.random.default_rng(1)), path)
        return path


@dataclass(frozen=True)
class Workload:
    case: Case
    mark: float  # the least that JAX's time over that of `auto` should be
    description: str


def _workload(
    name: str,
    mark: float,
    make_inputs: inputs.Maker,
    description: str,
    agree: Callable[[Output, Output], bool] = same_values,
) -> Workload:
    return Workload(Case(name, name.removesuffix("_f32"), make_inputs, agree), mark, description)


# fmt: off
CORE = [
    _workload("metropolis", 4, inputs.metropolis,
              "200,000 random-walk steps on a banana in two dimensions", same_moments),
    _workload("kalman", 25, inputs.kalman(5000),
              "Likelihood and gradient of a filter with 4 states, over 5,000 steps"),
    _workload("ode", 1.0, inputs.ode,
              "100,000 Runge-Kutta steps of the Lorenz system"),
    _workload("hmc", 0.7, inputs.hmc,
              "1,000 leapfrog steps for a logistic regression on 1,000 by 25"),
    _workload("logreg", 2, inputs.logreg,
              "Likelihood and gradient of a logistic regression on 200,000 by 50"),
    _workload("elementwise", 0.95, normals(x=4_000_000),
              "`sum(x * tanh(log1p(exp(x))))` on 4e6 doubles"),
    _workload("elementwise_f32", 0.95, normals(np.float32, x=4_000_000),
              "The same in f32"),
    _workload("mlp_small", 1.1, inputs.mlp_small,
              "1,000 training steps of a 10-64-64-1 network on batches of 32, in f32"),
    _workload("mlp_large", 0.95, inputs.mlp_large,
              "One training step of a 784-512-512-10 network on a batch of 256, in f32"),
    _workload("gp", 1.2, inputs.gp,
              "Likelihood of a Gaussian process on 1,000 points"),
    _workload("sort", 8, normals(x=1_000_000),
              "Sorting 1e6 doubles"),
    _workload("cumsum", 8, normals(x=4_000_000),
              "The running sum of 4e6 doubles"),
]
OTHERS = [
    _workload("particle_filter", 1, inputs.particle_filter,
              "10,000 particles over 200 steps of a volatility model", same_estimates),
    _workload("mixed_logit", 1, inputs.mixed_logit,
              "Simulated likelihood and gradient: 500 people, 10 choices among 4, 100 draws"),
    _workload("convnet", 1, inputs.convnet,
              "One training step of two convolutions and a dense layer on 64 images, in f32"),
    _workload("stencil", 1, normals(start=(512, 512)),
              "100 steps of the heat equation on a grid of 512 by 512"),
]
# fmt: on
WORKLOADS = {workload.case.name: workload for workload in CORE + OTHERS}
CORE_MARK = 2.3  # for the geometric mean
