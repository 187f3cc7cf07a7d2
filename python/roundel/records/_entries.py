"""What the readers and writers of all formats hand back."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeAlias, final


class RecordError(ValueError):
    """A game cannot be read or written. The message names the file, the game and the cause."""

    __module__ = "roundel.records"


class RecordWarning(UserWarning):
    """A game was skipped, or something about a game was lost or guessed."""

    __module__ = "roundel.records"


_NOTES: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def warn(message: str, stacklevel: int = 2) -> None:
    """Give a `RecordWarning`, unless this thread is `collecting_warnings`."""
    if (notes := _NOTES.get()) is None:
        warnings.warn(message, RecordWarning, stacklevel=stacklevel + 1)
    else:
        notes.append(f"Note: {message}.")


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """Collect this thread's warnings as sentences. `catch_warnings` would take every thread's."""
    notes: list[str] = []
    token = _NOTES.set(notes)
    try:
        yield notes
    finally:
        _NOTES.reset(token)


class NoGamesError(ValueError):
    """A file holds no games at all. In a folder or an archive, such a file may be passed over."""


class NotTextError(NoGamesError):
    """A file is no text, or needs its encoding named."""


@final
class Failure(NamedTuple):
    """A game that cannot be read, in a file that can be read further."""

    line: int | None
    cause: Exception
    # Whether its main line can be played, which shows that the file is one of games.
    is_playable: bool = False


@final
class Notice(NamedTuple):
    """A warning about one place in a file."""

    line: int | None
    message: str
    is_of_next_game: bool = False


@final
class Span(NamedTuple):
    """Which bytes of a file hold the next game, with text taken as UTF-8 and with line feeds."""

    start: int
    end: int


# For each thing that a format cannot hold, how many games had it.
Losses: TypeAlias = Counter[str]
