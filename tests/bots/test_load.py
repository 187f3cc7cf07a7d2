"""`bots.load`: names, files, notebooks and students' folders."""

import math
import os
import pickle
import sys
import traceback
from types import ModuleType

import pytest

from roundel import OthelloBoard, bots
from tests.support.arena import against_random
from tests.support.classroom import FIRST, folder_bot, notebook, write_files

START = OthelloBoard()


@pytest.fixture
def load(tmp_path):
    return lambda name, files: bots.load(write_files(tmp_path, files) / name)


def test_names_give_built_in_bots():
    loaded = [repr(bots.load(name)) for name in ("random", "Engine:3", "mcts:50")]
    assert loaded == ["RandomBot()", "EngineBot(level=3)", "MctsBot(playouts=50)"]
    with pytest.raises(ValueError, match=r"'absent\.py' is not a file or a bot"):
        bots.load("absent.py")


def test_a_files_bot_gets_its_time_and_can_be_pickled_and_entered(load):
    text = f"{FIRST}def timed(board, time_left):\n    return time_left\n"
    timed = pickle.loads(pickle.dumps(load("mine.py:timed", {"mine.py": text})))
    assert (timed(START), timed(START, 3)) == (math.inf, 3)
    assert not against_random(load("mine.py", {})).forfeits


def test_students_keep_their_own_helpers_and_data_and_leave_no_trace(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "helpers", teachers := ModuleType("helpers"))
    before = os.getcwd(), sys.path.copy()
    front, back = load("a", folder_bot("a", 0)), load("b", folder_bot("b", -1))
    assert [bot(START).notation for bot in (front, back, front)] == ["d3", "e6", "d3"]
    assert (os.getcwd(), sys.path, sys.modules["helpers"]) == (*before, teachers)


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": FIRST, "old.py": "def bot(board): ..."},
        {"bot.ipynb": notebook(FIRST), "old.py": "def bot(board): ..."},
        {"mine.py": FIRST, "plots.py": "1 / 0", ".ipynb_checkpoints/bot.py": "1 / 0"},
        {"mine.py": f"import tools\n{FIRST.replace('bot', 'choose')}", "tools.py": ""},
        {"project/MINE.PY": FIRST, "__MACOSX/bot.py": "1 / 0"},
    ],
)
def test_the_bot_in_a_folder_is_found(load, files):
    assert load("", files)(START).notation == "d3"


@pytest.mark.parametrize(
    ("name", "files", "words"),
    [
        ("", {"one.py": FIRST, "two.py": FIRST}, r"any of one\.py, two\.py: call its file bot\.py"),
        ("", {"essay.txt": ""}, "holds no Python file or notebook"),
        ("a.ipynb", {"a.ipynb": FIRST}, r"a\.ipynb is not a Jupyter notebook"),
        ("a.ipynb", {"a.ipynb": "[]"}, "no list of cells"),
        ("a.ipynb", {"a.ipynb": notebook("x = 1")}, r"a\.ipynb has no function bot"),
    ],
)
def test_a_hand_in_without_a_bot_says_why(load, name, files, words):
    with pytest.raises(ValueError, match=words):
        load(name, files)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_notebook_runs_without_its_magics_and_keeps_what_only_looks_like_them(tmp_path, encoding):
    cells = [
        "!pip install roundel \\\n  --quiet\n%load_ext autoreload\npip install numpy",
        "%%bash\necho it's not Python",
        "%%time\nrest = (7\n% 4)\nif rest:\n    !echo don't\nfiles = !ls\nlen?\ndisplay(rest)",
        "text = '''\r\n%d é\r\n!'''",
        "def bot(board):\n    return rest, text, open('data.txt').read()",
        "if __name__ == '__main__':\n    1 / 0",
    ]
    (tmp_path / "data.txt").write_text("beside")
    (tmp_path / "mine.ipynb").write_text(notebook(*cells), encoding=encoding)
    assert bots.load(tmp_path / "mine.ipynb")(START) == (3, "\n%d é\n!", "beside")


def test_a_traceback_names_the_cell_and_shows_its_line(load):
    with pytest.raises(KeyError) as caught:
        load("mine.ipynb", {"mine.ipynb": notebook(FIRST, "%pwd\n{}['mine']")})
    shown = "".join(traceback.format_exception(caught.value))
    assert "mine.ipynb, cell 3\", line 2, in <module>\n    {}['mine']" in shown
