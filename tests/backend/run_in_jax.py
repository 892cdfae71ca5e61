"""Runs the StableHLO that the program named prints in JAX, and compares with NumPy and SciPy."""

import subprocess
import sys

import jax
import numpy as np
from jax.extend.backend import get_backend, get_compile_options
from numpy.typing import NDArray
from scipy.special import gammaln

Matrix = NDArray[np.float64]


def run(name: str, x: Matrix) -> list[Matrix]:
    text = subprocess.run([sys.argv[1], name], check=True, stdout=subprocess.PIPE, text=True).stdout
    backend = get_backend("cpu")
    options = get_compile_options(num_replicas=1, num_partitions=1)
    executable = backend.compile_and_load(text, backend.devices()[:1], options)
    return [np.asarray(result) for result in executable.execute([jax.device_put(x)])]


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    x = np.random.default_rng(1).normal(size=(64, 64))
    gram = x.T @ x + np.eye(64)
    expected = {
        "product": [x @ x],
        "factorisations": [
            np.linalg.cholesky(gram),
            np.linalg.solve(gram, x),
            np.linalg.eigvalsh(gram),
            np.linalg.svdvals(x),
            np.abs(np.linalg.qr(x).R),
        ],
        "printing_loop": [gammaln(x)[[0, 0, *range(62)]]],
    }
    for name, wanted in expected.items():
        for got, want in zip(run(name, x), wanted, strict=True):
            np.testing.assert_allclose(got, want, rtol=1e-10, atol=1e-11, err_msg=name)


if __name__ == "__main__":
    main()
