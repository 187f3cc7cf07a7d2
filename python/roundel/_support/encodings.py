"""Text from bytes, whichever way it was saved."""

import codecs
import io
import re
from collections.abc import Iterator

from roundel._support.streams import CHUNK, peek

# The marks of UTF-32 come first, as one begins with a mark of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_SGF_CHARSET = re.compile(rb"\bCA\[([\w-]{1,20})\]")
# Python also has codecs that are no character sets, which a file must not choose.
_CHARSETS = re.compile(r"iso8859|cp\d|gb|big5|shift_jis|euc|koi8|mac")

# Windows-1252 is Latin-1 with more letters. Its five unused bytes stay as they are.
_WESTERN = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


def _read_as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "".join(_WESTERN[byte] for byte in error.object[error.start : error.end]), error.end


# A stream may show only near its end that it is not UTF-8, so each stray byte is read by itself.
OR_WESTERN = "roundel-western"
codecs.register_error(OR_WESTERN, _read_as_western)

_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


def narrow(text: str) -> str:
    """Return the text with ASCII for full-width characters, as Japanese keyboards type them."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def decode(data: bytes) -> str:
    """Return the text of a whole file."""
    return "".join(decode_chunks(iter([bytes(data)])))


def decode_chunks(chunks: Iterator[bytes]) -> Iterator[str]:
    """Yield the text of a file, with every kind of line end as a line feed."""
    head, chunks = peek(chunks, CHUNK, len)
    encoding = _encoding_of(b"".join(head)[:CHUNK])
    errors = OR_WESTERN if encoding.startswith("utf-8") else "replace"
    characters = codecs.getincrementaldecoder(encoding)(errors)
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    for chunk in chunks:
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True)


def _encoding_of(head: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even_zeros, odd_zeros = head[::2].count(0), head[1::2].count(0)
    if abs(even_zeros - odd_zeros) > len(head) / 4:
        return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
    return _declared_charset(head) or "utf-8"


def _declared_charset(head: bytes) -> str | None:
    """Return the character set that an SGF file names, unless it has been saved again as UTF-8."""
    declared = _SGF_CHARSET.search(head)
    if not declared or "\ufffd" not in codecs.utf_8_decode(head, "replace")[0]:
        return None
    try:
        name = codecs.lookup(declared[1].decode()).name
    except LookupError:
        return None
    return name if _CHARSETS.match(name) else None
