"""The models of posteriors/ for NumPyro. Each takes the data of posterior_inputs.py."""

import diffrax
import jax
import jax.numpy as jnp
import numpyro.distributions as dist
from numpyro import factor, sample

from bench.inputs import Inputs


def regression(d: Inputs) -> None:
    alpha = sample("alpha", dist.Normal(0, 5))
    beta = sample("beta", dist.Normal(0, 2.5).expand([int(d["K"])]))
    sample("y", dist.Bernoulli(logits=alpha + jnp.dot(d["X"], beta)), obs=d["y"])


def hierarchical(d: Inputs) -> None:
    mu = sample("mu", dist.Normal(0, 5).expand([2]))
    tau = sample("tau", dist.HalfNormal().expand([2]))
    sigma = sample("sigma", dist.Exponential())
    a = mu[0] + tau[0] * sample("za", dist.Normal().expand([int(d["J"])]))
    b = mu[1] + tau[1] * sample("zb", dist.Normal().expand([int(d["J"])]))
    group = d["group"] - 1
    sample("y", dist.Normal(a[group] + b[group] * d["x"], sigma), obs=d["y"])


def garch(d: Inputs) -> None:
    mu = sample("mu", dist.Normal())
    omega = sample("omega", dist.HalfNormal())
    alpha = sample("alpha", dist.Beta(2, 5))
    beta = sample("beta", dist.Beta(5, 2))
    news = omega + alpha * (d["y"] - mu) ** 2
    _, variances = jax.lax.scan(lambda h, x: (x + beta * h, h), d["y"].var(ddof=1), news)
    sample("y", dist.Normal(mu, jnp.sqrt(variances)), obs=d["y"])


def _components(d: Inputs) -> dist.Normal:
    size = int(d["K"])
    mu = sample("mu", dist.ImproperUniform(dist.constraints.ordered_vector, (), (size,)))
    factor("prior", dist.Normal(d["guess"]).log_prob(mu))
    return dist.Normal(mu, sample("sigma", dist.LogNormal(0, 0.5).expand([size])))


def hmm(d: Inputs) -> None:
    size = int(d["K"])
    moves = sample("moves", dist.Dirichlet(jnp.ones((size, size))))
    densities = jnp.exp(_components(d).log_prob(d["y"][:, None]))

    def step(belief: jax.Array, density: jax.Array) -> tuple[jax.Array, jax.Array]:
        joint = belief * density
        # XLA calls a library for a product, however small.
        return (joint[:, None] * moves).sum(0) / joint.sum(), joint.sum()

    _, chances = jax.lax.scan(step, jnp.full(size, 1 / size), densities)
    factor("y", jnp.log(chances))


def mixture(d: Inputs) -> None:
    share = sample("share", dist.Dirichlet(jnp.full(int(d["K"]), 2.0)))
    sample("y", dist.MixtureSameFamily(dist.Categorical(share), _components(d)), obs=d["y"])


def epidemic(d: Inputs) -> None:
    beta = sample("beta", dist.LogNormal(0, 0.5))
    gamma = sample("gamma", dist.LogNormal(-1, 0.5))
    first = sample("first", dist.LogNormal(1, 1))
    size = sample("size", dist.Gamma(2, 0.1))

    def change(t: jax.Array, state: jax.Array, _: None) -> jax.Array:
        infections = beta * state[0] * state[1] / d["people"]
        return jnp.stack([-infections, infections - gamma * state[1]])

    solution = diffrax.diffeqsolve(
        diffrax.ODETerm(change),
        diffrax.Tsit5(),
        t0=0,
        t1=d["days"][-1],
        dt0=None,
        y0=jnp.stack([d["people"] - first, first]),
        saveat=diffrax.SaveAt(ts=d["days"]),
        stepsize_controller=diffrax.PIDController(rtol=1e-6, atol=1e-6),
        adjoint=diffrax.ForwardMode(),
        throw=False,
    )
    sample("ill", dist.NegativeBinomial2(solution.ys[:, 1], size), obs=d["ill"])


# With so few parameters, forward mode is the faster way through a solver.
IN_FORWARD_MODE = {epidemic}
