"""What every command does about the files that it writes.

It declares each with `type=output_path`, and calls `add_force`. Before its work it calls
`check_outputs`, and it reads games through `sources_apart_from`. It hands `arguments.on_backup`
to `replacing` or `save_games`.
"""

import argparse
import os
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from roundel._support.files import check_writable, is_stream
from roundel._support.terminal import report
from roundel.records._paths import Paths, find_files
from roundel.records._sources import Sources, sources_in_file


def output_path(text: str) -> Path:
    """Read a file's name, as an argparse type. A shell leaves the tilde of `--save=~/x` alone."""
    return Path(os.path.expanduser(text))


def add_force(parser: argparse.ArgumentParser) -> None:
    """Add the option that sets `on_backup`."""
    parser.add_argument(
        "--force",
        dest="on_backup",
        action="store_const",
        const=None,
        default=lambda kept: report(f"{kept}; --force keeps no copy"),
        help="replace an existing file without keeping the old one as NAME.bak",
    )


def check_outputs(outputs: Sequence[Path]) -> None:
    """Raise unless each file can be written, and none would replace another."""
    for path in outputs:
        check_writable(path)
    for first, second in combinations(outputs, 2):
        if _is_same_file(first, second):
            raise argparse.ArgumentError(None, f"the outputs must be different files: {second}")


def sources_apart_from(inputs: Paths, outputs: Sequence[Path]) -> Sources:
    """Return what the inputs hold, so that no run reads back what the run before it wrote.

    Folders and patterns leave the outputs out. Only a lone file can be rewritten in place.
    """
    files, kept = find_files(inputs), []
    for file in files:
        if len(files) == 1 or not any(_is_same_file(file.path, path) for path in outputs):
            kept.append(file)
        elif file.is_member:
            report(f"{file.path} is not read, because it is the output")
        else:
            raise argparse.ArgumentError(
                None, f"{file.path} is both the output and one of several inputs"
            )
    return (source for file in kept for source in sources_in_file(file.path, file.is_member))


def _is_same_file(first: Path, second: Path) -> bool:
    if is_stream(first) or is_stream(second):
        return False
    if first.exists() and second.exists():
        return first.samefile(second)
    return os.path.realpath(first) == os.path.realpath(second)
