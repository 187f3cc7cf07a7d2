"""What tests of the readers share."""

import re
import warnings

from roundel import OthelloBoard
from roundel.records import RecordWarning, parse_games
from tests.support.helpers import THIRTEEN_PASSES

# White wins this one, with passes. Black wins the other 13 to 0.
LONG = THIRTEEN_PASSES
SHORT = "d3c3b3d2e1d6d7e3f4"
LONG_END = OthelloBoard.from_transcript(LONG).outcome()


def squares(transcript):
    return re.findall("..", transcript)


def transcripts(records):
    return [record.board().to_transcript() for record in records]


def read_with_warnings(text, **options):
    """Return the games of a text, and its warnings as one string."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RecordWarning)
        games = list(parse_games(text, **options))
    return games, "\n".join(str(each.message) for each in caught)


def score_sheet(transcript, *, separator="|", centre="()", blank="", labels=True):
    numbers = {square: str(number) for number, square in enumerate(squares(transcript), 1)}
    numbers |= dict.fromkeys(["d4", "e4", "d5", "e5"], centre)
    lines = [separator.join(" abcdefgh")] * labels
    for row in "12345678":
        cells = [numbers.get(column + row, blank).rjust(2) for column in "abcdefgh"]
        lines.append(separator.join([row] * labels + cells))
    return "\n".join(lines)
