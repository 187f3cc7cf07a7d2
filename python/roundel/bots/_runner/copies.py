"""Private copies of a hand-in, which each game finds just as they were handed in.

A copy is used again once all that a game changed in it has been put back. So a large file is copied
once for each game that runs at the same time, and no bot ever has the original to write to.
"""

import mmap
import os
import shutil
import stat
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from roundel.bots._runner.hand_ins import HandIn

_CHUNK = 1 << 16

_Stamp = tuple[int, ...]


class Copies:
    """Lends copies of a hand-in, and keeps them between games. Threads may share it."""

    def __init__(self, hand_in: HandIn, scratch: Path) -> None:
        self.hand_in, self._scratch = hand_in, scratch
        self._idle: deque[Copy] = deque()

    @contextmanager
    def borrow(self) -> Iterator["Copy"]:
        """Give a copy for one game."""
        try:
            copy = self._idle.pop().restore()
        # If a bot has left its copy beyond repair, a new one takes its place.
        except (IndexError, OSError, RecursionError):
            copy = Copy(self.hand_in, Path(tempfile.mkdtemp(dir=self._scratch))).restore()
        try:
            yield copy
        finally:
            self._idle.append(copy)


class Copy:
    """Under `root`, a `folder` with the student's files, and one for temporary files."""

    def __init__(self, hand_in: HandIn, root: Path) -> None:
        self.root, self.temporary, self.folder = root, root / ".temporary", root / hand_in.name
        # In this order, each folder comes before what it holds.
        self._originals = {self.folder / name: file for name, file in sorted(hand_in.files.items())}
        self._stamps: dict[Path, _Stamp] = {}
        self._trusts_stamps = _stamps_show_mapped_writes(root / ".probe")

    def restore(self) -> "Copy":
        """Delete whatever is new or changed, and copy whatever is then missing."""
        kept = self._delete_changes(self.root)
        for path in (self.temporary, self.folder, *self._originals):
            if path in kept:
                continue
            original = self._originals.get(path)
            if original and not original.is_dir():
                shutil.copy2(original, path)
            else:
                path.mkdir()
            self._stamps[path] = _stamp(path)
        return self

    def _delete_changes(self, folder: Path) -> set[Path]:
        kept = set()
        for path in list(folder.iterdir()):
            is_folder = path.is_dir() and not path.is_symlink()
            if self._is_unchanged(path):
                kept |= {path, *(self._delete_changes(path) if is_folder else ())}
            elif is_folder:
                shutil.rmtree(path)
            else:
                path.unlink()
        return kept

    def _is_unchanged(self, path: Path) -> bool:
        if self._stamps.get(path) != _stamp(path):
            return False
        if self._trusts_stamps or path.is_dir():
            return True
        with path.open("rb") as copy, self._originals[path].open("rb") as original:
            return all(
                chunk == original.read(_CHUNK) for chunk in iter(lambda: copy.read(_CHUNK), b"")
            )

    def without_paths(self, text: str) -> str:
        """Return a bot's words with its files named from its own folder, the same in any copy."""
        for folder in (self.folder, self.root):
            text = text.replace(f"{folder}{os.sep}", "").replace(str(folder), ".")
        return text


def _stamp(path: Path) -> _Stamp:
    """Return what any change to a file alters. What a folder holds has stamps of its own."""
    status = path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _stamps_show_mapped_writes(probe: Path) -> bool:
    """Find out by trying. On tmpfs, for one, a write through `numpy.memmap` leaves no trace."""
    probe.write_bytes(b"0")
    os.utime(probe, (0, 0))
    with suppress(OSError), probe.open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[0] += 1
    return probe.stat().st_mtime_ns != 0
