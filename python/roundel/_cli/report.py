"""`roundel report`: a player's usual lines, lost discs and repeated faults."""

import argparse

from roundel._cli._arguments import add_encoding, add_skip_errors, as_bad_usage
from roundel._cli._files import (
    add_force,
    check_outputs,
    is_page,
    output_path,
    sources_apart_from,
)
from roundel._cli._filters import add_filters, filtered
from roundel._support.executors import check_workers
from roundel._support.files import write_text
from roundel.records._given import distinct_in
from roundel.records._reading import Reader, sources_at
from roundel.study import report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "source", nargs="+", metavar="GAMES", help="files, folders or patterns of games"
    )
    add_filters(parser, "whom to report on", needs_player=True)
    parser.add_argument(
        "--repertoire", metavar="FILE", help="show where each game left the lines of this file"
    )
    parser.add_argument(
        "--save", type=output_path, metavar="FILE.html", help="also write a page to print"
    )
    add_force(parser)
    parser.add_argument(
        "--workers", type=int, metavar="N", help="games to review at once (default: all cores)"
    )
    add_skip_errors(parser)
    add_encoding(parser)
    parser.epilog = (
        "A game that is in several files counts once. A repertoire is a file of games with "
        "variations. One that names the player as Black or as White is for that colour, and any "
        "other is for both."
    )


def run(arguments: argparse.Namespace) -> None:
    """Print the report, and save its page."""
    with as_bad_usage():
        workers = check_workers(arguments.workers)
    outputs = [arguments.save] if arguments.save else []
    if not all(map(is_page, outputs)):
        raise argparse.ArgumentError(None, "--save writes HTML, so the name must end with .html")
    check_outputs(outputs)
    reader = Reader(encoding=arguments.encoding, on_error=arguments.on_error)
    sources = sources_apart_from(arguments.source, outputs)
    games = filtered(distinct_in(sources, reader.games), arguments)
    lines = None if arguments.repertoire is None else reader.trees(sources_at(arguments.repertoire))
    found = report(
        (game for _, game in games), player=arguments.player, repertoire=lines, workers=workers
    )
    if arguments.save:
        write_text(arguments.save, found.to_html(), arguments.on_backup)
    print(found)
