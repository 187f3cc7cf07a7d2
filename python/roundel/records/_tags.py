"""A record's details as the tags of a file, and back."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from roundel._native import GameRecord, OthelloBoard
from roundel._othello.names import sides_of
from roundel._othello.values import Player
from roundel._support.terminal import quote
from roundel.records._entries import Notice

Tag: TypeAlias = tuple[str, str]

# Komi can take a result this far past the number of squares.
_MAX_KOMI = 36
# The header for a comment on the whole game, which is SGF's name for it.
ROOT_COMMENT = "C"
# Holds "name=value" for a header whose name the format cannot spell, or has a use for.
EXTRA_HEADER = "XH"
# The headers that may name the winner, in lower case.
RESULT_HEADERS = ("re", "result", "winner")
# How they do, with None for a draw. A loss on time is left out, as the discs need not show it.
_WINNERS = {
    Player.BLACK: r"1-0|\+?1(\.0)?|b(lack)?( wins| won|\+(r|resign)?)?|\+?[\d.]+:r",
    Player.WHITE: r"0-1|(-1|2)(\.0)?|w(hite)?( wins| won|\+(r|resign)?)?|-[\d.]+:r",
    None: r"1/2-1/2|0\.5|draw|tie",
}
# The last is the date that Edax writes for none.
_UNKNOWN = {"", "?", "???", "????.??.??", "0.0.0"}
_NUMBER = re.compile(r"[+-]?(\d{1,9}(\.\d*)?|\.\d+)([eE]-\d+)?", re.ASCII)
# A year alone or among other figures, or one that begins a date such as 20240131.
_YEAR = re.compile(r"(?<!\d)(?:18\d\d(?!\d)|(?:19|20)\d\d(?=(?:\d{4})?(?!\d)))", re.ASCII)
# Some servers write the seconds since 1970.
_UNIX_TIME = re.compile(r"\d{9,10}", re.ASCII)


class PercentEscape:
    """Spells the characters that a format cannot hold as in a link: a line feed is %0A.

    Other percent signs stay as they are, so other programs' text is read as it was meant.
    """

    def __init__(self, characters: str, *, outer_spaces: bool = False, pair: str = "") -> None:
        codes = "|".join(f"{ord(character):02X}" for character in characters + "%")
        unsafe = f"[{re.escape(characters)}]"
        if outer_spaces:
            unsafe += r"|\A | \Z"
            codes += r"|(?<=\A%)20|20\Z"
        # The first character of a pair is unsafe only before the second.
        if pair:
            unsafe += f"|{re.escape(pair[0])}(?={re.escape(pair[1])})"
            codes += f"|{ord(pair[0]):02X}(?={re.escape(pair[1])})"
        self._unsafe = re.compile(f"{unsafe}|%(?={codes})")
        self._escaped = re.compile(f"%({codes})")

    def escape(self, text: str) -> str:
        """Return the text as the file has it."""
        return self._unsafe.sub(_as_percent_code, text)

    def unescape(self, text: str) -> str:
        """Undo `escape`."""
        if "%" not in text:
            return text
        return self._escaped.sub(lambda match: chr(int(match[1], 16)), text)

    def unescape_tags(self, tags: list[Tag]) -> list[Tag]:
        """Undo `escape` in each value. Few games have an escape, so the others cost no copy."""
        for _, value in tags:
            if "%" in value:
                return [(name, self.unescape(value)) for name, value in tags]
        return tags


def _as_percent_code(match: re.Match[str]) -> str:
    return f"%{ord(match[0]):02X}"


_EXTRA_NAME = PercentEscape("=")


class Result(NamedTuple):
    """What the text of a result says."""

    margin: float | None
    # Whether it says more than the margin, as "W+Resign" does. Then it is kept as a header.
    says_more: bool = False
    # The discs of both sides together, if it counts them. More discs lose where the fewest win.
    discs: int = 0


def read_number(text: str) -> float | None:
    """Return the number that the text is."""
    text = text.strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    return float(text) if _NUMBER.fullmatch(text) else None


def spell_number(number: float) -> str:
    """Return a number exactly, and with no exponent, which NBoard cannot read."""
    text = repr(number or 0.0)
    return f"{Decimal(text):f}" if "e" in text else text.removesuffix(".0")


@lru_cache
def year_of(date: str | None) -> int | None:
    """Return the year in a record's date, which is free text."""
    if date and _UNIX_TIME.fullmatch(date):
        return time.gmtime(int(date)).tm_year
    return int(year[0]) if (year := _YEAR.search(date or "")) else None


def largest_margin(board: OthelloBoard) -> int:
    """Return the most that `GameRecord` takes as a result on this board."""
    return board.rows * board.cols + _MAX_KOMI


def fitting_margin(margin: float | None, board: OthelloBoard) -> float | None:
    """Return a number if it can be a margin on this board."""
    return margin if not margin or abs(margin) <= largest_margin(board) else None


def margins_of(board: OthelloBoard) -> tuple[int, ...]:
    """Return the margin of a finished game, with the empty squares and without them."""
    outcome, sign = board.outcome(), -1 if board.fewest_wins else 1
    return (outcome.margin, sign * board.get_value()) if outcome else ()


def doubt_result(record: GameRecord) -> Iterator[Notice]:
    """Warn of a result or a winner that a finished game's discs do not give, unless its headers
    explain it."""
    board, headers = record.board(), record.headers
    if not (outcome := board.outcome()):
        return
    komi, stated = read_number(headers.get("KM", "")) or 0, []
    # GGF puts a mark after the result of a game that was resigned, lost on time or agreed.
    margin = None if ":" in headers.get("RE", "") else record.result
    if margin is not None and round(margin + komi, 1) not in margins_of(board):
        stated.append(f"{margin:+}")
    if not komi and headers.get("Termination", "").lower() in ("", "normal"):
        results = (text for name, text in headers.items() if name.lower() in RESULT_HEADERS)
        stated += (quote(text) for text in results if _names_another(text, outcome.winner, record))
    if stated:
        discs = f"Black {outcome.black}, White {outcome.white}"
        rule = ", and the fewest win" * board.fewest_wins
        message = f"its result is stored as {stated[0]}, but its moves end with {discs}{rule}"
        yield Notice(None, message, is_of_next_game=True)


def _names_another(result: str, winner: Player | None, record: GameRecord) -> bool:
    """Return whether the text of a result says how the game ended, and not that this side won."""
    text = result.strip().lower()
    by_pattern = [side for side, pattern in _WINNERS.items() if re.fullmatch(pattern, text)]
    named = sides_of(result, record.black, record.white) or by_pattern
    return bool(named) and winner not in named


@dataclass(frozen=True)
class Vocabulary:
    """How a format names the details of a game."""

    # For each tag, the attribute of a record that it holds.
    attributes: dict[str, str]
    result: str
    read_result: Callable[[str], Result]
    # Whether a header can be a tag of the same name.
    fits: Callable[[str, str], bool] = lambda _name, _value: False
    # Whether other programs can read this result, which says more than a margin.
    result_fits: Callable[[str], object] = lambda _: True

    def record(self, board: OthelloBoard, tags: list[Tag]) -> GameRecord:
        """Make the record of a game."""
        headers, extras = dict(tags), None
        if len(headers) < len(tags) or EXTRA_HEADER in headers:
            headers, extras = self._sort_out(tags)
        details = {}
        for name, field in self.attributes.items():
            if (text := headers.pop(name, "")) not in _UNKNOWN:
                details[field] = text
        stated, says_more, discs = self.read_result(headers.get(self.result, ""))
        margin = stated and fitting_margin(stated, board)
        if discs and discs > board.rows * board.cols:
            margin = None
        if not says_more and margin == stated:
            headers.pop(self.result, None)
        if discs and margin and board.fewest_wins:
            margin = -margin
        if extras:
            headers |= extras
        return GameRecord(board, result=margin, headers=headers or None, **details)

    def _sort_out(self, tags: list[Tag]) -> tuple[dict[str, str], dict[str, str]]:
        """Return one value for each tag, and the headers that are not tags of their own."""
        values: dict[str, dict[str, None]] = {}
        extras = {}
        for name, value in tags:
            if name == EXTRA_HEADER and "=" in value:
                name, _, value = value.partition("=")
                extras[_EXTRA_NAME.unescape(name)] = value
            else:
                values.setdefault(name, {})[value] = None
        # The different values of a repeated tag are all kept, one a line.
        headers = {name: "\n".join(repeats) for name, repeats in values.items()}
        # A game has only one of each detail, so any after the first become a header.
        for name in self.attributes.keys() & values.keys():
            headers[name], *others = [text for text in values[name] if text not in _UNKNOWN] or [""]
            if others:
                extras.setdefault(name, "\n".join(others))
        return headers, extras

    def tags(self, record: GameRecord, result_text: str) -> Iterator[Tag]:
        """Yield the tags of a record, whose margin the format spells as `result_text`."""
        for name, field in self.attributes.items():
            if value := getattr(record, field):
                yield name, value
        headers = record.headers
        stored = headers.get(self.result, "")
        if self.read_result(stored)[:2] == (record.result, True) and self.result_fits(stored):
            result_text = headers.pop(self.result)
        yield self.result, result_text
        taken = (*self.attributes, self.result, EXTRA_HEADER)
        for name, value in headers.items():
            if name not in taken and self.fits(name, value):
                yield name, value
            else:
                yield EXTRA_HEADER, f"{_EXTRA_NAME.escape(name)}={value}"
