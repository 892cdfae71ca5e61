"""Times swage beside JAX and base R."""

import argparse
import sys
from pathlib import Path

from bench import chart, report, workers
from bench.cases import WORKLOADS
from bench.machine import Machine
from bench.measures import MEASURES, Tables
from bench.sampling import sampling
from bench.session import SIDES, Session

PAGE, CHART = Path("docs/performance.md"), Path("docs/performance.svg")

# Sampling runs only when it is named, since its rivals take long to install and to compile.
NAMED_MEASURES = MEASURES | {"sampling": sampling}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run.sh",
        description=__doc__,
        epilog=f"Measures: {', '.join(NAMED_MEASURES)}. Workloads: {', '.join(WORKLOADS)}.",
    )
    parser.add_argument(
        "names",
        nargs="*",
        choices=[*NAMED_MEASURES, *WORKLOADS],
        metavar="NAME",
        help="measures or single workloads (default: every measure but sampling)",
    )
    parser.add_argument(
        "--backends", nargs="+", choices=SIDES, default=SIDES, help="for single workloads"
    )
    parser.add_argument("--rounds", type=int, default=workers.ROUNDS, help="default: %(default)s")
    parser.add_argument("--write", action="store_true", help=f"put the figures into {PAGE}")
    options = parser.parse_args()
    options.names = options.names or list(MEASURES)
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.backends != SIDES and NAMED_MEASURES.keys() & options.names:
        parser.error("--backends is for single workloads, not for measures")
    return options


def main() -> int:
    options = parse_options()
    session = Session(options.backends, options.rounds)
    machine = Machine()
    tables: Tables = {}
    failures = []
    for name in options.names:
        try:
            if name in NAMED_MEASURES:
                tables |= NAMED_MEASURES[name](session)
            else:
                session.workload(name)
        except workers.Failure as failure:
            failures.append(f"error in {name}: {failure}")

    parts = {name: report.markdown(table) for name, table in tables.items()}
    if parts:
        parts["machine"] = machine.describe()
    for name, text in parts.items():
        print(f"\n{name.capitalize()}\n\n{text}", end="")
    if "speed" in tables:
        ratios = {name: session.speedup(name) for name in WORKLOADS}
        chart.draw(ratios, CHART if options.write else Path("build/bench", CHART.name))
    if options.write:
        report.rewrite(PAGE, parts)
    for message in failures:
        print(message, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
