"""Races two small programs against JAX, and tries the checks of outputs on wrong ones."""

import tempfile
from pathlib import Path

import numpy as np

from bench import inputs, workers
from bench.cases import Case, same_estimates, same_moments, same_values


def agrees_with_jax(case: Case) -> bool:
    with tempfile.TemporaryDirectory() as cache:
        ours = workers.from_c("kernels", Path(cache))
        try:
            workers.race(case, {"jax": workers.jax(), "kernels": ours}, rounds=0)
        except workers.Failure as failure:
            assert "other outputs" in str(failure), failure
            return False
    return True


assert agrees_with_jax(Case("kalman-short", inputs.kalman(20)))
assert not agrees_with_jax(Case("sort-short", inputs.normals(x=9), lambda a, b: same_values(a, -b)))

one, other = np.random.default_rng(0).normal(size=(2, 10_000, 2))
spoilt = one.copy()
spoilt[5, 1] = np.nan
for check in same_values, same_moments, same_estimates:
    assert check(one, one)
    assert not check(spoilt, one)
    assert not check(one + 0.2, one)
    assert not check(one * 1.2, one)
assert same_moments(other, one)
