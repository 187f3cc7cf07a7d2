"""The downloads of Canvas, Moodle and Blackboard, and zip files of any kind."""

import stat
import zipfile

import pytest

from roundel._tournament.classes import is_class, read_class
from roundel.bots._runner.hand_ins import BotFile, HandIn
from tests.support.arena import play, posix_only
from tests.support.classroom import FIRST, write_files, zipped

HELPED = f"import tools\nopen('book.txt').close()\n{FIRST}"


def receipt(name, user, *files):
    listed = "".join(f"\tOriginal filename: {own}\r\n\tFilename: {new}\r\n" for own, new in files)
    return f"Name: {name} ({user})\r\nAssignment: Lab_2\r\n\r\nFiles:\r\n{listed}"


EARLY, LATER = (f"Lab_2_s_1_attempt_2026-03-0{day}-10-00-00" for day in (1, 2))
# Each download, and the name, ID, lateness and files of each of its students.
DOWNLOADS = {
    "Canvas": (
        {
            "onestudent_71_901_bot.py": "1 / 0",
            "onestudent_71_911_bot-1.py": HELPED,
            "onestudent_71_912_tools-2.py": "",
            "onestudent_71_913_book-1.txt": "",
            "onestudent_72_902_old.py": "1 / 0",
            "onestudent_LATE_72_920_my_2_3_bot.py": FIRST,
            "élèvedeux_73_903_work.zip": zipped({"work/bot.py": FIRST}),
            "élèvedeux_73_904_report.pdf": "",
            "silent_74_text.html": "",
            "LATE_anon_aB3x9_905_bot.py": FIRST,
        },
        [
            ("onestudent", "71", False, ["book-1.txt", "book.txt", "bot.py", "tools.py"]),
            ("onestudent (2)", "72", True, ["my_2_3_bot.py"]),
            ("élèvedeux", "73", False, ["bot.py", "report.pdf"]),
            ("silent", "74", False, []),
            ("anonymous", "anon_aB3x9", True, ["bot.py"]),
        ],
    ),
    "Moodle": (
        {
            "Student One_51_assignsubmission_file_/bot.py": HELPED,
            "Student One_51_assignsubmission_file_/tools.py": "",
            "Student One_51_assignsubmission_file_/book.txt": "",
            "Student One_51_assignsubmission_onlinetext_/onlinetext.html": "",
            "Élève Deux_52_assignsubmission_file/work.zip": zipped({"bot.py": FIRST}),
            "Student Flat_53_assignsubmission_file_my_bot-1.py": FIRST,
            "silent_54_assignsubmission_onlinetext/onlinetext.html": "",
        },
        [
            ("Student One", "51", None, ["book.txt", "bot.py", "tools.py"]),
            ("Élève Deux", "52", None, ["bot.py"]),
            ("Student Flat", "53", None, ["my_bot-1.py"]),
            ("silent", "54", None, []),
        ],
    ),
    "Blackboard": (
        {
            f"{EARLY}.txt": receipt("Student One", "s_1"),
            f"{EARLY}_old.py": "1 / 0",
            f"{LATER}.txt": receipt("Student One", "s_1", ("tools.py", f"{LATER}_tools(1).py")),
            f"{LATER}_bot.py": HELPED,
            f"{LATER}_tools(1).py": "",
            f"{LATER}_book.txt": "",
            "Lab_2_s2_attempt_2026-03-01-09-00-00.txt": receipt("silent", "s2"),
        },
        [
            ("silent", "s2", None, []),
            ("Student One", "s_1", None, ["book.txt", "bot.py", "tools.py"]),
        ],
    ),
}


def pack(folder, files, form):
    if form == "unpacked":
        return write_files(folder / "class", files)
    files = {f"Lab 2/{name}" if form == "zipped again" else name: files[name] for name in files}
    write_files(folder, {"class/download.zip": zipped(files)})
    return folder / "class" if form == "in a folder" else folder / "class/download.zip"


@pytest.mark.parametrize("form", ["unpacked", "zipped", "zipped again", "in a folder"])
@pytest.mark.parametrize("system", DOWNLOADS)
def test_each_student_has_the_latest_attempt_under_its_own_names(tmp_path, system, form):
    files, expected = DOWNLOADS[system]
    path = pack(tmp_path, files, form)
    assert is_class(path, has_adapter=False)
    assert [
        (name, each.id, each.late, sorted(map(str, HandIn(each, tmp_path).files)))
        for name, each in read_class(path, has_adapter=False).by_name().items()
    ] == expected


@pytest.mark.parametrize("system", DOWNLOADS)
def test_a_download_plays_and_says_what_it_left_out(tmp_path, system):
    result = play(pack(tmp_path, DOWNLOADS[system][0], "zipped"), against={"house": "greedy"})
    assert {forfeit.name for forfeit in result.forfeits} == {"silent"}
    left_out = {
        "Canvas": "for onestudent: onestudent_71_901_bot.py (an earlier attempt)",
        "Moodle": "for Student One: Student One_51_assignsubmission_onlinetext_ (it is no upl",
        "Blackboard": f"for Student One: {EARLY}_old.py (an earlier attempt)",
    }
    assert f"Left out {left_out[system]}" in str(result)


def test_a_file_that_is_added_to_a_download_is_named(tmp_path):
    write_files(tmp_path, {"a_1_2_bot.py": FIRST, "emailed.py": FIRST, "_own.py": ""})
    with pytest.warns(UserWarning, match=r"not named as the download's files are.*: emailed\.py"):
        roster = read_class(tmp_path, has_adapter=False)
    assert list(roster.by_name()) == ["a", "emailed"]
    assert roster.left_out == ["_own.py (its name begins with _)"]


def test_a_student_in_two_downloads_is_not_graded_twice(tmp_path):
    write_files(tmp_path, {"a_1_2_bot.py": FIRST, "download.zip": zipped({"a_1_2_bot.py": FIRST})})
    with pytest.raises(ValueError, match=r"a is in both .* and .*download\.zip"):
        play(tmp_path, against={"house": "greedy"})


def test_a_students_zip_file_may_have_been_unpacked_in_the_download(tmp_path):
    files = {"a_1_2_work.zip": zipped({"bot.py": FIRST}), "a_1_2_work/bot.py": FIRST}
    result = play(write_files(tmp_path, files), against={"house": "greedy"})
    assert (result.forfeits, list(result.hand_ins["a"]["files"])) == ([], ["work/bot.py"])


def test_a_students_own_zip_file_is_no_class(tmp_path):
    write_files(tmp_path, {"a.zip": zipped({"agent.py": FIRST, "run_2026_3_log.py": ""})})
    assert not is_class(tmp_path / "a.zip", has_adapter=False)


@pytest.mark.parametrize("mark", ["pyvenv.cfg", "conda-meta/history"])
def test_a_virtual_environment_does_not_make_a_students_folder_a_class(tmp_path, mark):
    write_files(tmp_path, {"bot.py": FIRST, f"env/{mark}": "", "env/lib/chat/bot.py": ""})
    with pytest.warns(UserWarning, match="is taken as one student's work"):
        assert not is_class(tmp_path, has_adapter=False)


def test_a_download_past_the_limits_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "large.zip", "w") as archive:
        archive.writestr("a_1_2_bot.py", FIRST)
        archive.getinfo("a_1_2_bot.py").file_size = 5001 << 20
    with pytest.raises(ValueError, match="more than 5,000 MB or 50,000 files"):
        play(tmp_path / "large.zip", against={"house": "greedy"})
    write_files(tmp_path, {"many.zip": zipped({f"a_{n}_1_bot.py": "" for n in range(257)})})
    with pytest.raises(ValueError, match="has 257 students; the most is 256"):
        play(tmp_path / "many.zip", against={"house": "greedy"})


class Unflagged(zipfile.ZipInfo):
    """Writes its name as macOS does: in UTF-8, without the flag that says so."""

    def _encodeFilenameFlags(self):
        return self.filename.encode(), self.flag_bits


@posix_only
def test_a_zip_file_lists_as_its_folder_does(tmp_path):
    files = {"bot.py": FIRST, "données/é.txt": "é", ".git/HEAD": "", "env/pyvenv.cfg": ""}
    folder = write_files(tmp_path / "work", files | {"env/lib/bot.py": "", "big/x": ""})
    links = {"book": "données/é.txt", "again": "book", "data": "données", "gone": "../absent"}
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        for path in filter(lambda path: path.is_file(), folder.rglob("*")):
            archive.writestr(Unflagged(path.relative_to(tmp_path).as_posix()), path.read_bytes())
        archive.getinfo("work/env/lib/bot.py").file_size = 600 << 20
        for name, target in links.items():
            (folder / name).symlink_to(target)
            (link := Unflagged(f"work/{name}")).external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(link, target)

    def listing(path):
        hand_in = HandIn(BotFile(path), tmp_path)
        contents = {
            str(name): file.is_file() and file.read_bytes() for name, file in hand_in.files.items()
        }
        return (
            hand_in.name,
            contents,
            sorted(note.removeprefix("work/") for note in hand_in.left_out),
        )

    name, contents, left_out = listing(tmp_path / "work.zip")
    assert (name, contents, left_out) == listing(folder)
    assert (contents["again"], left_out[1]) == ("é".encode(), "env (a virtual environment)")
