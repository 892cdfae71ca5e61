"""Figures and their marks, as Markdown tables for the terminal and the manual."""

import math
import os
import platform
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from tabulate import tabulate

Table = list[Sequence[str]]  # the first row is the header


def number(x: float) -> str:
    """Three significant digits, or all of those before the point."""
    decimals = 2 - math.floor(math.log10(abs(x))) if x else 0
    return f"{x:,.{max(0, decimals)}f}"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{number(scale * seconds)} {unit}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


@dataclass(frozen=True)
class Mark:
    low: float = -math.inf
    high: float = math.inf

    def judge(self, ratio: float) -> tuple[str, str]:
        """Two cells: the ratio, and the mark."""
        mark = f"≥ {self.low:.3g}" if math.isfinite(self.low) else f"≤ {self.high:.3g}"
        return number(ratio), mark if self.low <= ratio <= self.high else f"{mark} **missed**"


def markdown(table: Table) -> str:
    header, *rows = table
    alignment = ["left", *["right"] * (len(header) - 1)]
    return tabulate(rows, header, "pipe", colalign=alignment, disable_numparse=True) + "\n"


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
        models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        processor = models[0] if models else platform.machine()
        passed, taken = (now - then for now, then in zip(self._clocks(), self._start, strict=True))
        return (
            f"Measured on {len(os.sched_getaffinity(0))} cores ({processor}) beside JAX "
            f"{version('jax')}. Other programs took {max(0, taken) / passed:.0%} of their time.\n"
        )


def rewrite(page: Path, parts: Mapping[str, str]) -> None:
    """Replaces what lies between the lines <!-- NAME --> and <!-- end -->."""
    text = page.read_text()
    for name, content in parts.items():
        opening, closing = f"<!-- {name} -->\n", "<!-- end -->"
        start = text.index(opening) + len(opening)
        text = f"{text[:start]}\n{content}\n{text[text.index(closing, start) :]}"
    page.write_text(text)
