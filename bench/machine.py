"""The machine: what it is, what it can do at most, and how to keep its cores busy."""

import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple


class Machine:
    """What the figures were measured on, and how busy with other work it has been."""

    def __init__(self) -> None:
        self._start = self._clocks()

    @staticmethod
    def _clocks() -> tuple[float, float]:
        """Seconds of all cores together: those that have passed, and those that others took."""
        ticks = [int(word) for word in Path("/proc/stat").read_text().split()[1:9]]
        passed, idle = (part / os.sysconf("SC_CLK_TCK") for part in (sum(ticks), sum(ticks[3:5])))
        return passed, passed - idle - sum(os.times()[:4])

    def describe(self) -> str:
        processors = Path("/proc/cpuinfo").read_text()
        models = re.findall(r"model name\s*: (.*)", processors)
        processor = models[0] if models else platform.machine()
        if "avx512f" in processors:
            processor += ", with AVX-512"
        passed, taken = (now - then for now, then in zip(self._clocks(), self._start, strict=True))
        return (
            f"Measured on {len(os.sched_getaffinity(0))} cores ({processor}) beside JAX "
            f"{version('jax')}. Other programs took {max(0, taken) / passed:.0%} of their time.\n"
        )


class Peaks(NamedTuple):
    """On all cores, in a second: floating-point operations, and bytes."""

    f32: float
    f64: float
    read: float
    copy: float  # what is read and what is written both count


def measure_peaks() -> Peaks:
    flags = ["-O2", "-march=native", "-ffp-contract=fast", "-fopenmp"]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "peaks")
        subprocess.run(["cc", *flags, "-o", program, "bench/peaks.c"], check=True)
        rates = subprocess.check_output([program], env={**os.environ, "OMP_PROC_BIND": "true"})
    return Peaks(*map(float, rates.split()))


# A process whose parent has died gets another, so this ends even if the benchmark is killed.
SPIN = """
import os, sys
parent, core = map(int, sys.argv[1:])
os.sched_setaffinity(0, {core})
print(flush=True)
while os.getppid() == parent:
    sum(range(10_000))
"""


@contextmanager
def every_core_taken() -> Iterator[list[int]]:
    """Runs a busy process on each core, and gives their ids."""
    with ExitStack() as stack:
        ids = []
        for core in os.sched_getaffinity(0):
            command = [sys.executable, "-S", "-c", SPIN, str(os.getpid()), str(core)]
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(process.kill)
            assert process.stdout
            process.stdout.readline()
            ids.append(process.pid)
        yield ids
