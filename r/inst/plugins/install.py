"""Install a plugin's pinned wheels into a folder, for `make plugin` and for R's install_swage().

pip's messages go to standard error. Standard output is empty, or else the reason for a failure,
which the caller reports in its own way. This runs on any Python 3 that the user happens to have.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# The user's settings of pip say where packages come from, but not where they go. The empty prefix
# overrides one in pip.conf, and is safe only beside --target.
OVERRIDES = {
    "PIP_REQUIRE_VIRTUALENV": "0",
    "PIP_REQUIRE_VENV": "0",
    "PIP_DRY_RUN": "0",
    "PIP_ROOT_USER_ACTION": "ignore",
}
PLACE = ["--no-user", "--prefix=", "--root=/", "--target"]
EXACTLY = ["--no-deps", "--no-compile", "--only-binary", ":all:", "--require-hashes"]


class Failure(Exception):
    """Why nothing was installed."""


def is_installed(requirements: Path, folder: Path) -> bool:
    pins = re.findall(r"^([a-z0-9-]+)==(\S+)", requirements.read_text(), re.MULTILINE)
    return all(
        (folder / f"{name.replace('-', '_')}-{version}.dist-info").is_dir()
        for name, version in pins
    )


def fetch(requirements: Path, target: Path) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--disable-pip-version-check"]
    command = [*pip, *EXACTLY, "-r", str(requirements), *PLACE, str(target)]
    status = subprocess.call(command, env={**os.environ, **OVERRIDES}, stdout=sys.stderr)
    if status:
        raise Failure(f"pip ended with status {status}, and nothing was installed")


def install(requirements: Path, folder: Path) -> None:
    """The folder appears by a rename, so that nothing ever loads half a plugin."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f"{folder.name}.", dir=folder.parent) as staging:
            fetch(requirements, Path(staging, "new"))
            if is_installed(requirements, folder):  # Another process was quicker.
                return
            if folder.exists():
                folder.rename(Path(staging, "old"))
            Path(staging, "new").rename(folder)
    except OSError as error:
        raise Failure(f"cannot write to {folder.parent}: {error.strerror}") from error


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("requirements", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--check", action="store_true", help="only fail if a wheel is missing")
    arguments = parser.parse_args()
    if is_installed(arguments.requirements, arguments.folder):
        return 0
    if arguments.check:
        return 1
    try:
        install(arguments.requirements, arguments.folder)
    except Failure as failure:
        print(failure)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
