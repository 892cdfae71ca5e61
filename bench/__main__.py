"""Times swage beside JAX, and prints each figure beside its mark."""

import argparse
import sys
import tempfile
from pathlib import Path

from bench import workers
from bench.cases import WORKLOADS

BACKENDS = ["auto", "native", "kernels", "pjrt"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run.sh", description=__doc__)
    parser.add_argument("names", nargs="*", choices=WORKLOADS, metavar="WORKLOAD")
    parser.add_argument("--backends", nargs="+", choices=BACKENDS, default=BACKENDS)
    parser.add_argument("--rounds", type=int, default=workers.ROUNDS)
    options = parser.parse_args()

    status = 0
    for name in options.names or WORKLOADS:
        with tempfile.TemporaryDirectory() as cache:
            ours = {b: workers.from_c(b, Path(cache, b)) for b in options.backends}
            try:
                results = workers.race(
                    WORKLOADS[name].case, {"jax": workers.jax()} | ours, options.rounds
                )
            except workers.Failure as failure:
                print(f"error: {failure}", file=sys.stderr)
                status = 1
                continue
        print(f"{name} (mark {WORKLOADS[name].mark})")
        for label, result in results.items():
            print(
                f"  {label:8}{1e3 * result.warm:10.3f} ms (best {1e3 * min(result.turns):.3f})"
                f"  x{results['jax'].warm / result.warm:.2f}"
                f"  compile {1e3 * result.compile:.0f} ms"
                f"  memory +{(result.peak - result.idle) / 1e6:.0f} MB  {result.backend}",
                flush=True,
            )
    return status


if __name__ == "__main__":
    sys.exit(main())
