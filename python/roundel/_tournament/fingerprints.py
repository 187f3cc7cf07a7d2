"""Tells whether a bot is the one that played a game in the journal."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

from roundel._tournament.isolation.packing import file_of
from roundel._tournament.isolation.pickling import Pickler
from roundel.bots._folders import own_files

_CHUNK = 1 << 20


def fingerprint(bot: object) -> str:
    """Return a digest of a hand-in's files, or of a callable's code and data.

    It is the same wherever the files are, and in every run of a script.
    """
    digest = hashlib.sha256()
    if file := file_of(bot):
        digest.update((file.name or "").encode())
        # A hand-in that cannot be read is reported when it is to play.
        with suppress(OSError, ValueError):
            for path in own_files(file.path) if file.path.is_dir() else [file.path]:
                digest.update(os.fsencode(path.relative_to(file.path).as_posix()) + b"\0")
                digest.update(_digest_of(path))
    else:
        pickler = _StablePickler()
        digest.update(pickler.dumps(bot))
        for module in sorted(pickler.imported_modules(), key=lambda module: module.__name__):
            digest.update(_digest_of(Path(getattr(module, "__file__", None) or "")))
    return digest.hexdigest()[:16]


def _digest_of(path: Path) -> bytes:
    digest = hashlib.sha256()
    if path.is_file():
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                digest.update(chunk)
    return digest.digest()


class _StablePickler(Pickler):
    """Leaves out what differs from run to run. Its pickles cannot be loaded."""

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, CodeType):
            # A notebook's cell has a new file name in each kernel.
            return value.co_code, value.co_consts, value.co_names
        if type(value) in (set, frozenset):
            return sorted(value, key=repr)
        # Equal strings would otherwise be pickled differently if they are not one object.
        return value.encode(errors="surrogatepass") if type(value) is str else None

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, type) and reduced is not NotImplemented:
            # cloudpickle gives each class that it copies a random number.
            return tuple, ([value.__qualname__, value.__bases__],), *reduced[2:]
        return reduced
