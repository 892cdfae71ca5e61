"""Draws the speed of each workload against JAX's."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

FASTER, SLOWER = "#2a6f97", "#b5533c"


def draw(ratios: Mapping[str, float], path: Path) -> None:
    """Bars start at 1, on a logarithmic axis, so that twice as fast mirrors half as fast."""
    names = sorted(ratios, key=ratios.__getitem__)
    values = [ratios[name] for name in names]
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "swage"}):
        figure = Figure(figsize=(7.5, 4.8), layout="constrained")
        axes = figure.subplots()
        colours = [FASTER if value >= 1 else SLOWER for value in values]
        bars = axes.barh(names, [value - 1 for value in values], 0.65, left=1, color=colours)
        axes.bar_label(
            bars, [f"{value:.{0 if value >= 10 else 1}f}×" for value in values], padding=4
        )
        axes.axvline(1, color="black", linewidth=0.8)

        axes.set_xscale("log")
        ticks = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.set_xlim(min(1, *values) / 1.4, max(values) * 1.4)
        axes.set_xlabel("JAX's time over swage's, on the CPU")
        axes.minorticks_off()
        axes.tick_params(axis="y", length=0)
        axes.spines[["left", "right", "top"]].set_visible(False)
        figure.savefig(path, metadata={"Date": None, "Creator": None})
