"""What the readers and writers of all formats hand back, and their limits."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar, final

from roundel._native import GameRecord

if TYPE_CHECKING:
    from roundel.records._formats.annotating import Annotator
    from roundel.records._tree import GameTree

T = TypeVar("T")

# The limits on the text of one game.
MAX_CHARACTERS = 1_000_000
MAX_LINES = 50_000


class RecordError(ValueError):
    """A game cannot be read or written. The message names the file, the game and the cause."""

    __module__ = "roundel.records"


class RecordWarning(UserWarning):
    """A game was skipped, or something about a game was lost or guessed."""

    __module__ = "roundel.records"


class NoGamesError(ValueError):
    """A file holds no games at all. In an archive, such a file is passed over."""


@final
class Failure(NamedTuple):
    """A game that cannot be read, in a file that can be read further."""

    line: int | None
    cause: Exception


@final
class Unread(NamedTuple):
    """Text that could hold games and is not read, which is an error as a bad game is."""

    line: int | None
    cause: Exception


@final
class Notice(NamedTuple):
    """A warning about one place in a file."""

    line: int | None
    message: str
    is_of_next_game: bool = False


# What a file can say about a game that a record does not hold.
VARIATIONS = "variations are not kept, only the main line"
COMMENTS = "comments on single moves are not kept"
MOVE_FIGURES = "the times and evaluations of single moves are not kept"
OMISSIONS = (VARIATIONS, COMMENTS, MOVE_FIGURES)
# What a tree does not hold either.
MARKS = "marks on moves, times left on the clock, and figures that cannot be read are not kept"


@cache
def omissions(*has: bool) -> frozenset[str]:
    """Return the warnings for whether a game has variations, comments, and figures for moves."""
    return frozenset(compress(OMISSIONS, has))


@final
class GameWithWarnings(NamedTuple):
    """A game that was read, and a warning for each thing that was dropped or guessed."""

    record: GameRecord
    warnings: frozenset[str]
    # Goes through the text again for what the record lacks, if there is any such thing.
    annotate: "Callable[[Annotator], None] | None" = None


@final
class TreeWithWarnings(NamedTuple):
    """The same for a game that has been read as a tree."""

    tree: "GameTree"
    warnings: frozenset[str]


Entry: TypeAlias = GameRecord | Failure | Unread | Notice
TextEntry: TypeAlias = Entry | GameWithWarnings

# For each thing that a format cannot hold, how many games had it.
Losses: TypeAlias = Counter[str]


def attempt(parse: Callable[[str], T], line: int, text: str) -> T | Failure:
    """Parse the text of one game or problem, which begins on this line."""
    try:
        check_size(text)
        return parse(text)
    except ValueError as error:
        return Failure(line, error)


def check_size(text: str) -> None:
    """Refuse a game whose text is too long."""
    if len(text) > MAX_CHARACTERS or (len(text) > MAX_LINES and text.count("\n") > MAX_LINES):
        limit = f"{MAX_CHARACTERS:,} characters or {MAX_LINES:,} lines"
        raise ValueError(f"it is longer than the limit of {limit} for a game")
