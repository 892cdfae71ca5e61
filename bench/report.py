"""Figures as Markdown tables, for the terminal and the manual."""

import math
from collections.abc import Mapping, Sequence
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


def markdown(table: Table) -> str:
    header, *rows = table
    alignment = ["left", *["right"] * (len(header) - 1)]
    return tabulate(rows, header, "pipe", colalign=alignment, disable_numparse=True) + "\n"


def rewrite(page: Path, parts: Mapping[str, str]) -> None:
    """Replaces what lies between the lines <!-- NAME --> and <!-- end -->."""
    text = page.read_text()
    for name, content in parts.items():
        opening, closing = f"<!-- {name} -->\n", "<!-- end -->"
        start = text.index(opening) + len(opening)
        text = f"{text[:start]}\n{content}\n{text[text.index(closing, start) :]}"
    page.write_text(text)
