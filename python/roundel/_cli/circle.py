"""`roundel circle PLAYERS LAST`."""

import argparse
import re
import reprlib
import sys
import unicodedata
from decimal import Decimal

from roundel._circle.scores import circle_markers, circle_scores

_GROUPED = re.compile(r"[+-]?\d{1,3}(,\d{3})+")
_DECIMAL = re.compile(r"[+-]?\d+(_\d+)*((\.\d+)?[eE]\+?\d{1,2})?")
_POWER = re.compile(r"(\d+)(?:\^|\*\*)(\d{1,2})")
_LONGEST_NUMBER = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument("players", type=_whole_number, help="the number of players")
    parser.add_argument(
        "last", type=_whole_number, help="the last marker, such as 1618, 7,132,000 or 1e12"
    )
    parser.add_argument(
        "--method",
        type=str.lower,
        choices=("auto", "list", "deque", "vector"),
        default="auto",
        help="the container to play on (default: auto, which needs none and is the fastest)",
    )
    parser.add_argument("--scores", action="store_true", help="print every player's score instead")


def run(arguments: argparse.Namespace) -> None:
    """Print the high score and the winner, or all the scores."""
    game = (arguments.players, arguments.last)
    options = {"method": arguments.method, "progress": sys.stderr.isatty()}
    try:
        if arguments.scores:
            for player, score in enumerate(circle_scores(*game, **options), 1):
                print(f"Player {player}: {score}")
        else:
            high_score, winner = circle_markers(*game, **options)
            print(f"High score: {high_score} (player {winner})")
    except ValueError as error:
        raise argparse.ArgumentError(None, str(error)) from None


def _whole_number(typed: str) -> int:
    """Read 7132000, 7,132,000, 7_132_000, 7.132e6 or 10^12 exactly."""
    # Full-width characters become ASCII. A superscript would too, and 10² is not 102.
    text = "".join(
        unicodedata.normalize("NFKC", c) if unicodedata.east_asian_width(c) == "F" else c
        for c in typed.strip()
    )
    if len(text) <= _LONGEST_NUMBER:
        if power := _POWER.fullmatch(text):
            return int(pow(int(power[1]), int(power[2])))
        if _GROUPED.fullmatch(text) or _DECIMAL.fullmatch(text):
            number, fraction = Decimal(text.replace(",", "")).as_integer_ratio()
            if fraction == 1:
                return number
    raise argparse.ArgumentTypeError(
        f"{reprlib.repr(typed)} is not a whole number such as 1618, 7,132,000 or 1e12"
    )
