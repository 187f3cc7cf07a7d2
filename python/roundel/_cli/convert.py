"""`roundel convert`: from one format of game files to another."""

import argparse
import sys
import warnings
from collections.abc import Iterator

from roundel._cli._arguments import add_encoding, add_skip_errors
from roundel._cli._files import add_force, check_outputs, output_path, sources_apart_from
from roundel._othello.games import GameLike
from roundel._support.files import is_stream
from roundel._support.terminal import progress_bar
from roundel.records import FORMATS, RecordWarning
from roundel.records._formats import SUFFIXES, annotations_held, format_of_suffix
from roundel.records._reading import Reader
from roundel.records._writing import files_written, save_games

_DETAILS = """
It keeps whatever the output's format can hold, variations included, and warns of the rest. A folder
or a pattern of inputs leaves out the output, so the command can be repeated. To rewrite a file in
place, make it the only input.
"""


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
        type=output_path,
        help=f"the file to write: {', '.join(SUFFIXES)}, and then .gz to pack it",
    )
    parser.add_argument(
        "--from", dest="source", choices=FORMATS, help="the format of IN (default: by its content)"
    )
    parser.add_argument("--to", choices=FORMATS, help="the format of OUT (default: by its suffix)")
    add_skip_errors(parser)
    add_force(parser)
    add_encoding(parser, "IN")
    parser.epilog = _DETAILS


def run(arguments: argparse.Namespace) -> None:
    """Convert the files, and say how many games they had."""
    output = arguments.output
    try:
        format = arguments.to or format_of_suffix(output)
    except ValueError as error:
        raise argparse.ArgumentError(None, f"{error} with --to") from None
    check_outputs(files_written(output, format))
    reader = Reader(
        format=arguments.source,
        encoding=arguments.encoding,
        on_error=arguments.on_error,
        for_copying=True,
        standard_for="WTHOR" if format == "wthor" else None,
    )
    read = reader.annotated_games if annotations_held(format) else reader.games
    games = _require_games(read(sources_apart_from(arguments.inputs, [output])))
    warnings.simplefilter("always", RecordWarning)
    with progress_bar(games, unit=" games", disable=None) as progress:
        written = save_games(output, progress, format=format, on_backup=arguments.on_backup)
    # Standard output may be the file that was written.
    report = sys.stderr if is_stream(output) else sys.stdout
    print(f"Wrote {written:,} game{'s' * (written != 1)} to {output}", file=report)


def _require_games(games: Iterator[GameLike]) -> Iterator[GameLike]:
    """Yield the games, or raise if there are none, so that an old output file is not emptied."""
    first = next(games, None)
    if first is None:
        raise ValueError("there are no games to convert")
    yield first
    yield from games
