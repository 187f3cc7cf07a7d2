"""What all pictures share.

A picture has no ids, style sheets or scripts, so several can stand on one page. It brings its own
paper, as notebooks show SVG in an <img>, where it cannot tell a dark theme from a light one.
"""

import math
import re
from html import escape as escape_html
from html import unescape
from typing import Any
from unicodedata import east_asian_width
from urllib.parse import quote

from roundel._support.checks import check_integer

DEFAULT_SIZE = 400

PAPER = "#f7f5ee"
RULE = "#d6d2c4"
INK = "#22262a"
FAINT_INK = "#6c7075"
GREEN = "#2f8a5b"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Svg(str):
    """A string that a notebook shows as a picture."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        """JupyterLab shows no SVG in a notebook that it does not trust, but it shows an <img>."""
        return f'<img alt="{self._title()}" src="{data_url(self)}">'

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(f"<SVG: {unescape(self._title())}>")

    def _title(self) -> str:
        return self.partition('aria-label="')[2].partition('"')[0]

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def check_size(size: int) -> int:
    """Return `size` if it is a width that a picture can have."""
    return check_integer("size", size, 16, 10_000)


def escape(text: str) -> str:
    """Make any text safe inside an element or an attribute."""
    return escape_html(_NOT_IN_XML.sub("\ufffd", text))


def pixel_height(width: int, height: int, size: int) -> int:
    """Return the height of a picture `size` pixels wide. Rounding down would shrink its content."""
    return math.ceil(size * height / width)


def document(content: str, width: int, height: int, size: int, title: str) -> str:
    """Make a whole picture, `size` pixels wide, of content that is `width` by `height` units."""
    return _Svg(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{size}"'
        f' height="{pixel_height(width, height, size)}" role="img" aria-label="{escape(title)}"'
        f' font-family="Helvetica,Arial,sans-serif" font-size="13" text-anchor="middle"'
        f' fill="{INK}" stroke-linecap="round">{content}</svg>'
    )


def data_url(picture: str) -> str:
    """Return an address that holds a whole picture."""
    # Quotes in text are entities by now. Single ones around attributes need no escape in a URL.
    return "data:image/svg+xml," + quote(picture.replace('"', "'"), safe=" '=/:,()")


def paper(width: int, height: int) -> str:
    """Draw the card that a picture lies on."""
    return (
        f'<rect x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="8"'
        f' fill="{PAPER}" stroke="{RULE}"/>'
    )


def text(x: float, y: float, words: str, *, longest: int | None = None, **style: object) -> str:
    """Write `words` on the baseline `y`. If they are cut short, a tooltip has them in full."""
    content = escape(words)
    if longest is not None and len(words) > longest:
        content = f"{escape(words[: longest - 1])}…<title>{content}</title>"
    attributes = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in style.items())
    return f'<text x="{round(x, 1):g}" y="{round(y, 1):g}"{attributes}>{content}</text>'


def baseline(middle: float, font_size: float) -> float:
    """Return the baseline that centres text on `middle`. Some viewers lack `dominant-baseline`."""
    return middle + 0.35 * font_size


def fitting_font(words: str, width: float, largest: int) -> int:
    """Return a font size at which `words` are about `width` wide at most."""
    return min(largest, int(width / (sum(map(_width_in_ems, words)) or 1)))


def _width_in_ems(character: str) -> float:
    if character in "MWmw" or east_asian_width(character) in "WF":
        return 1
    return 0.72 if character.isupper() else 0.33 if character in " .,-!'filjt" else 0.58
