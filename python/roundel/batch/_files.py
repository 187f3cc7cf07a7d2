"""Samples on disk. `write_samples` describes the format."""

from __future__ import annotations

import io
import json
import math
import os
import re
import secrets
import sys
import warnings
from collections import deque
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.typing import NDArray

from roundel._support.checks import check_integer
from roundel._support.files import replacing
from roundel._support.runtime import cleaning_up_if_killed
from roundel.batch._arrays import STANDARD, Size, check_size
from roundel.batch._samples import Samples, checked_chunks, layout, new_run

_VERSION = 3
_READABLE_VERSIONS = (1, 2, 3)
_MANIFEST = "roundel.json"
_BLOCK_ROWS = 65_536
_PACKED = ("observations", "legal_mask")
# Whoever gives one of these names expects a file that other programs open as that format.
_OTHER_FORMATS = re.compile(
    r"\.(parquet|pq|arrow|feather|csv|tsv|txt|xlsx|jsonl?|h5|hdf5|pt|pth|pkl|pickle|safetensors"
    r"|tfrecords?|gz)",
    re.IGNORECASE,
)


def _row_type(size: Size, names: Container[str]) -> np.dtype[np.void]:
    """Return the type of a stored row with these arrays, of which the flags are packed as bits."""
    fields = {
        name: ("u1", (math.ceil(math.prod(shape) / 8),)) if name in _PACKED else (dtype, shape)
        for name, (dtype, shape) in layout(size).items()
    }
    return np.dtype([(name, *fields[name]) for name in fields if name in names]).newbyteorder("<")


_MAX_MEMBER_BYTES = 2 * _BLOCK_ROWS * _row_type(STANDARD, layout(STANDARD)).itemsize


def write_samples(path: str | os.PathLike[str], chunks: Samples | Iterable[Samples]) -> int:
    """Save samples a chunk at a time, and return how many positions there were.

    A file at `path` is replaced only when all is written. After Ctrl-C or an error, the chunks so
    far are in a `.partial` file beside it, which a warning names and `read_samples` opens. On the
    main thread the same goes for SIGHUP and for SIGTERM, with which a scheduler ends a job. They
    end the process afterwards.

    The file is an `.npz` archive, which `numpy.load` also opens. It holds:

    - The blocks `0`, `1` and so on. Each is a structured array of up to 65,536 rows, with a field
      for each array of `Samples`. Observations and masks are packed with
      `numpy.packbits(..., bitorder="little")`.
    - `roundel.json`, with the `version`, the number of `blocks`, the board's `size`, and `runs`.
      That has a number for each block, which the blocks from one call of `self_play` share.

    The version is 3. A file of version 2 is one run on 8x8 without `random_plies`, and version 1
    also has no `policies`.
    """
    if _OTHER_FORMATS.fullmatch(suffix := Path(path).suffix):
        raise ValueError(
            f"cannot write samples as {suffix}: name the file .npz, or give the columns of "
            "Samples.to_dict() to a library that writes that format"
        )
    target = Path(os.path.expanduser(path)).resolve()
    # Found out now, rather than after hours of play.
    if target.exists() and not target.is_file():
        raise OSError(f"cannot write samples to {path}: it is not a regular file")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write samples to {path}: its folder does not exist")
    with cleaning_up_if_killed():
        return _write(target, chunks)


def _write(target: Path, chunks: Samples | Iterable[Samples]) -> int:
    partial = target.with_name(f"{target.name}.{secrets.token_hex(4)}.partial")
    size, positions = STANDARD, 0
    runs: list[int] = []
    try:
        with (
            replacing(target, partial=partial) as stream,
            ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            try:
                for block in _blocks(chunks):
                    np.save(content := io.BytesIO(), _pack(block))
                    archive.writestr(f"{len(runs)}.npy", content.getbuffer())
                    size, positions = block._size, positions + len(block)
                    runs.append(block._run)
            finally:
                manifest = {"version": _VERSION, "blocks": len(runs), "size": size, "runs": runs}
                archive.writestr(_MANIFEST, json.dumps(manifest))
    except BaseException:
        # On a full disk, the file could not be finished.
        if runs and _is_readable(partial):
            warnings.warn(f"the first {positions:,} positions are in {partial}", stacklevel=3)
        else:
            partial.unlink(missing_ok=True)
        raise
    return positions


def read_samples(path: str | os.PathLike[str]) -> Iterator[Samples]:
    """Load what `write_samples` saved, a chunk at a time. `Samples.concatenate` joins them."""
    source = Path(os.path.expanduser(path))
    with _reading(source) as archive:
        manifest = json.loads(_read_member(archive, _MANIFEST))
        version = manifest["version"]
        if version in _READABLE_VERSIONS:
            blocks = range(check_integer("blocks", manifest["blocks"], 1, sys.maxsize))
            size = check_size(manifest["size"]) if version >= 3 else STANDARD
            runs = map(int, manifest["runs"]) if version >= 3 else repeat(new_run())
    if version not in _READABLE_VERSIONS:
        raise ValueError(f"{source} has samples of version {version!r}: it needs a newer roundel")
    return _read_blocks(source.resolve(), zip(blocks, runs, strict=version >= 3), size)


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


def _read_blocks(path: Path, blocks: Iterable[tuple[int, int]], size: Size) -> Iterator[Samples]:
    with _reading(path) as archive:
        for number, run in blocks:
            rows = _read_rows(_read_member(archive, f"{number}.npy"))
            if rows.ndim != 1 or rows.dtype != _row_type(size, rows.dtype.names or ()):
                raise ValueError("a block has the wrong layout")
            yield _unpack(rows, size, run)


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
    columns, size = samples._columns(), samples._size
    columns["observations"] = samples.observations.reshape(-1, 2 * size.squares)
    for name in _PACKED:
        columns[name] = np.packbits(columns[name], axis=1, bitorder="little")
    rows = np.empty(len(samples), _row_type(size, columns))
    for name, column in columns.items():
        rows[name] = column
    return rows


def _unpack(rows: NDArray[Any], size: Size, run: int) -> Samples:
    names = rows.dtype.names or ()
    numbers = {name: rows[name].astype(rows.dtype[name].base.name) for name in names[2:]}
    discs = np.unpackbits(rows["observations"].ravel(), bitorder="little").view(np.int8)
    legal_mask = np.unpackbits(rows["legal_mask"], axis=1, count=size.actions, bitorder="little")
    return Samples(discs.reshape(-1, *size.planes), legal_mask.view(np.bool_), **numbers, _run=run)
