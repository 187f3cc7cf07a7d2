"""Hand-ins that come as zip files."""

import errno
import zipfile
from pathlib import Path

from roundel.bots._folders import MAX_FILES, contents, may_be_hand_in
from roundel.bots._notebooks import NoBot

_MAX_MB = 500
_EXECUTABLE = 0o111


def unpacked(hand_in: Path, scratch: Path) -> Path:
    """Return a hand-in as it is, or else a new folder in `scratch` with what its zip file holds.

    A course's web site may put each student's zip file into a folder, which then stands for it.
    """
    files = list(filter(may_be_hand_in, contents(hand_in))) if hand_in.is_dir() else [hand_in]
    if len(files) != 1 or files[0].suffix.lower() != ".zip" or not files[0].is_file():
        return hand_in
    # The name "...zip" must not lead out of `scratch`.
    folder = scratch / (files[0].stem.strip(".") or "zip")
    folder.mkdir()
    try:
        _extract(files[0], folder)
    # Each method of compression has errors of its own.
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise NoBot(f"{files[0].name} cannot be unpacked: {error}") from None
    inside = [path for path in folder.iterdir() if path.name not in ("__MACOSX", ".DS_Store")]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else folder


def _extract(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        # zipfile unpacks no more than the size that a member claims, and nothing outside `folder`.
        if len(members) > MAX_FILES or sum(each.file_size for each in members) > _MAX_MB << 20:
            raise ValueError(f"it holds more than {_MAX_MB} MB or {MAX_FILES:,} files")
        for member in members:
            if member.flag_bits & 1:
                raise ValueError("it has a password")
            # Some tools on Windows write their own separator.
            member.filename = member.filename.replace("\\", "/")
            file = Path(archive.extract(member, folder))
            file.chmod(file.stat().st_mode | member.external_attr >> 16 & _EXECUTABLE)
