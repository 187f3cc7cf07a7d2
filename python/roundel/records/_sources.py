"""Where games are read from: the files that a path stands for, and the files inside each."""

import errno
import glob
import io
import os
import re
import stat
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

from roundel._support.files import BACKUP_SUFFIX
from roundel._support.streams import CHUNK

T = TypeVar("T")

_MAX_TEXT = 1 << 30
# A packed file may grow to the larger of these.
_UNPACKED_BYTES = 128 << 20
_UNPACKED_RATIO = 200

_PACKERS = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh[1-9](1AY|\x17rE)", "lzma": rb"\xfd7zXZ"}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
# The second is the folder that macOS adds to a zip file.
_HIDDEN = re.compile(r"\.[^.]|__macosx$", re.IGNORECASE)
_COMES_WITH_DOWNLOAD = re.compile(r"(read_?me|licen[cs]e)(\.(txt|md|rst))?", re.IGNORECASE)


# Finds the files with these endings beside a file: first in its archive, then in its folder.
Neighbours: TypeAlias = Callable[[tuple[str, ...]], list["Source"]]

PathLike: TypeAlias = str | os.PathLike[str]
"""The name of a file, as a string or a `Path`."""
Paths: TypeAlias = PathLike | Iterable[PathLike]
"""A file, a folder, a pattern such as `"wthor/*.wtb"`, or a list of those."""


@dataclass(frozen=True)
class Source:
    """A file that may hold games."""

    name: str
    chunks: Callable[[], Iterator[bytes]]
    neighbours: Neighbours = lambda _: []
    is_member: bool = False
    # The file that this one is a link to.
    target: "Source | None" = None
    # Its real path, unless it is in an archive or in memory.
    path: str | None = None

    @property
    def file_name(self) -> str:
        """The last part of the name, in lower case."""
        return os.path.basename(self.name).lower()


Sources: TypeAlias = Generator[Source, None, None]


class _DamageError(ValueError):
    """A file breaks off, as a download can. What came before that is whole."""


class _UnpackLimit:
    """How many more bytes a file may unpack to."""

    def __init__(self, packed_size: int) -> None:
        self._left = max(_UNPACKED_BYTES, _UNPACKED_RATIO * packed_size)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise ValueError(
                f"it unpacks to more than the limit of {_UNPACKED_BYTES >> 20} MiB and "
                f"{_UNPACKED_RATIO} times its size; unpack it first if you trust it"
            )


def is_name_table(name: str) -> bool:
    """Return whether this is the name of one of WTHOR's tables."""
    return name.lower().removesuffix(".gz").endswith((".jou", ".trn"))


def is_not_games(name: str) -> bool:
    """Return whether a file in a folder or an archive is known by its name to hold no games."""
    *folders, file = name.split("/")
    is_hidden = any(map(_HIDDEN.match, [*folders, file]))
    return (
        not file or is_hidden or is_name_table(file) or bool(_COMES_WITH_DOWNLOAD.fullmatch(file))
    )


def source_at(path: Path) -> Source:
    """Return a file on disk, as it is, with the files beside it and beside what it links to."""
    real = Path(os.path.realpath(path))
    target = source_at(real) if path.is_symlink() and real.is_file() else None
    neighbours = partial(_files_in, path.parent)
    return Source(str(path), partial(_read, path), neighbours, target=target, path=str(real))


def sources_in_file(path: Path, is_member: bool) -> Sources:
    """Yield the files that a file holds."""
    with path.open("rb") as stream:
        file = replace(source_at(path), is_member=is_member)
        yield from _sources_in(file, stream, os.fstat(stream.fileno()).st_size)


def sources_in_bytes(name: str, data: bytes) -> Sources:
    """Yield the files that the bytes of a file hold."""
    stream: io.BufferedReader = io.BufferedReader(io.BytesIO(data))
    return _sources_in(Source(name, partial(iter, [data])), stream, len(data))


def sources_in_standard_input() -> Sources:
    """Yield the files that standard input holds."""
    try:
        data, _ = read_bytes(iter(partial(sys.stdin.buffer.read, CHUNK), b""))
    except (ValueError, MemoryError) as error:
        yield Source("standard input", partial(_fail, error.with_traceback(None)))
    else:
        yield from sources_in_bytes("standard input", data)


def read_bytes(chunks: Iterator[bytes]) -> tuple[bytes, ValueError | None]:
    """Return a whole file, or as much as there is of it and why it breaks off."""
    data = io.BytesIO()
    try:
        for chunk in chunks:
            if data.tell() + data.write(chunk) > _MAX_TEXT:
                limit = f"the limit of {_MAX_TEXT >> 20:,} MiB for text"
                raise ValueError(f"it is larger than {limit}: split it")
    except _DamageError as damage:
        return data.getvalue(), damage
    return data.getvalue(), None


def _sources_in(file: Source, stream: io.BufferedReader, size: int) -> Sources:
    if not stream.peek(4).startswith(_ZIP):
        yield replace(file, chunks=partial(_unpacked, stream, _UnpackLimit(size)))
        return
    try:
        yield from _members(file, stream, size)
    except ValueError as error:
        # An archive that cannot be opened is reported as a file that cannot be read.
        yield Source(file.name, partial(_fail, error))


def _fail(error: Exception) -> Iterator[bytes]:
    raise error


def _members(file: Source, stream: io.BufferedReader, size: int) -> Iterator[Source]:
    import zipfile

    with _unpack_or_raise(zipfile.ZipFile, stream) as archive:
        limit = _UnpackLimit(size)
        limit.spend(sum(member.file_size for member in archive.infolist()))

        def chunks(member: zipfile.ZipInfo) -> Iterator[bytes]:
            # With the other methods, zipfile unpacks any amount in one step.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it is zipped with a method other than deflate: unpack it first")
            with _unpack_or_raise(archive.open, member) as inner:
                yield from _unpacked(inner, limit)

        def source(member: zipfile.ZipInfo) -> Source:
            shown = "".join(c if c.isprintable() else "?" for c in member.filename)
            return Source(
                f"{file.name}/{shown}", partial(chunks, member), neighbours, is_member=True
            )

        def neighbours(endings: tuple[str, ...]) -> list[Source]:
            members = (m for m in archive.infolist() if m.filename.lower().endswith(endings))
            return [*map(source, members), *file.neighbours(endings)]

        members = [m for m in archive.infolist() if not is_not_games(m.filename)]
        members = _without_copies(members, lambda member: member.filename)
        if not members:
            raise ValueError("the archive holds no games")
        yield from map(source, members)


def _files_in(folder: Path, endings: tuple[str, ...]) -> list[Source]:
    """Return the files of a folder whose names, in lower case, have one of the endings."""
    if not os.access(folder, os.R_OK):
        return []
    paths = [folder / name for name in sorted(os.listdir(folder)) if name.lower().endswith(endings)]
    return [Source(str(path), partial(_read, path)) for path in paths]


def _read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as stream:
        yield from _unpacked(stream, _UnpackLimit(0))


def _unpacked(stream: Any, limit: _UnpackLimit) -> Iterator[bytes]:
    """Yield the bytes of a buffered stream, unpacked if they are packed."""
    magic = _unpack_or_raise(stream.peek, 8)
    packer = next((name for name, mark in _PACKERS.items() if re.match(mark, magic)), None)
    with ExitStack() as stack:
        if packer:
            stream = stack.enter_context(import_module(packer).open(stream))
        _refuse_archive(_unpack_or_raise(stream.peek, 512))
        # Unlike `read`, `read1` hands over what it has before it meets damage.
        while chunk := _unpack_or_raise(stream.read1, CHUNK):
            if packer:
                limit.spend(len(chunk))
            yield chunk


def _refuse_archive(head: bytes) -> None:
    if head.startswith(_ZIP) or any(re.match(mark, head) for mark in _PACKERS.values()):
        raise ValueError("it is an archive inside an archive: unpack it first")
    if head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
        raise ValueError("it is a tar archive: unpack it first")


def _unpack_or_raise(unpack: Callable[[Any], Any], argument: object) -> Any:
    """Call an unpacker, and turn its many kinds of exception for damage into ValueError."""
    try:
        return unpack(argument)
    except MemoryError:
        raise
    except Exception as error:
        raise _DamageError(f"it cannot be read or unpacked: {error}") from error


class File(NamedTuple):
    """A file to read."""

    path: Path
    # Whether it was found in a folder or by a pattern, and so may be something other than games.
    is_member: bool


def find_files(paths: Paths) -> list[File]:
    """Return the files in order. A missing one is an error now, and not when its turn comes."""
    if isinstance(paths, str | bytes | os.PathLike) or not isinstance(paths, Iterable):
        paths = [paths]
    files = [file for path in paths for file in _files_at(path)]
    # A shell hands over WTHOR's tables of names along with its games.
    files = [file for file in files if not is_name_table(file.path.name)] or files
    kept = _without_copies(files, lambda file: file.path.name)
    if files and not kept:
        cause = "A copy is only read if it is the only input"
        raise FileNotFoundError(errno.ENOENT, cause, str(files[0].path))
    return kept


def _without_copies(files: list[T], name: Callable[[T], str]) -> list[T]:
    """Leave out the old files that commands keep, which would give the same games again."""
    return [file for file in files if len(files) == 1 or not name(file).endswith(BACKUP_SUFFIX)]


def _files_at(given: PathLike) -> Iterator[File]:
    # To pathlib, an empty name is the working folder.
    if given == "":
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), given)
    path = Path(os.path.expanduser(given))
    is_pattern = not os.path.lexists(path) and any(sign in str(path) for sign in "*?[")
    if not is_pattern and not path.is_dir():
        path.stat()
        return iter([File(path, is_member=False)])
    # A file can be reached twice: through a link, or with "**" by itself and through its folder.
    seen: set[str] = set()
    found = [file for match in matches(path) for file in _files_under(match, seen)]
    if not found:
        cause = "No file matches the pattern" if is_pattern else "No files of games in the folder"
        raise FileNotFoundError(errno.ENOENT, cause, str(path))
    return (File(file, is_member=True) for file in found)


def matches(pattern: Path) -> list[Path]:
    """Return what a pattern matches. A part that is the name of something stands for itself."""
    found = [Path(pattern.anchor)]
    for part in pattern.parts[bool(pattern.anchor) :]:
        found = [match for folder in found for match in _matches_in(folder, part)]
    return found


def _matches_in(folder: Path, part: str) -> list[Path]:
    if os.path.lexists(folder / part):
        return [folder / part]
    names = sorted(glob.glob(part, root_dir=folder, recursive=True))
    return [folder] * (part == "**") + [folder / name for name in names]


def _files_under(path: Path, seen: set[str]) -> Iterator[Path]:
    if (real := os.path.realpath(path)) in seen:
        return
    if path.is_dir():
        seen.add(real)
        for entry in sorted(path.iterdir()):
            if not _HIDDEN.match(entry.name):
                yield from _files_under(entry, seen)
    # A link that leads nowhere may have been games, so it is an error. Pipes are passed over.
    elif not is_not_games(path.name) and stat.S_ISREG(path.stat().st_mode):
        seen.add(real)
        yield path
