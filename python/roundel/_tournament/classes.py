"""Who the students are: in a folder of hand-ins, or in the download of a course system."""

import os
import re
import unicodedata
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from roundel._support.encodings import decode
from roundel._support.files import BACKUP_ENDING
from roundel.bots._runner.hand_ins import (
    MAIN_FILES,
    BotFile,
    NoBot,
    check_size,
    has_bot,
    is_environment,
    is_private,
    is_program,
    is_python,
    is_test,
    is_zip,
    named_members,
    opened_zip,
)

MAX_BOTS = 256
_MAX_DOWNLOAD_MB = 5_000
_MAX_DOWNLOAD_FILES = 50_000
_MAX_RECEIPT_BYTES = 1 << 20

# Canvas's lib/content_zipper.rb. Names are in lower case. An anonymous student has none, and an ID
# with letters.
_CANVAS = re.compile(
    r"(?:(?=(?:LATE_)?anon_)|(?P<name>(?:[^\WA-Z]|-)*?)_)(?P<late>LATE_|late_)?(?P<id>\d+|anon_[^\W_]+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|text\.html|link\.html)"
)
# What Canvas adds to the name of a file that the student has uploaded before.
_CANVAS_REPEAT = re.compile(r"-(\d{1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.|$)")
# Moodle's mod/assign/classes/downloader.php. The default group has no ID.
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)"
)
# Blackboard's "Assignment File Download". Each attempt has a receipt, which names the student.
_BLACKBOARD = re.compile(r"(?P<who>.+_.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)")
_RECEIPT_NAME = re.compile(r"Name:(?P<name>.{1,500})\((?P<id>[^()\n]{1,500})\)")
_RECEIPT_FILE = re.compile(r"^[ \t]*Original filename: (.+)\n[ \t]*Filename: (.+)", re.MULTILINE)


@dataclass(frozen=True)
class Student(BotFile):
    """A hand-in, with what a download says about it."""

    id: str = ""
    late: bool | None = None
    left_out: tuple[str, ...] = ()


@dataclass
class Roster:
    """Bots with their names, which need not differ yet, and notes on what is nobody's."""

    entries: list[tuple[str, object]] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def by_name(self, taken: Collection[str] = ()) -> dict[str, object]:
        """Return the bots by name. Folders tell files of one name apart, and numbers the rest."""
        uses = Counter(name for name, _ in self.entries)
        bots: dict[str, object] = {}
        downloads: dict[tuple[str, str], Path] = {}
        for name, bot in self.entries:
            if isinstance(bot, Student):
                if (first := downloads.setdefault((name, bot.id), bot.path)) != bot.path:
                    raise ValueError(f"{name} is in both {first} and {bot.path}: keep the newer")
            elif uses[name] > 1 and isinstance(bot, BotFile):
                name = f"{bot.path.parent.name}/{name}"
            used = {*bots, *taken}
            candidates = (name, *(f"{name} ({number + 2})" for number in range(len(used))))
            bots[next(candidate for candidate in candidates if candidate not in used)] = bot
        return bots


class _Upload(NamedTuple):
    """What a course system's name for a file or a folder says."""

    # The same for all of one student's.
    owner: str
    name: str
    id: str
    late: bool | None
    # The same for all of one attempt, and the latest upload has the greatest `time`.
    attempt: str
    time: int
    # The student's own name for it: TOP for a folder of files, and None for what is no file.
    own_name: PurePosixPath | None
    entry: PurePosixPath


def is_class(path: Path, has_adapter: bool) -> bool:
    """Return whether a folder or a zip file holds a class, and not one student's work."""
    if not path.is_dir():
        return _is_zipped_download(path)
    work = [each for each in path.iterdir() if _is_work(each) and not is_test(each.name)]
    others = [each for each in work if each.name.lower() not in MAIN_FILES]
    if len(others) == len(work) or any(has_adapter or _may_have_bot(each) for each in others):
        return True
    _say(f"{path} is taken as one student's work, which has these beside its bot", others)
    return False


def read_class(path: Path, has_adapter: bool, teachers: Collection[Path] = ()) -> Roster:
    """Return a class's hand-ins, and say now wherever it is unclear who is a student.

    The `teachers` own files are no hand-ins, even if they lie among them. With an adapter, a file
    of any kind may be one.
    """
    if is_zip(path):
        with _zipped_entries(path) as (entries, read):
            roster = _read_download(path, entries, read)
        strays = [Path(entry) for entry in entries if not _parse(entry)]
        roster.left_out += [f"{each.name} (it has no student's name)" for each in strays]
        _say(f"these have no student's name, and get no row in {path}", strays)
    else:
        roster = _read_folder(path, has_adapter, teachers)
    if not roster.entries:
        raise ValueError(f"there are no hand-ins in {path}")
    if len(roster.entries) > MAX_BOTS:
        raise ValueError(f"{path} has {len(roster.entries):,} students; the most is {MAX_BOTS}")
    return roster


def _read_folder(folder: Path, has_adapter: bool, teachers: Collection[Path]) -> Roster:
    known = set(map(os.path.realpath, teachers))
    paths = [
        path
        for path in sorted(folder.iterdir())
        if re.sub(f"{BACKUP_ENDING}$", "", os.path.realpath(path)) not in known
        and not _is_hidden(path.name)
    ]
    uploads = [path for path in paths if _parse(PurePosixPath(path.name))]
    # A stray paper whose name happens to fit does not make a download.
    if not any(map(_is_work, uploads)) and uploads != paths:
        uploads = []
    entries = [PurePosixPath(path.name) for path in uploads]
    roster = _read_download(folder, entries, lambda entry: (folder / entry).read_bytes())
    is_download, hand_ins, papers = bool(uploads), [], []
    for path in sorted(set(paths) - set(uploads)):
        if is_private(path.name):
            roster.left_out.append(f"{path.name} (its name begins with _)")
        elif _is_zipped_download(path):
            inner = read_class(path, has_adapter)
            roster.entries += inner.entries
            roster.left_out += inner.left_out
        elif _is_work(path) or (has_adapter and not is_download):
            hand_ins.append(path)
        else:
            roster.left_out.append(f"{path.name} (it is no program, folder or archive)")
            papers.append(path)
    files = [BotFile(Path(os.path.abspath(path))) for path in hand_ins]
    uses = Counter(file.title for file in files)
    roster.entries += [
        (file.title if uses[file.title] == 1 and file.title.strip() else file.path.name, file)
        for file in files
    ]
    _say(f"these are no programs, folders or archives, and get no row in {folder}", papers)
    _say(
        "these are not named as the download's files are, and each gets a row",
        hand_ins * is_download,
    )
    _say(
        f"{folder} is taken as a class (NAME={folder} is one student), though it holds",
        [
            path
            for path in hand_ins
            if path.name.lower() in (*MAIN_FILES, "src") or is_test(path.name)
        ],
    )
    _say(
        "these may be from one student, and each gets a row",
        [file.path for file in files if uses[file.title] > 1],
    )
    return roster


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__"))


def _is_work(path: Path) -> bool:
    return not is_private(path.name) and (path.is_dir() or is_program(path))


def _may_have_bot(path: Path) -> bool:
    if _parse(PurePosixPath(path.name)):
        return True
    if not path.is_dir():
        return has_bot(path, path.name) if is_python(path) else is_zip(path)
    inside = (each for each in path.iterdir() if _is_work(each) and not each.is_symlink())
    return not is_environment(path) and any(map(_may_have_bot, inside))


def _say(doubt: str, paths: list[Path]) -> None:
    if paths:
        warnings.warn(f"{doubt}: {', '.join(path.name for path in paths)}", stacklevel=1)


def _is_zipped_download(path: Path) -> bool:
    """Return whether a course system has named every program and folder in a zip file."""
    if not is_zip(path):
        return False
    # Whatever is wrong with a student's zip file is reported in that student's row.
    with suppress(NoBot), _zipped_entries(path, is_checked=False) as (entries, _):
        work = [entry for entry, is_folder in entries.items() if is_folder or is_program(entry)]
        return bool(entries) and all(map(_parse, work or entries))
    return False


@contextmanager
def _zipped_entries(
    path: Path, *, is_checked: bool = True
) -> Iterator[tuple[dict[PurePosixPath, bool], Callable[[PurePosixPath], bytes]]]:
    """Give what lies at the top of a zip file, whether each is a folder, and a way to read it."""
    with opened_zip(path) as archive:
        if is_checked:
            check_size(archive.infolist(), _MAX_DOWNLOAD_MB, _MAX_DOWNLOAD_FILES)
        members = named_members(archive)
        # A download that was unpacked and zipped again has it all one folder down.
        for depth in (1, 2):
            found = {}
            for name, member in members.items():
                parts = name.split("/", depth)
                if len(parts) >= depth and not any(map(_is_hidden, parts[:depth])):
                    found["/".join(parts[:depth])] = member.is_dir() or len(parts) > depth
            if len(found) != 1 or _parse(PurePosixPath(*found)):
                break
        entries = {PurePosixPath(name): found[name] for name in sorted(found)}

        def read(entry: PurePosixPath) -> bytes:
            with archive.open(members[str(entry)]) as file:
                return file.read(_MAX_RECEIPT_BYTES)

        yield entries, read


def _parse(entry: PurePosixPath) -> _Upload | None:
    """Return what the name of a download's file says, if a course system gave it."""
    text = unicodedata.normalize("NFC", entry.name)
    if found := _MOODLE.fullmatch(text):
        own_name = PurePosixPath(found["file"]) if found["kind"] == "file" else None
        name, number = found["name"], found["id"] or ""
        return _Upload(number or name, name, number, None, "", 0, own_name, entry)
    if found := _BLACKBOARD.fullmatch(text):
        own_name = PurePosixPath(found["file"]) if found["file"] else None
        user, time = found["who"].rpartition("_")[2], int(found["time"].replace("-", ""))
        return _Upload(found["who"], user, user, None, found["time"], time, own_name, entry)
    if found := _CANVAS.fullmatch(text):
        own_name = PurePosixPath(found["file"]) if found["file"] else None
        name, number, late = found["name"] or "anonymous", found["id"], bool(found["late"])
        time = int((found["upload"] or "0")[:30])
        return _Upload(number, name, number, late, str(late), time, own_name, entry)
    return None


def _read_download(
    path: Path, entries: Iterable[PurePosixPath], read: Callable[[PurePosixPath], bytes]
) -> Roster:
    by_owner = defaultdict(list)
    for upload in filter(None, map(_parse, entries)):
        by_owner[upload.owner].append(upload)
    path = Path(os.path.abspath(path))
    return Roster([_student(path, uploads, read) for _, uploads in sorted(by_owner.items())])


def _student(
    path: Path, uploads: list[_Upload], read: Callable[[PurePosixPath], bytes]
) -> tuple[str, Student]:
    """Put the files of a student's latest attempt together, under their own names."""
    latest, *_ = uploads = sorted(uploads, key=lambda upload: upload.time, reverse=True)
    name, number, own_names = latest.name, latest.id, {}
    for upload in uploads:
        is_receipt = not upload.own_name and _BLACKBOARD.fullmatch(upload.entry.name)
        if is_receipt and upload.attempt == latest.attempt:
            receipt = decode(read(upload.entry))
            if found := _RECEIPT_NAME.match(receipt):
                name, number = found["name"], found["id"]
            own_names = {new.strip(): own.strip() for own, new in _RECEIPT_FILE.findall(receipt)}
    parts: dict[PurePosixPath, PurePosixPath] = {}
    left_out = []
    for upload in uploads:
        if upload.own_name is None:
            if not _BLACKBOARD.fullmatch(upload.entry.name):
                left_out.append(f"{upload.entry.name} (it is no uploaded file)")
            continue
        names = _names_for(upload, own_names.get(upload.entry.name))
        names = [each for each in names if each not in parts and each.name != ".."]
        if names and upload.attempt == latest.attempt:
            parts |= dict.fromkeys(names, upload.entry)
        else:
            left_out.append(f"{upload.entry.name} (an earlier attempt)")
    return name.strip() or "unnamed", Student(
        path, parts=tuple(parts.items()), id=number, late=latest.late, left_out=tuple(left_out)
    )


def _names_for(upload: _Upload, on_receipt: str | None) -> list[PurePosixPath]:
    """Return what a file is called in the hand-in."""
    assert upload.own_name is not None
    if on_receipt:
        return [PurePosixPath(re.split(r"[/\\]", on_receipt)[-1] or upload.own_name)]
    if upload.late is None:
        return [upload.own_name]
    first_name = PurePosixPath(_CANVAS_REPEAT.sub("", upload.own_name.name) or upload.own_name)
    # The student's own name may have been weights-2.npy, so data is there under both names.
    return [first_name] if is_program(first_name) else [first_name, upload.own_name]
