"""The twins in JAX of the programs in c/ and programs.R. Arguments are named as in inputs.py."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax, random
from jax.scipy import stats

Pair = tuple[Array, Array]
Parameters = list[Array]


# Monte Carlo methods


def metropolis(seed: Array, start: Array) -> Array:
    def banana(x: Array) -> Array:
        return -0.5 * x[0] ** 2 - 2 * (x[1] - x[0] ** 2) ** 2

    def step(carry: Pair, key: Array) -> tuple[Pair, Array]:
        x, density = carry
        normal_key, uniform_key = random.split(key)
        proposal = x + 0.5 * random.normal(normal_key, (2,))
        proposed = banana(proposal)
        accept = jnp.log(random.uniform(uniform_key)) < proposed - density
        x = jnp.where(accept, proposal, x)
        return (x, jnp.where(accept, proposed, density)), x

    _, draws = lax.scan(step, (start, banana(start)), random.split(random.key(seed), 200_000))
    return draws


def hmc(X: Array, y: Array, position: Array, momentum: Array) -> Pair:
    size = 0.01

    def log_posterior(coefficients: Array) -> Array:
        return logreg_value(coefficients, X, y) - 0.5 * (coefficients @ coefficients)

    def leapfrog(_: int, carry: Pair) -> Pair:
        q, p = carry
        q += size / 2 * p
        p += size * jax.grad(log_posterior)(q)
        return q + size / 2 * p, p

    return lax.fori_loop(0, 1000, leapfrog, (position, momentum))


def particle_filter(seed: Array, particles: Array, ys: Array) -> Array:
    n = particles.size

    def ancestors(weights: Array, offset: Array) -> Array:
        ends = (n * jnp.cumsum(weights) + offset).astype(jnp.int32)
        return jnp.cumsum(jax.ops.segment_sum(jnp.ones_like(ends), ends, n))

    def step(x: Array, key_and_y: Pair) -> Pair:
        key, y = key_and_y
        normal_key, uniform_key = random.split(key)
        x = 0.9 * x + 0.3 * random.normal(normal_key, (n,))
        weights = jax.nn.softmax(-0.5 * (x + y**2 * jnp.exp(-x)))
        return x[ancestors(weights, random.uniform(uniform_key))], jnp.sum(weights * x)

    _, means = lax.scan(step, particles, (random.split(random.key(seed), ys.size), ys))
    return means


# Log likelihoods


def kalman_value(A: Array, Q: Array, h: Array, r: Array, ys: Array) -> Array:
    def step(carry: Pair, y: Array) -> tuple[Pair, Array]:
        mean = A @ carry[0]
        P = A @ carry[1] @ A.T + Q
        Ph = P @ h
        variance = h @ Ph + r
        error = y - h @ mean
        gain = Ph / variance
        deviance = jnp.log(2 * jnp.pi * variance) + error**2 / variance
        return (mean + gain * error, P - jnp.outer(gain, Ph)), -0.5 * deviance

    _, terms = lax.scan(step, (jnp.zeros(4), jnp.eye(4)), ys)
    return jnp.sum(terms)


def kalman(A: Array, Q: Array, h: Array, r: Array, ys: Array) -> Any:
    return jax.value_and_grad(kalman_value, argnums=range(4))(A, Q, h, r, ys)


def nile(log_variances: Array, flow: Array) -> Array:
    def loss(log_variances: Array) -> Array:
        drift, noise = jnp.exp(log_variances)

        def step(carry: Pair, y: Array) -> tuple[Pair, Array]:
            level, spread = carry[0], carry[1] + drift
            error, variance = y - level, spread + noise
            gain = spread / variance
            term = jnp.log(variance) + error**2 / variance
            return (level + gain * error, spread * (1 - gain)), term

        _, terms = lax.scan(step, (flow[0], noise), flow[1:])
        return 0.5 * jnp.sum(terms)

    return jax.grad(loss)(log_variances)


def logreg_value(coefficients: Array, X: Array, y: Array) -> Array:
    z = X @ coefficients
    return jnp.sum(y * z - jax.nn.softplus(z))


def logreg(coefficients: Array, X: Array, y: Array) -> Pair:
    return jax.value_and_grad(logreg_value)(coefficients, X, y)


def gp(theta: Array, x: Array, y: Array) -> Array:
    correlation = jnp.exp(-0.5 / theta[1] ** 2 * (x[:, None] - x) ** 2)
    L = jnp.linalg.cholesky(theta[0] * correlation + theta[2] * jnp.eye(x.size))
    z = jax.scipy.linalg.solve_triangular(L, y, lower=True)
    return -0.5 * (z @ z) - jnp.sum(jnp.log(jnp.diag(L))) - x.size * jnp.log(2 * jnp.pi) / 2


def gp_gradient(theta: Array, x: Array, y: Array) -> Pair:
    return jax.value_and_grad(gp)(theta, x, y)


def mixed_logit(mean: Array, sd: Array, attributes: Array, chosen: Array, draws: Array) -> Any:
    def all_people(mean: Array, sd: Array) -> Array:
        def one_person(attributes: Array, chosen: Array, draws: Array) -> Array:
            utility = attributes @ (mean + sd * draws).T
            by_draw = jnp.sum(chosen[:, :, None] * jax.nn.log_softmax(utility, 1), (0, 1))
            return jax.nn.logsumexp(by_draw) - jnp.log(by_draw.size)

        return jnp.sum(jax.vmap(one_person)(attributes, chosen, draws))

    return jax.value_and_grad(all_people, argnums=(0, 1))(mean, sd)


# Models with a discrete latent variable


def viterbi(transition: Array, means: Array, sds: Array, ys: Array) -> Pair:
    log_transition = jnp.log(transition)
    log_densities = -0.5 * ((ys[:, None] - means) / sds) ** 2 - jnp.log(sds)

    def extend_paths(best: Array, log_density: Array) -> Pair:
        scores = best[:, None] + log_transition
        return jnp.max(scores, 0) + log_density, jnp.argmax(scores, 0).astype(jnp.int32)

    def trace_back(state: Array, predecessors: Array) -> Pair:
        return predecessors[state], state

    best, predecessors = lax.scan(extend_paths, jnp.zeros_like(sds), log_densities)
    _, states = lax.scan(trace_back, jnp.argmax(best).astype(jnp.int32), predecessors, reverse=True)
    return states, jnp.max(best)


def kmeans(points: Array, centres: Array) -> Array:
    k = len(centres)

    def move_centres(_: int, centres: Array) -> Array:
        nearest = jnp.argmin(jnp.sum((points[:, None] - centres) ** 2, 2), 1)
        counts = jax.ops.segment_sum(jnp.ones(nearest.shape), nearest, k)
        return jax.ops.segment_sum(points, nearest, k) / jnp.maximum(counts, 1)[:, None]

    return lax.fori_loop(0, 10, move_centres, centres)


# Neural networks


def _in_order(named: dict[str, Array]) -> Parameters:
    return [named[name] for name in ("w1", "b1", "w2", "b2", "w3", "b3")]


def _descend(loss: Callable[[Parameters], Array], p: Parameters, rate: float) -> Parameters:
    return [now - rate * slope for now, slope in zip(p, jax.grad(loss)(p), strict=True)]


def _dense(x: Array, p: Parameters, layer: int) -> Array:
    return x @ p[2 * layer] + p[2 * layer + 1]


def _cross_entropy(scores: Array, targets: Array) -> Array:
    return -jnp.mean(jnp.sum(targets * jax.nn.log_softmax(scores), 1))


def mlp_small(x: Array, y: Array, **parameters: Array) -> Parameters:
    def step(p: Parameters, batch: Pair) -> tuple[Parameters, None]:
        def loss(p: Parameters) -> Array:
            hidden = jnp.tanh(_dense(jnp.tanh(_dense(batch[0], p, 0)), p, 1))
            return jnp.mean((_dense(hidden, p, 2) - batch[1]) ** 2)

        return _descend(loss, p, 0.01), None

    trained, _ = lax.scan(step, _in_order(parameters), (x, y))
    return trained


def mlp_large(x: Array, y: Array, **parameters: Array) -> Parameters:
    def loss(p: Parameters) -> Array:
        hidden = jax.nn.relu(_dense(jax.nn.relu(_dense(x, p, 0)), p, 1))
        return _cross_entropy(_dense(hidden, p, 2), y)

    return _descend(loss, _in_order(parameters), 0.1)


def convnet(x: Array, y: Array, **parameters: Array) -> Parameters:
    def convolve_and_pool(x: Array, p: Parameters, layer: int) -> Array:
        x = lax.conv(x, p[2 * layer], (1, 1), "SAME")
        x = jax.nn.relu(x + p[2 * layer + 1][:, None, None])
        half = x.shape[2] // 2
        return jnp.max(x.reshape(*x.shape[:2], half, 2, half, 2), (3, 5))

    def loss(p: Parameters) -> Array:
        features = convolve_and_pool(convolve_and_pool(x, p, 0), p, 1).reshape(len(x), -1)
        return _cross_entropy(_dense(features, p, 2), y)

    return _descend(loss, _in_order(parameters), 0.1)


# Differential equations


def ode(start: Array, theta: Array) -> Array:
    dt = 1e-4

    def lorenz(u: Array) -> Array:
        x, y, z = u
        return jnp.array([theta[0] * (y - x), x * (theta[1] - z) - y, x * y - theta[2] * z])

    def runge_kutta(u: Array, _: None) -> Pair:
        k1 = lorenz(u)
        k2 = lorenz(u + dt / 2 * k1)
        k3 = lorenz(u + dt / 2 * k2)
        k4 = lorenz(u + dt * k3)
        u += dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        return u, u

    _, path = lax.scan(runge_kutta, start, length=100_000)
    return path


def stencil(start: Array) -> Array:
    def diffuse(_: int, u: Array) -> Array:
        centre = u[1:-1, 1:-1]
        around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        return u.at[1:-1, 1:-1].set(centre + 0.2 * (around - 4 * centre))

    return lax.fori_loop(0, 100, diffuse, start)


# Programs of a few operations


def elementwise(x: Array) -> Array:
    return jnp.sum(x * jnp.tanh(jnp.log1p(jnp.exp(x))))


def sort(x: Array) -> Array:
    return jnp.sort(x)


def cumsum(x: Array) -> Array:
    return jnp.cumsum(x)


def affine(a: Array, x: Array, b: Array) -> Array:
    return a * x + b


def standardise(x: Array) -> Array:
    return (x - jnp.mean(x, 0)) / jnp.std(x, 0, ddof=1)


def add(x: Array, y: Array) -> Array:
    return x + y


def exp(x: Array) -> Array:
    return jnp.exp(x)


def total(x: Array) -> Array:
    return jnp.sum(x)


def chain(x: Array, y: Array) -> Array:
    for _ in range(250):
        x = jnp.sin(x) * y + x - y
    return x


# Distributions


def log_dnorm(x: Array, a: Array, b: Array) -> Array:
    return stats.norm.logpdf(x, a, b)


def log_dunif(x: Array, a: Array, b: Array) -> Array:
    return stats.uniform.logpdf(x, a, b - a)


def log_dexp(x: Array, a: Array) -> Array:
    return stats.expon.logpdf(x, scale=1 / a)


def log_dcauchy(x: Array, a: Array, b: Array) -> Array:
    return stats.cauchy.logpdf(x, a, b)


def log_dlogis(x: Array, a: Array, b: Array) -> Array:
    return stats.logistic.logpdf(x, a, b)


def log_dgamma(x: Array, a: Array, b: Array) -> Array:
    return stats.gamma.logpdf(x, a, scale=b)


def log_dchisq(x: Array, a: Array) -> Array:
    return stats.chi2.logpdf(x, a)


def log_dbeta(x: Array, a: Array, b: Array) -> Array:
    return stats.beta.logpdf(x, a, b)


def log_dt(x: Array, a: Array) -> Array:
    return stats.t.logpdf(x, a)


def log_dbinom(x: Array, a: Array, b: Array) -> Array:
    return stats.binom.logpmf(x, a, b)


def log_dpois(x: Array, a: Array) -> Array:
    return stats.poisson.logpmf(x, a)


def log_dnbinom(x: Array, a: Array, b: Array) -> Array:
    return stats.nbinom.logpmf(x, a, b)


def log_dgeom(x: Array, a: Array) -> Array:
    return stats.geom.logpmf(x, a, loc=-1)


def gamma_gradient(x: Array, a: Array, b: Array) -> Any:
    return jax.value_and_grad(lambda a, b: jnp.sum(log_dgamma(x, a, b)), (0, 1))(a, b)
