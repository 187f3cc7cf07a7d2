"""Lists a student's files, zipped or not, and finds the bot among them. Nothing is run here."""

import copy
import errno
import filecmp
import json
import posixpath
import re
import stat
import tempfile
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeAlias

MAX_FILES = 20_000
MAX_MB = 500
MAIN_FILES = ("bot.py", "bot.ipynb")
_PYTHON = (".py", ".ipynb")
_CODE = (*_PYTHON, ".c", ".cc", ".cpp", ".cs", ".go", ".jar", ".java", ".js", ".rs")
_ARCHIVES = (".zip", ".7z", ".gz", ".rar", ".tar", ".tgz")
_DEFINES_BOT = re.compile(r"^(def bot\b|bot\s*[=:])", re.MULTILINE)
_TEST = re.compile(r"tests?(_.*)?|.*_tests?|conftest", re.IGNORECASE)
# A folder that holds one of these is a virtual environment.
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_IN_ENVIRONMENT = re.compile(rf"(.+?/)({'|'.join(map(re.escape, _ENVIRONMENT_MARKS))})(/|$)")
_HAS_PASSWORD, _IS_UTF_8, _EXECUTABLE = 1, 0x800, 0o111
_MAX_LINK_BYTES, _MAX_LINKS_IN_A_ROW = 4096, 8
TOP = PurePosixPath()

# The name of each file or folder within a hand-in, and where it is on the disk.
Files: TypeAlias = dict[PurePosixPath, Path]


class NoBot(ValueError):
    """A hand-in has no bot that could be run. The message says why."""

    def as_reason(self) -> str:
        """Return the words that follow a bot's name in the report of its forfeit."""
        return f"could not play, as {self}"


@dataclass(frozen=True)
class BotFile:
    """Names a hand-in: a file, a folder, a zip file, or one student's parts of a download."""

    path: Path
    function: str | None = None
    # Whether it asks for the adapter even as a fixed opponent.
    is_adapted: bool = False
    # The name of each part within the hand-in, and within the download at `path`.
    parts: tuple[tuple[PurePosixPath, PurePosixPath], ...] | None = None

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self.with_function(str(self.path))

    @property
    def title(self) -> str:
        """What to call the bot."""
        return self.with_function(self.path.name if self.path.is_dir() else self.path.stem)

    def with_function(self, text: str) -> str:
        return f"{text}:{self.function}" if self.function else text


class HandIn:
    """The files that a hand-in plays with, or a course's own.

    Attributes:
        name: What its folder is called.
        files: All that the folder holds.
        lone: The one file, if no more was handed in.
        main: The file with the bot, once `find_bot` has chosen it.
        working_folder: Where the bot runs.
        left_out: What was handed in and is not used, each with the reason.
    """

    def __init__(self, file: BotFile, scratch: Path) -> None:
        """List the files, or raise `NoBot`. Zip files are unpacked into `scratch`."""
        path, self._scratch = file.path, scratch
        self.name, self.working_folder = "hand-in", TOP
        self.lone: PurePosixPath | None = None
        self.main: PurePosixPath | None = None
        self.left_out: list[str] = []
        if not (path.is_file() or path.is_dir()):
            raise NoBot(f"{path.name} is no file or folder")
        try:
            if file.parts is not None:
                self.files = self._gather(path, file.parts)
            elif path.is_dir():
                self.name, self.files = path.name, self._list(path)
            else:
                self.lone = None if is_zip(path) else PurePosixPath(path.name)
                self.files = {PurePosixPath(path.name): path}
            self._unpack_sole_zip_file()
            for each in filter(Path.is_file, self.files.values()):
                each.open("rb").close()
        except PermissionError as error:
            raise NoBot(f"{Path(error.filename).name} may not be read") from None

    def find_bot(self, course: "HandIn | None") -> None:
        """Choose `main` and `working_folder`, or raise `NoBot`."""
        if self.lone and self.lone.suffix and not is_python(self.lone):
            raise NoBot(f"{self.lone} is no Python file, notebook or zip file")
        self.main = self.lone or self._main_file(course.files if course else {})
        # An unpacked archive often has it all one folder down.
        while True:
            here = [name for name in self._contents(self.working_folder) if self._is_work(name)]
            if len(here) != 1 or not self.files[here[0]].is_dir():
                return
            self.working_folder = here[0]

    def add_data_of(self, course: "HandIn") -> None:
        """Put the course's data into the working folder, and note which files give way to its."""
        for name, theirs in course.files.items():
            place = self.working_folder / name
            own = self.files.get(place)
            if theirs.is_dir() or place == (self.main or self.lone):
                continue
            if own and not (own.is_file() and filecmp.cmp(own, theirs, shallow=False)):
                self.left_out.append(f"{name} (the course's comes first)")
            # Imports find the course's code elsewhere. Here it could replace a student's answer.
            if not is_code(name):
                self.files = {
                    other: path for other, path in self.files.items() if place not in other.parents
                }
                self.files |= {
                    self.working_folder / part: course.files[part]
                    for part in (name, *name.parents[:-1])
                }

    def code(self) -> list[PurePosixPath]:
        """Return the program files, in any language."""
        return [name for name, path in self.files.items() if is_code(name) and path.is_file()]

    def _main_file(self, course: Files) -> PurePosixPath:
        names = [name for name in self.code() if is_python(name) and not is_private(name.name)]
        if not names:
            raise NoBot(f"{self.name} holds no Python file or notebook")

        def prefer(is_wanted: Callable[[PurePosixPath], bool]) -> None:
            names[:] = list(filter(is_wanted, names)) or names

        prefer(lambda name: not any(map(is_test, name.parts)))
        prefer(lambda name: has_bot(self.files[name], name.name))
        depth = min(len(name.parts) for name in names)
        prefer(lambda name: len(name.parts) == depth)
        prefer(lambda name: name.name.lower() in MAIN_FILES)
        prefer(lambda name: name.name.lower() == "bot.py")
        prefer(lambda name: PurePosixPath(name.name) not in course)
        if len(names) > 1:
            listed = ", ".join(map(str, names))
            raise NoBot(f"the bot in {self.name} could be any of {listed}: call its file bot.py")
        return names[0]

    def _contents(self, folder: PurePosixPath) -> list[PurePosixPath]:
        return [name for name in self.files if name.parent == folder and not is_private(name.name)]

    def _is_work(self, name: PurePosixPath) -> bool:
        return is_program(name) or self.files[name].is_dir()

    def _list(self, folder: Path) -> Files:
        files, waiting = {}, [TOP]
        while waiting:
            for path in sorted((folder / (parent := waiting.pop())).iterdir()):
                name = parent / path.name
                if path.is_file():
                    files[name] = path
                elif path.is_symlink() or not path.is_dir():
                    self.left_out.append(f"{name} (it leads to no file)")
                elif is_environment(path):
                    self.left_out.append(f"{name} (a virtual environment)")
                elif not _is_made_by_a_tool(path.name):
                    files[name] = path
                    waiting.append(name)
                if len(files) > MAX_FILES:
                    raise NoBot(f"{folder.name} holds more than {MAX_FILES:,} files")
        return files

    def _gather(self, path: Path, parts: Sequence[tuple[PurePosixPath, PurePosixPath]]) -> Files:
        folder = path if path.is_dir() else self._unzip(path, [part for _, part in parts])
        files: Files = {}
        for name, part in parts:
            if (folder / part).is_dir():
                files |= {name / own: file for own, file in self._list(folder / part).items()}
            if name != TOP and (folder / part).exists():
                files[name] = folder / part
        return files

    def _unpack_sole_zip_file(self) -> None:
        """Let a zip file stand for its contents, if no other program or folder is beside it."""
        work = list(filter(self._is_work, self._contents(TOP) or self.files))
        if len(work) != 1 or not is_zip(self.files[work[0]]) or work[0].parent != TOP:
            return
        folder = self._unzip(self.files.pop(work[0]), shown=work[0].name)
        inside = [path for path in folder.iterdir() if path.name != ".DS_Store"]
        is_wrapped = len(inside) == 1 and inside[0].is_dir()
        # The name "...zip" must not lead out of a private copy.
        self.name = inside[0].name if is_wrapped else work[0].stem.strip(".") or "zip"
        self.files |= self._list(inside[0] if is_wrapped else folder)

    def _unzip(
        self, path: Path, parts: Sequence[PurePosixPath] | None = None, shown: str = ""
    ) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        with opened_zip(path, shown) as archive:
            members, left_out = _like_a_folder(archive, parts)
            check_size(members.values(), MAX_MB, MAX_FILES)
            self.left_out += left_out
            for name, member in members.items():
                # zipfile unpacks no more than a member claims to hold, and only into `folder`.
                renamed = copy.copy(member)
                renamed.filename = f"{name}/" if member.is_dir() else name
                file = Path(archive.extract(renamed, folder))
                file.chmod(file.stat().st_mode | member.external_attr >> 16 & _EXECUTABLE)
        return folder


@contextmanager
def opened_zip(path: Path, shown: str = "") -> Iterator[zipfile.ZipFile]:
    """Open a zip file, and raise `NoBot` for whatever is wrong with it."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    # Each method of compression has errors of its own.
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise NoBot(f"{shown or path.name} cannot be unpacked: {error}") from None


def named_members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Return the members by the names that they have once they are unpacked."""
    members = {}
    for member in archive.infolist():
        # Some tools on Windows write their own separator.
        name = member.filename = member.filename.replace("\\", "/")
        if not member.flag_bits & _IS_UTF_8 and not name.isascii():
            # macOS and Linux write UTF-8 without saying so, which zipfile takes for DOS text.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        members["/".join(part for part in name.split("/") if part not in ("", ".", ".."))] = member
    members.pop("", None)
    return members


def check_size(members: Collection[zipfile.ZipInfo], megabytes: int, files: int) -> None:
    """Refuse a zip file that would unpack to more than this."""
    if len(members) > files or sum(member.file_size for member in members) > megabytes << 20:
        raise ValueError(f"it holds more than {megabytes:,} MB or {files:,} files")


def _like_a_folder(
    archive: zipfile.ZipFile, parts: Sequence[PurePosixPath] | None
) -> tuple[dict[str, zipfile.ZipInfo], list[str]]:
    """Return what a folder of it or of these parts would list, and what that would leave out."""
    wanted = "" if parts is None else tuple(f"{part}/" for part in parts)
    members = {
        name: member
        for name, member in named_members(archive).items()
        if f"{name}/".startswith(wanted)
    }
    marks = filter(None, map(_IN_ENVIRONMENT.match, members))
    environments = tuple({mark[1] for mark in marks} - set(wanted))
    kept, left_out = {}, {name[:-1]: "a virtual environment" for name in sorted(environments)}
    for name, member in members.items():
        folders = name.split("/")[: None if member.is_dir() else -1]
        if f"{name}/".startswith(environments) or any(map(_is_made_by_a_tool, folders)):
            continue
        if member.flag_bits & _HAS_PASSWORD:
            raise ValueError("it has a password")
        if target := _follow_links(archive, members, name):
            kept[name] = target
        else:
            left_out[name] = "it leads to no file"
    return kept, [f"{name} ({reason})" for name, reason in left_out.items()]


def _follow_links(
    archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo], name: str
) -> zipfile.ZipInfo | None:
    """Return a member, or the file among the members that it is a link to."""
    member = members.get(name)
    for _ in range(_MAX_LINKS_IN_A_ROW):
        if not member or not stat.S_ISLNK(member.external_attr >> 16):
            return member
        with archive.open(member) as link:
            target = link.read(_MAX_LINK_BYTES).decode(errors="replace")
        name = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
        member = members[name] if name in members and not members[name].is_dir() else None
    return None


def _is_made_by_a_tool(folder: str) -> bool:
    return folder.startswith(".") or folder in ("__pycache__", "__MACOSX")


def is_environment(folder: Path) -> bool:
    """Return whether a folder is a virtual environment."""
    return any((folder / mark).exists() for mark in _ENVIRONMENT_MARKS)


def is_private(name: str) -> bool:
    """Return whether a name is hidden, or begins with an underscore."""
    return name.startswith((".", "_"))


def is_python(name: PurePosixPath | Path) -> bool:
    """Return whether this names a Python file or a notebook."""
    return name.suffix.lower() in _PYTHON


def is_notebook(name: PurePosixPath | Path) -> bool:
    """Return whether this names a Jupyter notebook."""
    return name.suffix.lower() == ".ipynb"


def is_code(name: PurePosixPath | Path) -> bool:
    """Return whether this names a program file, in any usual language."""
    return name.suffix.lower() in _CODE


def is_program(name: PurePosixPath | Path) -> bool:
    """Return whether this names a program file or an archive."""
    return name.suffix.lower() in (*_CODE, *_ARCHIVES)


def is_zip(path: Path) -> bool:
    """Return whether this is a zip file."""
    return path.suffix.lower() == ".zip" and path.is_file()


def is_test(name: str) -> bool:
    """Return whether this names a test, or a file or a folder of tests."""
    return bool(_TEST.fullmatch(name.removesuffix(".py")))


def has_bot(path: Path, name: str) -> bool:
    """Return whether a Python file or a notebook is called bot, or defines `bot`."""
    if name.lower() in MAIN_FILES:
        return True
    # Loading it will report what is wrong with it.
    with suppress(OSError, ValueError):
        if is_notebook(path):
            return any(map(_DEFINES_BOT.search, read_cells(path).values()))
        return bool(_DEFINES_BOT.search(path.read_text("utf-8-sig", "replace")))
    return False


def read_cells(path: Path) -> dict[str, str]:
    """Return each code cell of a notebook, under a name for tracebacks."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return {
            f"{path}, cell {number}": re.sub("\r\n?", "\n", "".join(cell["source"]))
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        reason = error if isinstance(error, ValueError) else "it has no list of cells"
        raise NoBot(f"{path.name} is not a Jupyter notebook: {reason}") from None
