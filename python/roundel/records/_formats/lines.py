"""The lines of plain text, in which a FEN, a diagram or a score sheet counts as one."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from roundel._native import find_layouts
from roundel.records._formats.leftovers import COMMENT

_LINE = re.compile(r".*\n|.+")


class Line(NamedTuple):
    """A line, or the OBF or transcript that stands for a layout."""

    number: int
    text: str
    is_layout: bool = False


def split_lines(text: str) -> Iterator[str]:
    """Yield the lines one by one, with their ends."""
    return (line[0] for line in _LINE.finditer(text))


def logical_lines(text: str) -> Iterator[Line]:
    """Yield the lines. A damaged layout stays as it is, so that parsing it gives the cause."""
    layouts = {start + 1: (end - start, flat) for start, end, flat in find_layouts(text)}
    lines = enumerate(split_lines(text), 1)
    for number, line in lines:
        if number in layouts and not COMMENT.match(line):
            length, flat = layouts[number]
            whole = line + "".join(later for _, later in islice(lines, length - 1))
            yield Line(number, flat or whole, is_layout=True)
        else:
            yield Line(number, line.removesuffix("\n"))
