"""The twins in diffrax of the programs in odes.R."""

import os
from collections.abc import Callable

import diffrax
import jax
import jax.numpy as jnp
from jax import Array

Pair = tuple[Array, Array]


def _with_diffrax(
    slope: Callable[[Array, Array, Array], Array], solver: diffrax.AbstractSolver, atol: float
) -> Callable[[Array, Array, Array, Array], Pair]:
    def program(log_rates: Array, start: Array, times: Array, observed: Array) -> Pair:
        forward = os.environ["BENCH_DIFFRAX_MODE"] == "forward"

        def loss(log_rates: Array) -> Pair:
            solution = diffrax.diffeqsolve(
                diffrax.ODETerm(slope),
                solver,
                times[0],
                times[-1],
                None,
                start,
                jnp.exp(log_rates),
                saveat=diffrax.SaveAt(ts=times),
                stepsize_controller=diffrax.PIDController(rtol=1e-6, atol=atol),
                adjoint=diffrax.ForwardMode() if forward else diffrax.RecursiveCheckpointAdjoint(),
            )
            value = jnp.sum((solution.ys - observed) ** 2) / 2
            return value, value

        gradient, value = (jax.jacfwd if forward else jax.grad)(loss, has_aux=True)(log_rates)
        return value, gradient

    return program


def _predation(t: Array, y: Array, rates: Array) -> Array:
    return jnp.stack([rates[0] - rates[1] * y[1], rates[3] * y[0] - rates[2]]) * y


def _reactions(t: Array, y: Array, rates: Array) -> Array:
    decay = rates[0] * y[0] - rates[2] * y[1] * y[2]
    growth = rates[1] * y[1] ** 2
    return jnp.stack([-decay, decay - growth, growth])


lotka_volterra = _with_diffrax(_predation, diffrax.Tsit5(), atol=1e-6)
robertson = _with_diffrax(_reactions, diffrax.Kvaerno5(), atol=1e-10)
