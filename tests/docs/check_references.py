"""Checks that what the manual names exists, and so do the pages that the sources name."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pages import FENCED, ROOT, blocks_of, files

# run_pages.py runs all of these but `text`, which is for diagrams.
LABELS = re.compile(r"r|c|sh|text|\w+ file=\S+|\{r.*\}")
FOLDERS = "bench|docs|examples|fuzz|include|r|src|tests|tools"
PATH = re.compile(rf"(?:^|(?<=[`\s]))(?:{FOLDERS})/[\w./-]*(?=[`\s])", re.M)
PAGE = re.compile(r"\b(?:docs/[\w-]+\.md|r/vignettes/[\w-]+\.Rmd)")


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@cache
def names(pattern: str, sources: str) -> set[str]:
    texts = (path.read_text() for path in ROOT.glob(sources))
    return {name for text in texts for name in re.findall(pattern, text, re.M)}


def faults_of_page(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub("`[^`]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link {link} is dead"
    for block in blocks_of(page):
        if not LABELS.fullmatch(block.label):
            yield f"no test runs a block that is labelled '{block.label}'"
    if re.search(r"\n\n {4}", prose(page)):
        yield "no test runs an indented block"

    # The changelog also names what is gone.
    text = "" if page.name == "NEWS.md" else page.read_text()
    for path in PATH.findall(text):
        if not (ROOT / path.rstrip(".")).exists():
            yield f"there is no file {path}"
    targets = " ".join(names(r"^([a-z][a-z -]*):", "Makefile")).split()
    for kind, pattern, known in [
        ("make target", r"(?:^|`)make ([a-z-]+)(?=`| +#| [A-Z]+=| plugin|$)", targets),
        ("help page", r"`\?([\w.]+)`", names(r"^\\alias\{(.*)\}", "r/man/*.Rd")),
        ("R function", r"`((?:nv|prim|swage)_\w+)\(", names(r"^export\((.*)\)", "r/NAMESPACE")),
        ("C function", r"`(sw_\w+)\(", names(r"\b(sw_\w+)\(", "include/swage/*.h")),
    ]:
        for name in re.findall(pattern, text, re.M):
            if name not in known:
                yield f"there is no {kind} {name}"


def faults_of_source(source: Path) -> Iterator[str]:
    text = source.read_text()
    vignettes = re.findall(r'vignette\("([\w-]+)"', text)
    for page in PAGE.findall(text) + [f"r/vignettes/{name}.Rmd" for name in vignettes]:
        if not (ROOT / page).exists():
            yield f"there is no page {page}"


def main() -> bool:
    pages, sources = files("*.md", "*.Rmd"), files("*.[chR]", "*.py", "*.sh")
    faults = [(page, fault) for page in pages for fault in faults_of_page(page)]
    faults += [(path, fault) for path in pages + sources for fault in faults_of_source(path)]
    for path, fault in faults:
        print(f"{path.relative_to(ROOT)}: {fault}")
    return not faults


if __name__ == "__main__":
    sys.exit(not main())
