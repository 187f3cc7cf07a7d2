"""A record's details as the tags of a file, and back."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from roundel._native import GameRecord, OthelloBoard

Tag: TypeAlias = tuple[str, str]

# The most that `GameRecord` takes. A larger number is kept as a header.
_MAX_RESULT = 100
# Holds "name=value" for a header whose name the format cannot spell, or has a use for.
_EXTRA_HEADER = "XH"
_UNKNOWN = re.compile(r"|\?|\?\?\?|\?{4}\.\?\?\.\?\?")
_NUMBER = re.compile(r"[+-]?(\d{1,9}(\.\d*)?|\.\d+)([eE]-\d+)?", re.ASCII)


class PercentEscape:
    """Spells the characters that a format cannot hold as in a link: a line feed is %0A.

    Other percent signs stay as they are, so other programs' text is read as it was meant.
    """

    def __init__(self, characters: str, *, outer_spaces: bool = False) -> None:
        codes = "|".join(f"{ord(character):02X}" for character in characters + "%")
        unsafe = f"[{re.escape(characters)}]"
        if outer_spaces:
            unsafe += r"|\A | \Z"
            codes += r"|(?<=\A%)20|20\Z"
        self._unsafe = re.compile(f"{unsafe}|%(?={codes})")
        self._escaped = re.compile(f"%({codes})")

    def escape(self, text: str) -> str:
        """Return the text as the file has it."""
        return self._unsafe.sub(lambda match: f"%{ord(match[0]):02X}", text)

    def unescape(self, text: str) -> str:
        """Undo `escape`."""
        return self._escaped.sub(lambda match: chr(int(match[1], 16)), text)


_EXTRA_NAME = PercentEscape("=")


class Result(NamedTuple):
    """What the text of a result says."""

    margin: float | None
    # Whether it says more than the margin, as "W+Resign" does. Then it is kept as a header.
    says_more: bool = False


def read_margin(text: str) -> float | None:
    """Return the number that the text is, if it can be a margin."""
    text = text.strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    return float(text) if _NUMBER.fullmatch(text) and abs(float(text)) <= _MAX_RESULT else None


@dataclass(frozen=True)
class Vocabulary:
    """How a format names the details of a game."""

    # For each tag, the attribute of a record that it holds.
    attributes: dict[str, str]
    result: str
    read_result: Callable[[str], Result]
    # Whether a header can be a tag of the same name.
    fits: Callable[[str, str], bool]

    def record(self, board: OthelloBoard, tags: Iterable[Tag]) -> GameRecord:
        """Make the record of a game."""
        values: dict[str, dict[str, None]] = {}
        extras = {}
        for name, value in tags:
            if name == _EXTRA_HEADER and "=" in value:
                name, _, value = value.partition("=")
                extras[_EXTRA_NAME.unescape(name)] = value
            else:
                values.setdefault(name, {})[value] = None
        # The different values of a repeated tag are all kept, one a line.
        headers = {name: "\n".join(repeats) for name, repeats in values.items()}
        texts = {field: headers.pop(name, "") for name, field in self.attributes.items()}
        known = {field: text for field, text in texts.items() if not _UNKNOWN.fullmatch(text)}
        result = self.read_result(headers.get(self.result, ""))
        if not result.says_more:
            headers.pop(self.result, None)
        return GameRecord(board, **known, result=result.margin, headers=headers | extras)

    def tags(self, record: GameRecord, result_text: str) -> Iterator[Tag]:
        """Yield the tags of a record, whose margin the format spells as `result_text`."""
        for name, field in self.attributes.items():
            if value := getattr(record, field):
                yield name, value
        headers = record.headers
        if self.read_result(headers.get(self.result, "")) == (record.result, True):
            result_text = headers.pop(self.result)
        yield self.result, result_text
        taken = (*self.attributes, self.result, _EXTRA_HEADER)
        for name, value in headers.items():
            if name not in taken and self.fits(name, value):
                yield name, value
            else:
                yield _EXTRA_HEADER, f"{_EXTRA_NAME.escape(name)}={value}"
