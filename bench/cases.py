"""What is timed: a program, its inputs, and how its outputs are checked."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

from bench import inputs
from bench.inputs import Inputs, Maker, normals

INPUTS = Path("build/bench/inputs")

Output = NDArray[Any]


def same_values(got: Output, wanted: Output) -> bool:
    tolerance = 1e-4 if wanted.dtype == np.float32 else 1e-8
    return bool(np.max(np.abs(got - wanted)) <= tolerance * np.max(np.abs(wanted)))


def within(share: float) -> Callable[[Output, Output], bool]:
    return lambda got, wanted: bool(np.max(np.abs(got - wanted)) <= share * np.max(np.abs(wanted)))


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
    name: str  # that of the program, with perhaps a hyphen and a word for its inputs
    make_inputs: Maker
    agree: Callable[[Output, Output], bool] | None = same_values  # None if there is no output

    @property
    def program(self) -> str:
        return self.name.partition("-")[0]

    def inputs(self) -> Inputs:
        return self.make_inputs(np.random.default_rng(1))

    def write_inputs(self) -> Path:
        path = INPUTS / f"{self.name}.safetensors"
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file(self.inputs(), path)
        return path


def _by_name(*cases: Case) -> dict[str, Case]:
    return {case.name: case for case in cases}


# Their time goes into plain arithmetic, which XLA does well.
DENSE = _by_name(
    Case("ode", inputs.ode),
    Case("hmc", inputs.hmc),
    Case("elementwise", normals(x=4_000_000)),
    Case("elementwise-f32", normals(np.float32, x=4_000_000)),
    Case("mlp_small", inputs.mlp_small),
    Case("mlp_large", inputs.mlp_large),
    Case("gp", inputs.gp(1000)),
    Case("convnet", inputs.convnet),
)
OTHERS = _by_name(
    Case("metropolis", inputs.metropolis, same_moments),
    Case("kalman", inputs.kalman(5000)),
    Case("logreg", inputs.logreg(200_000, 50)),
    Case("sort", normals(x=1_000_000)),
    Case("cumsum", normals(x=4_000_000)),
    Case("particle_filter", inputs.particle_filter, same_estimates),
    Case("mixed_logit", inputs.mixed_logit),
    Case("stencil", normals(start=(512, 512))),
    Case("viterbi", inputs.viterbi),
    Case("kmeans", inputs.kmeans),
)
WORKLOADS = DENSE | OTHERS
