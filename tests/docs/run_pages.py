"""Runs the code on the manual's pages: `run_pages.py r` or `run_pages.py c`.

The R blocks of a page share a session, and each C block is a program, built with pkg-config's
flags. Where a block has lines that start with `#>` or `//>`, it must print exactly those.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK_END = "\x1e"


def run(command: list[str], folder: str) -> str:
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True, timeout=300
    ).stdout


def run_r(blocks: list[str], folder: str) -> list[str]:
    script = "".join(f'{block}cat("{BLOCK_END}")\n' for block in blocks)
    Path(folder, "page.R").write_text(script)
    return run(["Rscript", "--vanilla", "page.R"], folder).split(BLOCK_END)[:-1]


def run_c(blocks: list[str], folder: str) -> list[str]:
    flags = shlex.split(run(["pkg-config", "--cflags", "--libs", "swage"], folder))
    outputs = []
    for block in blocks:
        Path(folder, "main.c").write_text(block)
        run(["cc", "-std=c11", "-Wall", "-Werror", "main.c", "-o", "main", *flags], folder)
        outputs.append(run(["./main"], folder))
    return outputs


def check_page(page: Path, language: str) -> tuple[int, int]:
    """The number of blocks, and of those that print something else than they say."""
    blocks = re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)
    if not blocks:
        return 0, 0
    with tempfile.TemporaryDirectory() as folder:
        outputs = {"r": run_r, "c": run_c}[language](blocks, folder)
    wrong = 0
    for block, output in zip(blocks, outputs, strict=True):
        expected = re.findall(r"^(?:#|//)> ?(.*)$", block, re.M)
        if expected and expected != [line.rstrip() for line in output.splitlines()]:
            print(f"In {page.name}, this block:\n{block}printed:\n{output}")
            wrong += 1
    return len(blocks), wrong


def main(language: str) -> bool:
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    counts = [check_page(page, language) for page in pages]
    blocks, wrong = (sum(column) for column in zip(*counts, strict=True))
    print(f"{blocks} blocks of the manual ran, {wrong} wrongly")
    return blocks > 0 and wrong == 0


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
