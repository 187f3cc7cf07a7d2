"""The text of a file, and what may have gone wrong in decoding it."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from roundel._support.encodings import decode, encoding_of
from roundel.records._entries import Notice, Unread
from roundel.records._formats import sgf

MAX_BYTES = 1 << 30

_WIDE_TEXT = re.compile(rb"([ -~]\0{1,3}){4}")
# Any text in UTF-16 has bytes that look like ASCII, but not like moves or a score sheet.
_NARROW_GAME = re.compile(
    rb'([a-h][1-8][\t-@]{0,6}){3}|([a-h][1-8]){2}[\r\n]|GM\[[2o]|"m": ?"|\d\d?([ ,|]{1,9}\d\d?){5}',
    re.IGNORECASE,
)
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]+")


class Text(NamedTuple):
    """What could be read of a file."""

    text: str
    doubts: list[Notice | Unread]
    # Why the text stops early, as that of a download that broke off does.
    damage: ValueError | None


def read_text(chunks: Iterator[bytes], encoding: str | None) -> Text:
    """Read a file whole, since only all of it can tell its encoding."""
    data, damage = _join(chunks)
    named = encoding or sgf.declared_encoding(data)
    encoding = codecs.lookup(named or encoding_of(data)).name
    text = decode(data, encoding)
    doubts: list[Notice | Unread] = []
    if b"\0" in data and _WIDE_TEXT.search(data) and _NARROW_GAME.search(data):
        cause = "only a part of it is in UTF-16 or UTF-32: save all its games in one encoding"
        doubts.append(Unread(None, ValueError(cause)))
    elif not text.isascii() and _is_garbled(data, text, encoding, is_guess=not named):
        advice = "if it is in another encoding, or mixes them, name the one to use"
        doubts.append(Notice(None, f"some names may be garbled, read as {encoding}; {advice}"))
    return Text(text, doubts, damage)


def _join(chunks: Iterator[bytes]) -> tuple[bytes, ValueError | None]:
    parts, size = [], 0
    try:
        for chunk in chunks:
            parts.append(chunk)
            if (size := size + len(chunk)) > MAX_BYTES:
                break
        else:
            return b"".join(parts), None
    except ValueError as damage:
        return b"".join(parts), damage
    raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 20:,} MiB for text: split it")


def _is_garbled(data: bytes, text: str, encoding: str, *, is_guess: bool) -> bool:
    if "\ufffd" in text and not _decodes(data, encoding):
        return True
    if not is_guess or encoding.startswith("utf"):
        return False
    # Western names have an accent here and there, but not three in a row.
    runs = set(_BEYOND_ASCII.findall(data))
    return any(_decodes(run, "utf-8") or (encoding == "cp1252" and len(run) > 2) for run in runs)


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeError:
        return False
    return True
