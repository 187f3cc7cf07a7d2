"""Text for a terminal."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from difflib import get_close_matches


def printable(text: str) -> str:
    """Return `text` on one line, with escapes for whatever a terminal would obey or hide."""
    return "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isprintable():
        return character
    return " " if character.isspace() else ascii(character)[1:-1]


def report(message: str) -> None:
    """Say something on standard error, above any progress bar."""
    bars = sys.modules.get("tqdm")
    # A terminal that has hung up must not stop a command from saving its work.
    with suppress(OSError), bars.tqdm.external_write_mode(sys.stderr) if bars else nullcontext():
        print("roundel:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def quote(text: str) -> str:
    """Return the start of something that was typed, in quotes."""
    return f'"{printable(text[:40])}{"..." if len(text) > 40 else ""}"'


def explain(error: Exception) -> str:
    """Return an error's message, without the number that Python adds to the system's."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def closest(word: str, names: Iterable[str]) -> str | None:
    """Return the name that `word` may be a slip for."""
    by_lower_case = {name.lower(): name for name in names}
    matches = get_close_matches(word.lower(), by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else None


def format_score(score: float, exact: bool) -> str:
    """Return a signed score: a whole number if it is exact, and else with one decimal."""
    digits = f"{abs(score):.{0 if exact else 1}f}"
    return digits if float(digits) == 0 else f"{'+' if score > 0 else '-'}{digits}"
