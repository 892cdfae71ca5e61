"""Races small programs, tries the checks of outputs on wrong ones, and kills a busy benchmark."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from bench import inputs, sampling, workers
from bench.cases import Case, Output, same_estimates, same_moments, same_values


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


def last_outputs(program: str) -> list[Output]:
    calls = [Case(f"{program}-{steps}", inputs.garch(steps)) for steps in (3, 20)]
    with tempfile.TemporaryDirectory() as cache:
        return workers.sprint(calls, workers.from_c("kernels", Path(cache)))[1]


garch = Case("garch-20", inputs.garch(20))
ys, variance, likelihood = garch.make_inputs(np.random.default_rng(1))["ys"], 1.0, 0.0
for y in ys:
    likelihood -= 0.5 * (np.log(variance) + y**2 / variance)
    variance = 0.1 + 0.1 * y**2 + 0.8 * variance
rolled, unrolled = last_outputs("garch"), last_outputs("garch_unrolled")
assert same_values(rolled[0], np.array(likelihood))
workers.check(garch, {"rolled": rolled, "unrolled": unrolled})

silent = workers.Contestant(("sh", "-c", "echo ready; read -r _; read -r _"), "")
try:
    workers.sprint([garch], silent, limit=0.01)
except workers.Late:
    pass
else:
    raise AssertionError("a sprint went past its limit")

TAKE_CORES = """
from bench.machine import every_core_taken
with every_core_taken() as ids:
    print(*ids, flush=True)
    input()
"""
pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
with subprocess.Popen([sys.executable, "-B", "-c", TAKE_CORES], **pipes) as benchmark:
    busy = benchmark.stdout.readline().decode().split()
    assert busy and all(workers.state_of(process) != "Z" for process in busy)
    benchmark.kill()
deadline = time.monotonic() + 60
while any(workers.state_of(process) != "Z" for process in busy):
    assert time.monotonic() < deadline, "busy processes outlive the benchmark"
    time.sleep(0.01)

one, other = np.random.default_rng(0).normal(size=(2, 10_000, 2))
spoilt = one.copy()
spoilt[5, 1] = np.nan
for check in same_values, same_moments, same_estimates:
    assert check(one, one)
    assert not check(spoilt, one)
    assert not check(one + 0.2, one)
    assert not check(one * 1.2, one)
assert same_moments(other, one)


def passes_for_stan(moments: list[float], rhat: float = 1) -> bool:
    errors = np.full(2, 0.01)
    stan = sampling.Figures(1, 1, np.array([0, 1]), errors, 1000, 1)
    ours = sampling.Figures(1, 1, np.array(moments), errors, 1000, rhat)
    try:
        sampling.check("normal", {"swage": ours, "CmdStan": stan})
    except workers.Failure:
        return False
    return True


assert passes_for_stan([0.03, 0.97])
assert not any(map(passes_for_stan, [[0.1, 1], [0, 1.1], [np.nan, 1]]))
assert not passes_for_stan([0, 1], rhat=1.1)
