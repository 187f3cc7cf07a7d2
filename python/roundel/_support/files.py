"""Writing a file: whole or not at all, and for a command without destroying the old one."""

import errno
import filecmp
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, count
from pathlib import Path
from typing import IO, TypeAlias

BACKUP_SUFFIX = ".bak"
# A pattern for what `_back_up` adds to a name.
BACKUP_ENDING = r"(?:\.\d+)?\.bak"
_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

# Takes the sentence that says where an old file is kept. With None, no old file is kept.
OnBackup: TypeAlias = Callable[[str], object] | None


def check_path(name: str, path: object) -> Path:
    """Return an argument as a path, with its tilde expanded."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be a string or a path, not {type(path).__name__}")
    try:
        os.fsencode(path)
    except UnicodeError:
        raise ValueError(f"{name} has a character that no file's name can hold") from None
    return Path(os.path.expanduser(path))


def is_stream(path: Path) -> bool:
    """Return whether this is a pipe or the like, which is written to and not replaced."""
    is_redirected = path.as_posix().startswith(("/dev/std", "/dev/fd/"))
    return is_redirected or (path.exists() and not path.is_file())


def check_writable(path: Path) -> None:
    """Find out now whether `replacing` can write here, and not after an hour of work."""
    if path.is_dir() or not path.parent.is_dir():
        raise OSError(f"cannot write {path}: it must be a file in a folder that exists")
    if not is_stream(path):
        with _create_draft(path) as draft:
            pass
        os.unlink(draft.name)


@contextmanager
def replacing(
    path: Path, *, on_backup: OnBackup = None, partial: Path | None = None
) -> Iterator[IO[bytes]]:
    """Open a draft that takes the place of `path` once it is complete.

    With `on_backup`, an old file with other content is kept beside the new one.
    After a failure the draft is deleted, unless it is the file that `partial` names.
    """
    with _naming_if_out_of_room(path), ExitStack() as cleanup:
        if is_stream(path):
            yield cleanup.enter_context(path.open("ab"))
            return
        with _create_draft(path, partial) as stream:
            draft, target = Path(stream.name), _target(path).absolute()
            if partial is None:
                cleanup.callback(draft.unlink, missing_ok=True)
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if on_backup and target.exists() and target.stat().st_size and not _is_copy(draft, target):
            backup = _target(path).with_name(_back_up(target).name)
            on_backup(f"the old {path} is kept as {backup}")
        draft.replace(target)


def write_text(path: Path, text: str, on_backup: OnBackup = None) -> None:
    """Write a file whole, as UTF-8."""
    with replacing(path, on_backup=on_backup) as stream:
        stream.write(text.encode(errors="backslashreplace"))


def _target(path: Path) -> Path:
    """Return the file to replace: a link stays, and what it points to changes."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _create_draft(path: Path, name: Path | None = None) -> IO[bytes]:
    target = _target(path)
    draft = name or target.with_name(f".roundel-{os.urandom(8).hex()}.tmp")
    try:
        if os.path.lexists(target):
            # A rename would get round the protection of a read-only file.
            target.open("ab").close()
        # The working folder may change before the draft is complete.
        return draft.absolute().open("xb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


@contextmanager
def _naming_if_out_of_room(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in _OUT_OF_ROOM and error.filename is None:
            error.filename = str(path)
        raise


def _back_up(path: Path) -> Path:
    """Return a copy beside the file. No earlier copy is replaced, or made twice."""
    numbers = chain([""], (f".{number}" for number in count(2)))
    names = (path.with_name(f"{path.name}{number}{BACKUP_SUFFIX}") for number in numbers)
    backup = next(name for name in names if not os.path.lexists(name) or _is_copy(name, path))
    if not backup.exists():
        with path.open("rb") as old, replacing(backup) as copy:
            shutil.copymode(path, copy.name)
            shutil.copyfileobj(old, copy)
        shutil.copystat(path, backup)
    return backup


def _is_copy(copy: Path, original: Path) -> bool:
    # filecmp remembers its answers by size and time, which a new file can share with an old one.
    filecmp.clear_cache()
    return not copy.is_symlink() and filecmp.cmp(copy, original, shallow=False)
