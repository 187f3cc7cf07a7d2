"""`roundel circle PLAYERS LAST`, or the puzzle's own sentence."""

import argparse
import os
import re
import sys
from contextlib import nullcontext

from roundel._circle import circle_markers, circle_scores
from roundel._circle.numbers import read_whole_number
from roundel._cli._arguments import add_encoding, as_bad_usage
from roundel._support.encodings import decode, narrow
from roundel._support.terminal import quote

_EXAMPLE = "10 players; last marker is worth 1618 points"
# The puzzle's examples go on to give their high score.
_SENTENCE = re.compile(
    r"[^\w+-]*(?:- )?([+-]?\d\S*) players?\W+(?:the )?last mar(?:ble|ker) is worth (\S*\d)"
    r"(?: points?)?(?:\W+high score is \d+(?: \(player \d+\))?)?\W*",
    re.IGNORECASE,
)
_LARGEST_FILE = 1 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "players",
        help=f'the number of players; or a sentence such as "{_EXAMPLE}", a file of such, or - '
        "for standard input",
    )
    parser.add_argument("last", nargs="?", help="the last marker, such as 1618, 7,132,000 or 1e12")
    parser.add_argument(
        "--method",
        type=str.lower,
        choices=("auto", "list", "deque", "vector"),
        default="auto",
        help="the container to play on (default: auto, which needs none and is the fastest)",
    )
    parser.add_argument("--scores", action="store_true", help="print every player's score instead")
    add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the high score and the winner, or all the scores, of each game."""
    options = {"method": arguments.method, "progress": True}
    for game in _games(arguments):
        with as_bad_usage():
            if arguments.scores:
                for player, score in enumerate(circle_scores(*game, **options), 1):
                    print(f"Player {player}: {score}")
            else:
                high_score, winner = circle_markers(*game, **options)
                print(f"High score: {high_score} (player {winner})")


def _games(arguments: argparse.Namespace) -> list[tuple[int, int]]:
    source = arguments.players
    if arguments.last is None and (source == "-" or os.path.exists(source)):
        name = "standard input" if source == "-" else source
        with nullcontext(sys.stdin.buffer) if source == "-" else open(source, "rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise ValueError(f"{name} is larger than the limit of {_LARGEST_FILE:,} bytes")
        return _read_sentences(name, decode(data, arguments.encoding))
    with as_bad_usage():
        if arguments.last is None:
            return [_read_sentence(source, "give players and last, a file, or a sentence")]
        return [(read_whole_number(source), read_whole_number(arguments.last))]


def _read_sentences(name: str, text: str) -> list[tuple[int, int]]:
    """Read a game from each line, but for comments and for headings that have no number."""
    games = [
        _read_sentence(line, f"{name}, line {number}: expected a sentence")
        for number, line in enumerate(text.split("\n"), 1)
        if any(map(str.isdigit, line)) and not line.lstrip().startswith("#")
    ]
    if not games:
        raise ValueError(f'{name} holds no sentence such as "{_EXAMPLE}"')
    return games


def _read_sentence(text: str, complaint: str) -> tuple[int, int]:
    words = " ".join(narrow(text).split())
    if not (found := _SENTENCE.fullmatch(words)):
        raise ValueError(f'{complaint} such as "{_EXAMPLE}", not {quote(text)}')
    return read_whole_number(found[1]), read_whole_number(found[2])
