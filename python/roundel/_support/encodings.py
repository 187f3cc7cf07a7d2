"""Text from bytes, whichever way it was saved."""

import codecs
import re
import reprlib
from collections.abc import Iterable, Iterator

# With every encoding that it knows, chardet gets more small files wrong.
_CANDIDATES = (
    *("utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1251", "cp932"),
)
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


def encoding_of(data: bytes) -> str:
    """Return the likeliest encoding. Whether the bytes are text at all is for their reader."""
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) or 1, include_encodings=_CANDIDATES, compat_names=False
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None = None) -> str:
    """Return the text of a whole file, with every kind of line end as a line feed."""
    text = data.decode(encoding or encoding_of(data), "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode_lines(chunks: Iterable[bytes], encoding: str | None = None) -> Iterator[str]:
    """Yield each line of a conversation as soon as it ends. The first chunk tells the encoding.

    A text stream would wait to see what follows a carriage return. An endless line is cut short.
    """
    decoder, unfinished, after_return = None, "", False
    for chunk in chunks:
        decoder = decoder or codecs.getincrementaldecoder(encoding or encoding_of(chunk))("replace")
        if decoded := decoder.decode(chunk):
            text = decoded.removeprefix("\n") if after_return else decoded
            after_return = decoded.endswith("\r")
            *lines, unfinished = re.split("\r\n?|\n", unfinished[:_MAX_LINE] + text)
            yield from lines
    if last := unfinished + (decoder.decode(b"", final=True) if decoder else ""):
        yield last
