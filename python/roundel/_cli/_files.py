"""The games and positions that a command is given, and the files that it writes.

A command declares each output with `type=output_path`, and calls `add_force`. Before its work it
calls `check_outputs`, and it reads games through `sources_apart_from`. It hands
`arguments.on_backup` to `replacing` or `save_games`.
"""

import argparse
import os
import re
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from roundel._native import OthelloBoard
from roundel._support.files import check_writable, is_stream
from roundel._support.terminal import report
from roundel.records import Problem
from roundel.records._given import as_path, exists, names_a_file
from roundel.records._reading import Reader, sources_at
from roundel.records._sources import (
    PathLike,
    Paths,
    Sources,
    find_files,
    sources_in_file,
    sources_in_standard_input,
)

_PUBLISHED_SCORES = re.compile(r";\s*\w+\s*:\s*[+-]?\d.*", re.DOTALL)


def read_positions(words: list[str], encoding: str | None) -> list[Problem]:
    """Return the problems that the words of a command give. A game gives its last position."""
    source, reader = " ".join(words), Reader(encoding=encoding)
    if source == "-":
        problems = list(reader.positions(sources_in_standard_input()))
    elif files := files_named(words):
        problems = list(reader.positions(sources_at(files)))
    else:
        problems = [read_position(source)] if source.strip() else []
    if not problems:
        raise ValueError("there is no position to solve")
    return problems


def read_position(text: str) -> Problem:
    """Read a position or a transcript. A line copied from a problem file has scores after it."""
    return Problem(OthelloBoard.from_transcript(_PUBLISHED_SCORES.sub(";", text)), {})


def files_named(words: list[str]) -> list[PathLike]:
    """Return the files, folders and patterns of a command, or none if a game was typed out."""
    text = " ".join(words)
    if not exists(text) and any(map(exists, words)) and all(map(names_a_file, words)):
        return list(map(as_path, words))
    return [as_path(text)] if names_a_file(text) else []


def output_path(text: str) -> Path:
    """Read a file's name, as an argparse type. A shell leaves the tilde of `--save=~/x` alone."""
    return Path(os.path.expanduser(text))


def is_page(path: Path) -> bool:
    """Return whether the name of an output asks for HTML."""
    return path.suffix.lower() in (".html", ".htm")


def add_force(parser: argparse.ArgumentParser) -> None:
    """Add the option that sets `on_backup`."""
    parser.add_argument(
        "--force",
        dest="on_backup",
        action="store_const",
        const=None,
        default=lambda kept: report(f"{kept}; --force keeps no copy"),
        help="replace an existing file without keeping the old one as NAME.bak, or NAME.2.bak and "
        "so on",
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
