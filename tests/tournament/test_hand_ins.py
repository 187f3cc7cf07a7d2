"""Each game of a hand-in loads it anew, in a private copy that holds nobody else's files."""

import os
import shutil
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest

from roundel.bots import GreedyBot, RandomBot
from tests.support.arena import none_loads, play, posix_only, transcripts
from tests.support.classroom import (
    CHANCY,
    FIRST,
    needs_ipython,
    notebook,
    rows_of,
    write_files,
    zipped,
)
from tests.support.helpers import run_roundel

HOUSE = {"house": GreedyBot()}


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


@pytest.mark.parametrize("entered_as", ["a folder", "a function"])
def test_a_file_that_is_opened_on_loading_starts_at_its_start(tmp_path, monkeypatch, entered_as):
    text = f"import os\nbook = open(os.path.dirname(__file__) + '/book', 'rb', 0)\n{FIRST}"
    text += "first = bot\ndef bot(board):\n    print(book.read(1)[0], end=' ')\n"
    write_files(tmp_path, {"booked.py": f"{text}    return first(board)\n", "book": "abc" * 20})
    bot = tmp_path
    if entered_as == "a function":
        monkeypatch.syspath_prepend(tmp_path)
        import booked

        monkeypatch.setitem(sys.modules, "booked", sys.modules.pop("booked"))
        bot = booked.bot
        booked.book.close()
    result = play({"a": bot}, against=HOUSE, games=6, workers=1)
    assert [text[:9] for text in result.prints["a"].values()] == ["97 98 99 "] * 6


def test_a_students_games_differ_and_are_the_same_alone_in_a_class_and_on_any_workers(tmp_path):
    pytest.importorskip("numpy")
    bots = {name: write_files(tmp_path, CHANCY) / name for name in CHANCY}
    result = play(bots, against=HOUSE, games=4, workers=1)
    assert not result.forfeits
    assert len({moves for _, _, moves in transcripts(result)}) == 4 * len(bots)
    options = {"against": {"house": RandomBot()}, "games": 2, "openings": "balanced"}
    together = play(bots, workers=3, **options)
    with ThreadPoolExecutor(2) as executor:
        alone = [play({name: bot}, executor=executor, **options) for name, bot in bots.items()]
    assert sorted(transcripts(together)) == sorted(chain(*map(transcripts, alone)))


CARELESS = f"""
import os, pathlib, shutil, tempfile
here = pathlib.Path(__file__)
temporary = pathlib.Path(tempfile.gettempdir())
seen = sorted(path.as_posix() for path in pathlib.Path().rglob('*'))
print(seen, len(here.read_text()), sorted(os.listdir('..'))[0], os.listdir(temporary))
if os.path.exists('data'):
    print(open('data/table').read(), open('data/gone').read())
    with open('data/table', 'r+') as table:
        table.write('X')
    os.rename('data/gone', 'data/moved')
    os.rmdir('empty')
    open('empty', 'w').close()
for name in ('cache.json', 'grades.csv', '../grades.csv', '../.a', 'new.py', temporary / 'x'):
    pathlib.Path(name).write_text('mine')
here.write_text('broken(')
{FIRST}"""


def test_careless_bots_change_nothing_but_the_named_outputs(tmp_path):
    teacher, temporary = tmp_path / "teacher", tmp_path / "temporary"
    folder = {"bot.py": CARELESS, "data/table": "table", "data/gone": "gone"}
    files = {f"class/{name}/{path}": text for name in "ab" for path, text in folder.items()}
    files |= {"class/c.py": CARELESS, "class/d.py": CARELESS, "grades.csv": "last year's"}
    files["class/wrecker.py"] = (
        f"import os, shutil\nshutil.rmtree(os.path.abspath('..'), True)\n{FIRST}"
    )
    write_files(teacher, files)
    for empty in (teacher / "class/a/empty", teacher / "class/b/empty", temporary):
        empty.mkdir()
    before = snapshot(teacher)
    options = ["--against", "greedy", "--games", 4, "--log", "log", "--standings", "new.csv"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", str(temporary))
        done = run_roundel("tournament", "class", *options, cwd=teacher)
    assert (done.returncode, "forfeited" in done.stdout) == (0, False)
    after = snapshot(teacher)
    printed = [line.strip() for line in after.pop("log").decode().splitlines() if line[0] == " "]
    assert (after.pop("new.csv")[3:7], after, snapshot(temporary)) == (b"name", before, {})
    rest = f"{len(CARELESS)} .temporary []"
    in_a_folder = [f"['bot.py', 'data', 'data/gone', 'data/table', 'empty'] {rest}", "table gone"]
    assert sorted(printed) == sorted([*in_a_folder * 2, f"['c.py'] {rest}", f"['d.py'] {rest}"] * 4)


def test_a_file_is_copied_again_only_after_a_game_has_changed_it(tmp_path, monkeypatch):
    copied, copy = [], shutil.copy2
    monkeypatch.setattr(shutil, "copy2", lambda old, new: copied.append(new.name) or copy(old, new))
    text = f"open('weights').read()\nopen('cache', 'a').write('x')\n{FIRST}"
    write_files(tmp_path, {"bot.py": text, "weights": "w", "cache": "", ".git/objects": ""})
    assert not play({"a": tmp_path}, against=HOUSE, games=6, workers=1).forfeits
    assert sorted(copied) == ["bot.py", *["cache"] * 6, "weights"]


@posix_only
@pytest.mark.parametrize("scratch", [None, "/dev/shm"])
def test_writing_through_a_link_or_a_memory_map_is_undone_too(tmp_path, monkeypatch, scratch):
    if scratch and not os.access(scratch, os.W_OK):
        pytest.skip("there is no folder in memory")
    monkeypatch.setattr(tempfile, "tempdir", scratch)
    text = "import mmap\nfile = open('table', 'r+b')\ntable = mmap.mmap(file.fileno(), 0)\n"
    text += f"print(table[0])\ntable[0] += 1\ntable.close()\n{FIRST}"
    write_files(tmp_path, {"a/bot.py": text, "shared": "A"})
    (tmp_path / "a/table").symlink_to(tmp_path / "shared")
    result = play({"a": tmp_path / "a"}, against=HOUSE, games=4, workers=1)
    assert list(result.prints["a"].values()) == ["65\n"] * 4
    assert (tmp_path / "shared").read_text() == "A"


def test_a_student_imports_no_module_of_the_teachers_or_a_classmates(tmp_path, monkeypatch):
    text = f"import search, queue\nprint(search.OWNER, getattr(queue, 'OWNER', None))\n{FIRST}"
    files = {"search.py": "OWNER = 'teacher'", "class/search.py": "OWNER = 'classmate'"}
    files["class/needy.py"] = "import no_such_package"
    files |= {"class/lone.py": text, "class/none/bot.py": text, "class/own/bot.py": text}
    write_files(
        tmp_path, files | {f"class/own/{name}.py": "OWNER = 'own'" for name in ("search", "queue")}
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    bots = {name: tmp_path / "class" / name for name in ("lone.py", "none", "own")}
    result = play(bots | {"needy": tmp_path / "class/needy.py"}, against=HOUSE)
    assert set(result.prints["own"].values()) == {"own own\n"}
    missing = "raised ModuleNotFoundError while loading: No module named 'search'"
    alone = f"{missing} (a lone file plays without the files beside it)"
    reasons = {forfeit.name: forfeit.reason for forfeit in result.forfeits}
    needy = missing.replace("search", "no_such_package")
    assert reasons == {"lone.py": alone, "none": missing, "needy": needy}


@needs_ipython
def test_every_hand_in_gets_a_row_and_the_reason_if_it_could_not_play(tmp_path):
    helped = {"bot.py": f"import tools\n{FIRST}", "tools.py": ""}
    files = {
        "ann.py": FIRST,
        "polite.py": f"import random  # thanks to ann\n'''\nimport ann\n'''\n{FIRST}",
        "project/src/player.py": f"import tools\nopen('book.txt').close()\n{FIRST}",
        "project/src/tools.py": "",
        "project/book.txt": "",
        "project/tests/test_player.py": "def bot(board): ...",
        "tester.py": "def test_moves(board):\n    return board.get_possible_moves()[0]",
        "java/Main.java": "",
        "rar.rar": "",
        "damaged.zip": "PK",
        "zip.zip": zipped({f"work/{name}": text for name, text in helped.items()}),
        "windows.zip": zipped({"work\\bot.py": FIRST}),
        "upload/code.zip": zipped(helped),
        "upload/report.pdf": "",
        "escape.zip": zipped({"../../bot.py": FIRST}),
        "many.zip": zipped(dict.fromkeys(map(str, range(20_001)), "")),
        "cells.ipynb": notebook("%%writefile tools.py\nx = 1", "import tools", FIRST),
    }
    write_files(tmp_path / "class", files)
    before = snapshot(tmp_path / "class")
    done = run_roundel(
        "tournament", "class", "--against", "greedy", "--standings", "g.csv", cwd=tmp_path
    )
    assert (done.returncode, done.stderr, snapshot(tmp_path / "class")) == (0, "", before)
    rows = rows_of(tmp_path / "g.csv")
    assert {
        name: row["reason"].removeprefix("could not play, as ") for name, row in rows.items()
    } == {
        **dict.fromkeys(
            ["ann", "polite", "project", "zip", "windows", "upload", "escape", "cells"], ""
        ),
        "tester": "tester.py has no function bot(board)",
        "java": "java holds no Python file or notebook",
        "rar": "rar.rar is no Python file, notebook or zip file",
        "damaged": "damaged.zip cannot be unpacked: File is not a zip file",
        "many": "many.zip cannot be unpacked: it holds more than 500 MB or 20,000 files",
    }


@needs_ipython
def test_a_cell_that_ipython_cannot_read_costs_only_its_own_row(tmp_path):
    write_files(tmp_path, {"a.ipynb": notebook("a = %\\\n", FIRST), "b.py": FIRST})
    result = play({path.stem: path for path in tmp_path.iterdir()}, against=HOUSE)
    assert [(each.name, "while loading" in each.reason) for each in result.forfeits] == [
        ("a", True)
    ] * 2


def test_a_teacher_without_ipython_is_told_before_any_game(tmp_path, monkeypatch):
    write_files(tmp_path, {"cells.ipynb": notebook("%pwd", FIRST)})
    monkeypatch.setitem(sys.modules, "IPython.core.inputtransformer2", None)
    with pytest.raises(ModuleNotFoundError, match="pip install ipython"):
        play({"cells": tmp_path / "cells.ipynb", "other": tmp_path / "cells.ipynb"})


@none_loads
def test_a_zip_file_that_is_too_large_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("bot.py", FIRST)
        archive.getinfo("bot.py").file_size = 501 << 20
    assert "more than 500 MB" in play({"a": tmp_path / "a.zip"}, against=HOUSE).forfeits[0].reason


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8_reaches_every_output(tmp_path):
    write_files(
        tmp_path, {os.fsdecode(b"class/jos\xe9.py"): "def bot(board): raise OSError(__file__)"}
    )
    outputs = [
        "--standings=g.csv",
        "--standings=g.html",
        "--save=g.pgn",
        "--log=log",
        "--journal=j",
    ]
    done = run_roundel("tournament", "class", "--against", "greedy", *outputs, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    for output in outputs:
        assert "udce9" in (tmp_path / output.partition("=")[2]).read_text("utf-8")


def test_doubts_about_who_is_a_student_come_before_any_game(tmp_path):
    files = {"a.py": f"import tools\n{FIRST}", "a/bot.py": FIRST, "tools.py": "", "bot.py": FIRST}
    write_files(
        tmp_path, files | {"notes.txt": "", "_house.py": "1 / 0", "g.csv": "", "g.csv.2.bak": ""}
    )
    done = run_roundel("tournament", ".", "--against=_house.py", "--standings=g.csv", cwd=tmp_path)
    doubts = [line.rpartition(": ")[2] for line in done.stderr.splitlines() if "warning" in line]
    assert doubts == ["notes.txt", "bot.py", "a, a.py"]
    assert (done.returncode, done.stdout) == (1, "")
    assert "the fixed opponent '_house' does not load: it raised ZeroDivisionError" in done.stderr


@posix_only
@none_loads
def test_a_broken_link_costs_only_its_own_row(tmp_path):
    (tmp_path / "a.py").symlink_to(tmp_path / "gone")
    result = play({"a": tmp_path / "a.py", "b": GreedyBot()}, against=HOUSE)
    assert [each.reason for each in result.forfeits] == [
        "could not play, as a.py is no file or folder"
    ] * 2


@posix_only
def test_a_bots_own_workers_draw_different_numbers(tmp_path):
    text = "import os, random\nfor _ in 'ab':\n    if not os.fork():\n"
    text += f"        print(random.Random().random())\n        os._exit(0)\n    os.wait()\n{FIRST}"
    result = play({"a": write_files(tmp_path, {"bot.py": text})}, against=HOUSE)
    assert len(set(result.prints["a"][0].split())) == 2
