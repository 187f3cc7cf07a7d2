"""`bots.load`: names, files, notebooks and students' folders."""

import math
import os
import pickle
import re
import sys
import traceback
from importlib.metadata import version
from types import ModuleType

import pytest

from roundel import OthelloBoard, bots, play_game
from tests.support.arena import (
    against_random,
    assert_all_end,
    play,
    posix_only,
    start_script,
    transcripts,
    wait_until,
)
from tests.support.classroom import FIRST, folder_bot, needs_ipython, notebook, write_files, zipped

START = OthelloBoard()


@pytest.fixture
def load(tmp_path):
    return lambda name, files: bots.load(write_files(tmp_path, files) / name)


def test_names_give_built_in_bots():
    loaded = [repr(bots.load(name)) for name in ("random", "Engine:3", "mcts:50")]
    assert loaded == ["RandomBot()", "EngineBot(level=3)", "MctsBot(playouts=50)"]
    loaded = [repr(bots.load(name)) for name in ("engine:depth=4", "engine:time=0.05,book=no")]
    assert loaded == ["EngineBot(depth=4)", "EngineBot(time=0.05, book=False)"]
    with pytest.raises(ValueError, match="'deep' is not a setting: choose from level, depth"):
        bots.load("engine:deep=4")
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
        {"mine.py": f"import tools\n{FIRST}", "tools.py": ""},
        {"mine.py": f"{FIRST.replace('bot', 'choose')}def test_it(): ...\ndef main(): ..."},
        {"src/bot.py": f"from src import tools\n{FIRST}", "src/tools.py": "", "setup.py": "1 / 0"},
        {"game/__init__.py": "", "game/ai.py": f"from . import x\n{FIRST}", "game/x.py": ""},
        {"upload.zip": zipped({"work/bot.py": FIRST}), "report.pdf": ""},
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
@needs_ipython
def test_a_notebook_runs_without_its_magics_and_keeps_what_only_looks_like_them(tmp_path, encoding):
    cells = [
        "!pip install roundel \\\n  --quiet\n%load_ext autoreload",
        "pip install numpy",
        "%%bash\necho it's not Python",
        "%%time\nrest = (7\n% 4)\nif rest:\n    !echo don't\nfiles = !ls\nlen?\ndisplay(rest)",
        "text = '''\r\n%d é\r\n!'''",
        "def bot(board):\n    return rest, text, open('data.txt').read()",
        "if __name__ == '__main__':\n    1 / 0",
    ]
    (tmp_path / "data.txt").write_text("beside")
    (tmp_path / "mine.ipynb").write_text(notebook(*cells), encoding=encoding)
    assert bots.load(tmp_path)(START) == (3, "\n%d é\n!", "beside")


@needs_ipython
def test_a_traceback_names_the_cell_and_shows_its_line(load):
    with pytest.raises(KeyError) as caught:
        load("mine.ipynb", {"mine.ipynb": notebook(FIRST, "%pwd\n{}['mine']")})
    shown = "".join(traceback.format_exception(caught.value))
    # IPython names the frame, and its lowest version has another name for it.
    frame = r"<cell line: \d>" if version("ipython") == "7.34.0" else "<module>"
    assert re.search(rf"""mine\.ipynb, cell 3", line 2, in {frame}\n    {{}}\['mine']""", shown)


@needs_ipython
def test_a_notebook_runs_as_in_jupyter_and_writes_over_nothing(load, tmp_path):
    cells = [
        "%time W = 2 + 3\nV = %time W + 1",
        "%%writefile helper.py\nX = 7",
        "%%writefile -a helper.py\nY = 8",
        "ls",
        "ls -la data",
        "    import helper\n    Z = helper.X + helper.Y",
        "%matplotlib inline\nfrom __future__ import annotations",
        "def bot(board: Unknown):\n    return W, V, Z",
    ]
    assert load("mine.ipynb", {"mine.ipynb": notebook(*cells), "helper.py": "old"})(START) == (
        5,
        6,
        15,
    )
    assert (tmp_path / "helper.py").read_text() == "old"


def test_a_lone_file_plays_alone_as_it_is_graded(load, tmp_path, monkeypatch):
    text = "import search\ndef bot(board):\n    return search.MOVE\n"
    files = {"search.py": "MOVE = 'f5'", "a/bot.py": text, "a/search.py": "MOVE = 'd3'"}
    monkeypatch.syspath_prepend(write_files(tmp_path, files))
    monkeypatch.setitem(sys.modules, "search", ModuleType("search"))
    assert load("a", {})(START) == "d3"
    assert bots.load(tmp_path / "a/bot.py", course=tmp_path / "search.py")(START) == "f5"
    with pytest.raises(ModuleNotFoundError, match="search") as caught:
        load("a/bot.py", {})
    assert "a lone file plays without the files beside it" in str(caught.value.__cause__)


def test_a_context_manager_gives_the_bot_and_is_left_after_with(load, capsys):
    text = "import contextlib\n@contextlib.contextmanager\ndef _entered():\n"
    text += "    yield lambda board: 'c4'\n    print('left')\nbot = _entered()\n"
    with load("a.py", {"a.py": text}) as bot:
        assert bot(START) == "c4"
    assert (capsys.readouterr().out, bot(START)) == ("left\n", "c4")


def test_an_adapter_makes_a_new_bot_for_each_game(tmp_path):
    adapter = (
        "import itertools\ndef adapter(path):\n    turns = itertools.count(int(path.read_text()))\n"
    )
    adapter += "    return lambda b: (moves := b.get_possible_moves())[next(turns) % len(moves)]\n"
    write_files(tmp_path, {"adapter.py": adapter, "a.txt": "1"})
    bot = pickle.loads(pickle.dumps(bots.load(tmp_path / "a.txt", adapter=tmp_path / "adapter.py")))
    result = play({"a": bot}, against={"house": bots.GreedyBot()})
    games = [play_game(bot, bots.GreedyBot()), play_game(bots.GreedyBot(), bot)]
    assert [game.to_transcript() for game in games] == [
        moves for _, _, moves in transcripts(result)
    ]


@needs_ipython
def test_ipython_drops_no_cell_and_no_line_and_runs_no_command(load, tmp_path, capsys):
    ran = (tmp_path / "ran").as_posix()
    cells = [
        "%%time\n%%capture\nA = 1",
        "B = '''\npip install numpy\n'''",
        f"!touch {ran}\nfound = !touch {ran}\n%sx touch {ran}\n%pip install --target {ran} tqdm",
        f"%%sh\ntouch {ran}",
        f"mkdir {ran}",
        "def bot(board):\n    return A, B",
    ]
    assert load("a.ipynb", {"a.ipynb": notebook(*cells)})(START) == (1, "\npip install numpy\n")
    assert (capsys.readouterr().out.count("[not run: "), os.path.exists(ran)) == (6, False)
    with pytest.raises(ZeroDivisionError):
        load("b.ipynb", {"b.ipynb": notebook("%%capture\n1 / 0", FIRST)})


@needs_ipython
def test_a_script_that_was_exported_from_a_notebook_runs_as_that_did(load):
    def exported(name, value):
        magic = f"get_ipython().run_cell_magic('time', '', '{name} = {value}')\n"
        return f"get_ipython().run_line_magic('matplotlib', 'inline')\n{magic}"

    text = f"import tools\n{exported('A', 1)}bot = lambda board: (A, tools.A)"
    assert load("", {"bot.py": text, "tools.py": exported("A", 2)})(START) == (1, 2)


def test_a_plain_notebook_needs_no_ipython(load, monkeypatch):
    monkeypatch.setattr("roundel.bots._runner.process.find_spec", lambda name: None)
    cells = ["import sys\ndisplay(1)", "bot = lambda board: 'IPython' in sys.modules"]
    assert load("a.ipynb", {"a.ipynb": notebook(*cells)})(START) is False


def test_prints_and_the_bots_own_classes_reach_the_caller(load, capsys):
    text = "import collections\nMove = collections.namedtuple('Move', 'row col')\n"
    text += "class Stuck(Exception): ...\ndef bot(board):\n    print('hm')\n"
    text += "    if board.last_move:\n        raise Stuck(1)\n    return Move(2, 3)\n"
    bot = load("a.py", {"a.py": text})
    assert (bot(START).notation, capsys.readouterr().out) == ("d3", "hm\n")
    with pytest.raises(RuntimeError, match=r"Stuck\(1\)"):
        bot(START.after("f5"))


def test_a_bot_whose_process_died_is_loaded_again(load):
    bot = load("a.py", {"a.py": "import os\nbot = lambda board: board.last_move or os._exit(3)"})
    with pytest.raises(RuntimeError, match="exited with status 3"):
        bot(START)
    assert bot(START.after("f5")).notation == "f5"


@posix_only
def test_a_stuck_bot_ends_with_a_caller_that_was_killed(tmp_path):
    (pids := tmp_path / "pids").mkdir()
    stuck = f"import os\nopen(f'{pids}/{{os.getpid()}}', 'w').close()\nwhile True: pass"
    write_files(tmp_path, {"stuck.py": stuck})
    with start_script(
        tmp_path, f"import roundel\nroundel.bots.load('{tmp_path}/stuck.py')"
    ) as script:
        wait_until(lambda: any(pids.iterdir()))
        script.kill()
    assert_all_end(pids)
