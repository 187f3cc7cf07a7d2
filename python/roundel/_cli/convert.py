"""`roundel convert`: from one format of game files to another."""

import argparse
import sys
import warnings
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from roundel._support.files import is_stream
from roundel.records import FORMATS, GameRecord, RecordWarning, write_games
from roundel.records._formats import SUFFIXES, format_of_suffix
from roundel.records._reading import read_games_with_all_warnings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument("inputs", nargs="+", metavar="IN", help="files of games, packed or not")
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
    parser.add_argument(
        "--skip-errors", action="store_true", help="warn of a game that cannot be read, and go on"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace OUT even when there are several files IN"
    )


def run(arguments: argparse.Namespace) -> None:
    """Convert the files, and say how many games they had."""
    output = arguments.output
    try:
        format = arguments.to or format_of_suffix(output)
    except ValueError as error:
        raise argparse.ArgumentError(None, f"{error} with --to") from None
    # `roundel convert *.wtb` without OUT would write over the last of them.
    if len(arguments.inputs) > 1 and output.is_file() and not arguments.force:
        raise argparse.ArgumentError(None, f"{output} exists: add --force to replace it")
    files = [
        read_games_with_all_warnings(
            path, format=arguments.source, on_error="skip" if arguments.skip_errors else "raise"
        )
        for path in arguments.inputs
    ]
    with (
        warnings.catch_warnings(),
        tqdm(
            _require_games(chain(*files)), unit=" games", delay=1, leave=False, disable=None
        ) as games,
    ):
        warnings.simplefilter("always", RecordWarning)
        warnings.showwarning = _show_warning
        count = write_games(output, games, format=format)
    # Standard output may be the file that was written.
    report = sys.stderr if is_stream(output) else sys.stdout
    print(f"Wrote {count:,} game{'s' * (count != 1)} to {output}", file=report)


def _require_games(games: Iterator[GameRecord]) -> Iterator[GameRecord]:
    """Yield the games, or raise if there are none, so that an old output file is not emptied."""
    first = next(games, None)
    if first is None:
        raise ValueError("there are no games to convert")
    yield first
    yield from games


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    tqdm.write(f"roundel: warning: {message}", file=sys.stderr)
