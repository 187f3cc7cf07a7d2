"""Text from bytes, whichever way it was saved."""

import codecs
import re
import reprlib
from collections.abc import Iterable, Iterator

from roundel._native import Text
from roundel._support.streams import peek

_MAX_LINE = 1 << 20
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


def narrow(text: str) -> str:
    """Return the text with ASCII for full-width characters, as Japanese keyboards type them."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def check_encoding(name: object) -> str | None:
    """Return the name of an encoding of text, or None."""
    if name is None:
        return None
    if not isinstance(name, str):
        raise TypeError(f"encoding must be a str or None, not {type(name).__name__}")
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        message = f"encoding must be a name such as utf-8 or cp1251, not {reprlib.repr(name)}"
        raise ValueError(message) from None
    return name


def text_of(data: bytes, encoding: str | None = None) -> Text:
    """Return the text of a whole file, in the encoding that is named or else the likeliest."""
    if encoding:
        data = data.decode(encoding, "replace").encode(errors="replace")
    return Text(data)


def fits(data: bytes, encoding: str) -> bool:
    """Return whether every byte means something in an encoding."""
    try:
        data.decode(encoding)
    except UnicodeError:
        return False
    return True


def decode(data: bytes, encoding: str | None = None) -> str:
    """Return the text of a whole file, with every kind of line end as a line feed."""
    return str(text_of(data, encoding))


def decode_lines(chunks: Iterable[bytes], encoding: str | None = None) -> Iterator[str]:
    """Yield each line of a conversation as soon as it ends, each decoded by itself."""
    head, chunks = peek(iter(chunks), 1, len)
    if not encoding and b"".join(head).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    # Latin-1 has a character for each byte, so its lines can be turned back into bytes.
    for line in _lines(codecs.iterdecode(chunks, encoding or "latin-1", "replace")):
        # Without its line feed, a last letter with an accent would pass for UTF-8 that is cut off.
        yield line if encoding else decode(f"{line}\n".encode("latin-1"))[:-1]


def _lines(texts: Iterable[str]) -> Iterator[str]:
    """A text stream would wait to see what follows a carriage return. An endless line is cut."""
    unfinished, after_return = "", False
    for text in texts:
        rest = text.removeprefix("\n") if after_return else text
        after_return = text.endswith("\r")
        *lines, unfinished = re.split("\r\n?|\n", unfinished[:_MAX_LINE] + rest)
        yield from lines
    if unfinished:
        yield unfinished
