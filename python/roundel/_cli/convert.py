"""`roundel convert`: from one format of game files to another."""

import argparse
import filecmp
import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path

from tqdm import tqdm

from roundel._cli._arguments import add_encoding, add_skip_errors
from roundel._othello.games import GameLike
from roundel._support.files import is_stream, replacing
from roundel.records import FORMATS, RecordWarning, write_games
from roundel.records._formats import SUFFIXES, annotations_held, format_of_suffix
from roundel.records._paths import BACKUP_SUFFIX, find_files
from roundel.records._reading import Reader, sources_at


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="IN",
        help="files of games, packed or not; folders; or patterns",
    )
    parser.add_argument(
        "output",
        metavar="OUT",
        type=Path,
        help=f"the file to write: {', '.join(SUFFIXES)}, and then .gz to pack it",
    )
    parser.add_argument(
        "--from", dest="source", choices=FORMATS, help="the format of IN (default: by its content)"
    )
    parser.add_argument("--to", choices=FORMATS, help="the format of OUT (default: by its suffix)")
    add_skip_errors(parser)
    parser.add_argument(
        "--force", action="store_true", help="replace OUT after several IN, and keep no copy of it"
    )
    add_encoding(parser, "IN")


def run(arguments: argparse.Namespace) -> None:
    """Convert the files, and say how many games they had."""
    output = Path(os.path.expanduser(arguments.output))
    try:
        format = arguments.to or format_of_suffix(output)
    except ValueError as error:
        raise argparse.ArgumentError(None, f"{error} with --to") from None
    # `roundel convert *.wtb` without OUT would write over the last of them.
    if len(arguments.inputs) > 1 and output.is_file() and not arguments.force:
        raise argparse.ArgumentError(None, f"{output} exists: add --force to replace it")
    reader = Reader(
        format=arguments.source,
        encoding=arguments.encoding,
        on_error=arguments.on_error,
        for_copying=True,
    )
    inputs = [file.path for file in find_files(arguments.inputs)]
    sources = sources_at(arguments.inputs)
    read = reader.annotated_games if annotations_held(format) else reader.games

    def games() -> Iterator[GameLike]:
        yield from _require_games(read(sources))
        # Only now are the formats of the inputs known, and OUT is not replaced yet.
        is_same_format = _family(format) in map(_family, reader.formats_read)
        may_be_lost = _has_content(output) and (is_same_format or _is_like(output, inputs))
        if may_be_lost and not arguments.force:
            kept = f"the old {output} is kept as {_back_up(output)}; --force keeps no copy"
            tqdm.write(f"roundel: {kept}", file=sys.stderr)

    with (
        warnings.catch_warnings(),
        tqdm(games(), unit=" games", delay=1, leave=False, disable=None) as progress,
    ):
        warnings.simplefilter("always", RecordWarning)
        warnings.showwarning = _show_warning
        written = write_games(output, progress, format=format)
    # Standard output may be the file that was written.
    report = sys.stderr if is_stream(output) else sys.stdout
    print(f"Wrote {written:,} game{'s' * (written != 1)} to {output}", file=report)


def _family(format: str) -> str:
    return format.removesuffix("-quarry")


def _has_content(path: Path) -> bool:
    return path.is_file() and not is_stream(path) and path.stat().st_size > 0


def _is_like(output: Path, inputs: list[Path]) -> bool:
    """Return whether the output is an input, or could have matched the same pattern as one."""
    suffixes = {path.suffix.lower() for path in inputs} - {""}
    return output.suffix.lower() in suffixes or any(map(output.samefile, inputs))


def _back_up(path: Path) -> Path:
    """Return a copy beside the file. No earlier copy is replaced, or made twice."""
    numbers = chain([""], (f".{number}" for number in count(2)))
    names = (path.with_name(f"{path.name}{number}{BACKUP_SUFFIX}") for number in numbers)
    backup = next(name for name in names if not os.path.lexists(name) or _is_copy(name, path))
    if not backup.exists():
        with path.open("rb") as old, replacing(backup) as copy:
            shutil.copyfileobj(old, copy)
        shutil.copystat(path, backup)
    return backup


def _is_copy(copy: Path, original: Path) -> bool:
    return not copy.is_symlink() and filecmp.cmp(copy, original, shallow=False)


def _require_games(games: Iterator[GameLike]) -> Iterator[GameLike]:
    """Yield the games, or raise if there are none, so that an old output file is not emptied."""
    first = next(games, None)
    if first is None:
        raise ValueError("there are no games to convert")
    yield first
    yield from games


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    tqdm.write(f"roundel: warning: {message}", file=sys.stderr)
