"""A book as bytes: the signature, a byte for the version, and a zlib stream with its checksum.

The stream has a byte for the depth, and then a row for each position, in the order of the keys.
"""

import zlib

from roundel._engine.book.entries import ROW, Entries

MAX_POSITIONS = 10_000_000

_SIGNATURE = b"Roundel book\n"
_VERSION = 1


def encode(entries: Entries, depth: int) -> bytes:
    """Return the bytes of a book's file."""
    return _SIGNATURE + bytes([_VERSION]) + zlib.compress(bytes([depth]) + entries.rows, level=9)


def decode(data: bytes, name: str) -> tuple[Entries, int]:
    """Return the entries and the depth. Errors call the book `name`."""
    if not data.startswith(_SIGNATURE) or data == _SIGNATURE:
        raise ValueError(f"{name} is not a Roundel book")
    if (version := data[len(_SIGNATURE)]) != _VERSION:
        raise ValueError(
            f"{name} is a book of version {version}, and this Roundel reads version {_VERSION}: "
            "it is damaged, or needs a newer one"
        )
    stream = zlib.decompressobj()
    try:
        body = stream.decompress(data[len(_SIGNATURE) + 1 :], 1 + MAX_POSITIONS * ROW.size)
    except zlib.error:
        body = b""
    if not stream.eof or stream.unused_data or len(body) % ROW.size != 1:
        raise ValueError(f"{name} is damaged: it was cut short or changed after it was written")
    return Entries(body[1:]), body[0]
