"""Writing a file whole, so that a failure never leaves half of one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO


def is_stream(path: Path) -> bool:
    """Return whether this is a pipe or the like, which is written to and not replaced."""
    is_redirected = path.as_posix().startswith(("/dev/std", "/dev/fd/"))
    return is_redirected or (path.exists() and not path.is_file())


@contextmanager
def replacing(path: Path, *, partial: Path | None = None) -> Iterator[IO[bytes]]:
    """Open a draft that takes the place of `path` once it is complete.

    After a failure the draft is deleted, unless it is the file that `partial` names.
    """
    if is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    draft = partial or target.with_name(f".roundel-{os.urandom(8).hex()}.tmp")
    with ExitStack() as cleanup:
        try:
            if target.exists():
                # A rename would get round the protection of a read-only file.
                target.open("ab").close()
            stream = draft.open("xb")
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        if partial is None:
            cleanup.callback(draft.unlink, missing_ok=True)
        with stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
