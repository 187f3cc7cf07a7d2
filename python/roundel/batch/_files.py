"""Samples on disk.

A file is a zip archive, as NumPy's `.npz` is. `0.npy`, `1.npy`, ... are arrays of packed rows, and
`roundel.json` gives the version of the format and the number of those blocks. Version 1 is the
same, but never has `policies`.
"""

import io
import json
import os
import secrets
import sys
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.typing import NDArray

from roundel._support.checks import check_integer
from roundel._support.files import replacing
from roundel.batch._arrays import ACTIONS, unpack_observations
from roundel.batch._samples import Samples, checked_chunks

_VERSION = 2
_READABLE_VERSIONS = (1, 2)
_MANIFEST = "roundel.json"
_BLOCK_ROWS = 65_536
_ROW_FIELDS: list[Any] = [
    ("observations", "u1", 16),
    ("legal_mask", "u1", 9),
    ("moves", "<i8"),
    ("results", "<f4"),
    ("margins", "<f4"),
    ("players", "i1"),
    ("games", "<i8"),
]
_SCORES = ("scores", "<f4")
_POLICIES = ("policies", "<f4", ACTIONS)
_ROWS = [
    np.dtype([*_ROW_FIELDS, *extras])
    for extras in ([], [_SCORES], [_POLICIES], [_SCORES, _POLICIES])
]
_MAX_MEMBER_BYTES = 2 * _BLOCK_ROWS * _ROWS[-1].itemsize


def write_samples(path: str | os.PathLike[str], chunks: Samples | Iterable[Samples]) -> int:
    """Save samples a chunk at a time, and return how many positions there were.

    A file at `path` is replaced only when all is written. If the chunks stop early, as on Ctrl-C,
    those so far are kept in a file beside it, which a warning names.
    """
    target = Path(os.path.expanduser(path)).resolve()
    # Found out now, rather than after hours of play.
    if target.exists() and not target.is_file():
        raise OSError(f"cannot write samples to {path}: it is not a regular file")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write samples to {path}: its folder does not exist")
    partial = target.with_name(f"{target.name}.{secrets.token_hex(4)}.partial")
    sizes: list[int] = []
    try:
        with (
            replacing(target, partial=partial) as stream,
            ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            try:
                for block in _blocks(chunks):
                    _write_block(archive, len(sizes), block)
                    sizes.append(len(block))
            finally:
                archive.writestr(_MANIFEST, json.dumps({"version": _VERSION, "blocks": len(sizes)}))
    except BaseException:
        # On a full disk, the file could not be finished.
        if sizes and _is_readable(partial):
            warnings.warn(f"the first {sum(sizes):,} positions are in {partial}", stacklevel=2)
        else:
            partial.unlink(missing_ok=True)
        raise
    return sum(sizes)


def read_samples(path: str | os.PathLike[str]) -> Iterator[Samples]:
    """Load what `write_samples` saved, a chunk at a time. `Samples.concatenate` joins them."""
    source = Path(os.path.expanduser(path))
    with _reading(source) as archive:
        manifest = json.loads(_read_member(archive, _MANIFEST))
        version = manifest["version"]
        if version in _READABLE_VERSIONS:
            blocks = range(check_integer("blocks", manifest["blocks"], 1, sys.maxsize))
    if version not in _READABLE_VERSIONS:
        raise ValueError(f"{source} has samples of version {version!r}: it needs a newer roundel")
    return _read_blocks(source.resolve(), blocks)


def _is_readable(path: Path) -> bool:
    try:
        deque(read_samples(path), maxlen=0)
    except (OSError, ValueError):
        return False
    return True


def _blocks(chunks: Samples | Iterable[Samples]) -> Iterator[Samples]:
    for chunk in checked_chunks(chunks):
        for start in range(0, max(len(chunk), 1), _BLOCK_ROWS):
            yield chunk[start : start + _BLOCK_ROWS]


def _write_block(archive: ZipFile, number: int, block: Samples) -> None:
    content = io.BytesIO()
    np.save(content, _pack(block))
    archive.writestr(f"{number}.npy", content.getbuffer())


def _read_blocks(path: Path, blocks: range) -> Iterator[Samples]:
    with _reading(path) as archive:
        for number in blocks:
            yield _unpack(_read_rows(_read_member(archive, f"{number}.npy")))


def _read_rows(content: bytes) -> NDArray[Any]:
    """Read an array. `np.load` would first allocate whatever size a damaged header asks for."""
    file = io.BytesIO(content)
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    return np.frombuffer(content, dtype, offset=file.tell()).reshape(shape)


def _read_member(archive: ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        content = member.read(_MAX_MEMBER_BYTES)
        if member.read(1):
            raise ValueError(f"{name} is too large")
    return content


@contextmanager
def _reading(path: Path) -> Iterator[ZipFile]:
    """Open an archive, and turn the many ways in which it can be wrong into one error."""
    with path.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                yield archive
        except MemoryError:
            raise
        except Exception as error:
            raise ValueError(f"{path} is damaged, or is not a file of samples: {error}") from None


def _pack(samples: Samples) -> NDArray[np.void]:
    if (samples.observations.view(np.uint8) > 1).any():
        raise ValueError("observations must hold only 0 and 1 to be saved")
    columns = samples._columns()
    columns["observations"] = samples.observations.reshape(-1, 128)
    for name in ("observations", "legal_mask"):
        columns[name] = np.packbits(columns[name], axis=1, bitorder="little")
    rows = np.empty(len(samples), next(row for row in _ROWS if row.names == tuple(columns)))
    for name, column in columns.items():
        rows[name] = column
    return rows


def _unpack(rows: NDArray[Any]) -> Samples:
    if rows.ndim != 1 or rows.dtype not in _ROWS:
        raise ValueError("a block has the wrong layout")
    names = rows.dtype.names or ()
    numbers = {name: rows[name].astype(rows.dtype[name].base.name) for name in names[2:]}
    legal_mask = np.unpackbits(rows["legal_mask"], axis=1, count=ACTIONS, bitorder="little")
    return Samples(unpack_observations(rows["observations"]), legal_mask.view(np.bool_), **numbers)
