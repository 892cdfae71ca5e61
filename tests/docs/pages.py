"""The manual's pages, and the blocks of code on them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
FENCED = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.M | re.S)


class Block(NamedTuple):
    label: str  # what follows the opening fence
    code: str


def files(*patterns: str) -> list[Path]:
    """Those of the checkout, outside build/."""
    folders = [path for path in ROOT.iterdir() if path.name not in ("build", ".git")]
    found = [path for pattern in patterns for path in ROOT.glob(pattern)]
    found += [path for folder in folders for pattern in patterns for path in folder.rglob(pattern)]
    return sorted(found)


def blocks_of(page: Path) -> list[Block]:
    return [Block(*match) for match in FENCED.findall(page.read_text())]


def shown_output(code: str) -> list[str]:
    return [line.rstrip() for line in re.findall(r"^(?:#|//)> ?(.*)$", code, re.M)]
