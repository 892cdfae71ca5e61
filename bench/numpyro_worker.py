"""Samples one model with NumPyro, and answers the command "save" that workers.py describes.

Usage: python -m bench.numpyro_worker sample.MODEL MODE INPUTS, where MODE is not used.
"""

import sys
import time
from collections.abc import Callable

import jax
import numpy as np
import numpyro
from numpyro.infer import MCMC, NUTS, init_to_value
from safetensors.numpy import load_file, save_file

from bench import numpyro_programs
from bench.inputs import Inputs
from bench.posterior_inputs import split


def sampler(name: str, start: Inputs, data: Inputs) -> Callable[[jax.Array], Inputs]:
    """From a key for each chain to the draws, with a device for each chain.

    That is what chain_method="parallel" does, but it would compile again at each run.
    """
    model = getattr(numpyro_programs, name)

    def chain(key: jax.Array) -> Inputs:
        kernel = NUTS(
            model,
            init_strategy=init_to_value(values=start),
            forward_mode_differentiation=model in numpyro_programs.IN_FORWARD_MODE,
        )
        counts = {"num_warmup": int(data["warmup"]), "num_samples": int(data["draws"])}
        mcmc = MCMC(kernel, progress_bar=False, **counts)
        mcmc.run(key, data)
        return mcmc.get_samples()

    return jax.pmap(chain)


def by_variables(draws: Inputs) -> np.ndarray:
    """Draws by chains by variables, with the elements of each in R's order."""
    parts = [np.swapaxes(np.asarray(draws[name]), 0, 1) for name in sorted(draws)]
    return np.dstack([part.reshape((*part.shape[:2], -1), order="F") for part in parts]).copy()


def main() -> None:
    program, _, path = sys.argv[1:]
    start, data = split(load_file(path))
    numpyro.set_platform("cpu")
    numpyro.set_host_device_count(int(data["chains"]))
    numpyro.enable_x64()
    # What JAX does once in a process is no part of compiling a program.
    jax.jit(lambda x: -x)(np.ones(7)).block_until_ready()
    run = sampler(program.removeprefix("sample."), start, data)

    print("ready", flush=True)
    for seed, line in enumerate(sys.stdin, 1):
        keys = jax.random.split(jax.random.PRNGKey(seed), int(data["chains"]))
        began = time.perf_counter()
        draws = jax.block_until_ready(run(keys))
        seconds = np.array(time.perf_counter() - began)
        save_file({"0": seconds, "1": by_variables(draws)}, line.rstrip("\n").removeprefix("save "))
        print("saved", flush=True)


if __name__ == "__main__":
    main()
