"""Runs the code on the manual's pages: `run_pages.py r` or `run_pages.py c`.

A block must print exactly its lines that start with `#>` or `//>`, and nothing if it has none.

r       The blocks of a page share a session. Those labelled `file=PATH` are first installed as a
        package.
{r}     Building the package has run the vignettes, so their output is read from its pages.
        The numbers of a block with `varies = TRUE` are random, and only its words are compared.
sh      Runs with the R code, if it shows output. The others install or build, which the scripts in
        tools/ do too, and check_references.py checks their names.
c       Each is a program, built with pkg-config's flags.
"""

import html
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import ROOT, Block, blocks_of, files, shown_output

BLOCK_END = "\x1e"


def run(command: list[str], folder: str, errors: int | None = None) -> str:
    return subprocess.run(
        command,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=errors,
        text=True,
        check=True,
        timeout=300,
    ).stdout


def install_package(blocks: list[Block], folder: str) -> None:
    for label, code in blocks:
        path = Path(folder, "package", label.partition("file=")[2])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code)
    run(["R", "CMD", "INSTALL", "--library=.", "package"], folder)


def run_r(blocks: list[Block], folder: str) -> list[str]:
    Path(folder, "examples").symlink_to(ROOT / "examples")
    script = "".join(f'{block.code}cat("{BLOCK_END}")\n' for block in blocks)
    Path(folder, "page.R").write_text(
        f'options(warn = 2)\n.libPaths(c(".", .libPaths()))\n{script}'
    )
    return run(["Rscript", "--vanilla", "page.R"], folder).split(BLOCK_END)[:-1]


def run_sh(blocks: list[Block], folder: str) -> list[str]:
    return [run(["bash", "-e", "-c", block.code], folder, subprocess.STDOUT) for block in blocks]


def run_c(blocks: list[Block], folder: str) -> list[str]:
    flags = shlex.split(run(["pkg-config", "--cflags", "--libs", "swage"], folder))
    outputs = []
    for block in blocks:
        Path(folder, "main.c").write_text(block.code)
        run(["cc", "-std=c11", "-Wall", "-Werror", "main.c", "-o", "main", *flags], folder)
        outputs.append(run(["./main"], folder))
    return outputs


def words(text: str) -> list[str]:
    return re.sub(r"-?\d[\d.]*", "0", text).split()


def prints_as_shown(block: Block, output: str) -> bool:
    shown = shown_output(block.code)
    if "varies = TRUE" in block.label:
        return words("\n".join(shown)) == words(output)
    return shown == [line.rstrip() for line in output.splitlines()]


def compare(page: Path, blocks: list[Block], outputs: list[str]) -> list[bool]:
    """For each block, whether it printed what it shows."""
    results = []
    for block, output in zip(blocks, outputs, strict=True):
        results.append(prints_as_shown(block, output))
        if not results[-1]:
            print(f"In {page.relative_to(ROOT)}, this block:\n{block.code}printed:\n{output}")
    return results


def check_page(page: Path, language: str) -> list[bool]:
    blocks = blocks_of(page)
    package = [block for block in blocks if " file=" in block.label]
    blocks = [block for block in blocks if block.label != "sh" or shown_output(block.code)]
    results = []
    with tempfile.TemporaryDirectory() as folder:
        if package and language == "r":
            install_package(package, folder)
        for label, runner in {"r": {"r": run_r, "sh": run_sh}, "c": {"c": run_c}}[language].items():
            if chosen := [block for block in blocks if block.label == label]:
                results += compare(page, chosen, runner(chosen, folder))
    return results


def link_is_live(link: str, page: Path) -> bool:
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.is_file() and (not anchor or f'id="{anchor}"' in target.read_text())


def check_vignette(source: Path, installed: Path) -> list[bool]:
    page = installed / f"{source.stem}.html"
    text = page.read_text()
    shown = re.findall(r'<pre class="sourceCode r">(.*?)</pre>', text, re.S)
    outputs = [shown_output(html.unescape(re.sub("<[^>]*>", "", code))) for code in shown]
    blocks = [block for block in blocks_of(source) if "include = FALSE" not in block.label]
    results = compare(source, blocks, ["".join(f"{line}\n" for line in lines) for lines in outputs])
    for link in re.findall(r'<a\s+href="([^"]*)"', text):
        if not link_is_live(link, page):
            sys.exit(f"{page} has a dead link: {link}")
    return results


def main(language: str) -> bool:
    results = [result for page in files("*.md") for result in check_page(page, language)]
    if language == "r":
        find = 'cat(system.file("doc", package = "swage", mustWork = TRUE))'
        installed = Path(run(["Rscript", "--vanilla", "-e", find], os.curdir))
        results += [result for page in files("*.Rmd") for result in check_vignette(page, installed)]
    print(f"{len(results)} blocks of the manual ran, {results.count(False)} wrongly")
    return bool(results) and all(results)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
