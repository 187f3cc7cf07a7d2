"""Adapters, and the examples of them."""

import itertools
import runpy
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from roundel import OthelloBoard, play_game
from roundel.bots import GreedyBot
from roundel.records import read_games
from tests.support.arena import play, posix_only
from tests.support.classroom import FIRST, write_files, zipped
from tests.support.helpers import run_roundel

EXAMPLES = Path(__file__).parents[2] / "examples"
needs_compiler = pytest.mark.skipif(not shutil.which("c++"), reason="it needs a C++ compiler")
HOUSE = {"house": GreedyBot()}


def picks(indices):
    indices = iter(indices)
    return lambda board: (moves := board.get_possible_moves())[next(indices) % len(moves)]


def play_example(shape, openings, folder):
    """Run the example's class from the command line, and return its games."""
    if openings:
        (folder / "openings.txt").write_text(openings)
    arguments = [EXAMPLES / shape / "hand-ins", "--adapter", EXAMPLES / shape / "adapter.py"]
    options = ["--against", "greedy", "--openings", "openings.txt" if openings else "none"]
    done = run_roundel("tournament", *arguments, *options, "--save", "games.pgn", cwd=folder)
    assert (done.returncode, done.stderr, "forfeited" in done.stdout) == (0, "", False)
    return {(game.black, game.white): game.board() for game in read_games(folder / "games.pgn")}


def games_of(name, indices, openings):
    start = OthelloBoard.from_transcript(openings)
    return {
        (name, "greedy"): play_game(picks(indices()), GreedyBot(), board=start),
        ("greedy", name): play_game(GreedyBot(), picks(indices()), board=start),
    }


def in_full(games):
    return {names: board.to_transcript() for names, board in games.items()}


def test_a_function_with_a_board_of_its_own(tmp_path):
    expected = games_of("student-1", lambda: itertools.repeat(0), "f5d6")
    expected |= games_of("student-2", lambda: itertools.repeat(-1), "f5d6")
    assert in_full(play_example("function", "f5d6", tmp_path)) == in_full(expected)


def test_a_class_with_state(tmp_path):
    pytest.importorskip("numpy")
    expected = games_of("student-1", itertools.count, "f5d6")
    assert in_full(play_example("stateful", "f5d6", tmp_path)) == in_full(expected)


@posix_only
@needs_compiler
def test_a_program_over_pipes_with_and_without_openings(tmp_path):
    passers = set()
    for openings in ("", "f5d6c5"):
        expected = games_of("student-1", lambda: itertools.repeat(0), openings)
        assert in_full(play_example("program", openings, tmp_path)) == in_full(expected)
        (tmp_path / "games.pgn").unlink()
        for names, board in expected.items():
            history = enumerate(board.get_move_history()[:-4])
            passers |= {names[ply % 2] for ply, move in history if move.is_pass}
    assert passers == {"student-1", "greedy"}


def test_the_adapter_gets_any_hand_in_in_its_private_copy_and_is_entered(tmp_path):
    write_files(tmp_path, {"a.lisp": "1", "b/Main.java": "2", "house.py": FIRST})
    (tmp_path / "c.zip").write_bytes(zipped({"project/Main.java": "3"}))

    @contextmanager
    def adapter(hand_in):
        import sys

        folder = hand_in if hand_in.is_dir() else hand_in.parent
        assert Path.cwd() == folder == Path(sys.path[0])
        assert not hand_in.is_relative_to(tmp_path)
        print(hand_in.name, [(path.name, path.read_text()) for path in folder.iterdir()])
        yield GreedyBot()
        print("done")

    bots = {name: tmp_path / name for name in ("a.lisp", "b", "c.zip")} | {"own": GreedyBot()}
    result = play(bots, adapter=adapter, against={"house": tmp_path / "house.py"})
    assert {name: set(texts.values()) for name, texts in result.prints.items()} == {
        "a.lisp": {"a.lisp [('a.lisp', '1')]\ndone\n"},
        "b": {"b [('Main.java', '2')]\ndone\n"},
        "c.zip": {"project [('Main.java', '3')]\ndone\n"},
        "own": set(),
        "house": set(),
    }
    assert not result.forfeits


def test_a_student_shares_what_the_adapter_imports_and_nothing_else_beside_it(tmp_path):
    adapter = "import runpy, search\ndef adapter(path):\n    search.OWNER += '!'\n"
    adapter += "    return runpy.run_path(str(path / 'a.py'))['bot']\n"
    student = f"import search\nprint(search.OWNER)\n{FIRST}"
    files = {"adapter.py": adapter, "search.py": "OWNER = 'teacher'", "without/a.py": student}
    files |= {"with/a.py": student, "with/search.py": "OWNER = 'student'"}
    write_files(tmp_path, files | {"answer.py": FIRST, "nosy/a.py": "from answer import bot"})
    bots = {name: tmp_path / name for name in ("with", "without", "nosy")}
    result = play(bots, adapter=tmp_path / "adapter.py", against=HOUSE)
    assert {*result.prints["with"].values(), *result.prints["without"].values()} == {"teacher!\n"}
    reason = "raised ModuleNotFoundError while loading: No module named 'answer'"
    assert {(each.name, each.reason) for each in result.forfeits} == {("nosy", reason)}
    assert not (tmp_path / "__pycache__").exists()


def test_an_adapters_failure_is_that_students_and_its_time_is_off_the_clock(tmp_path):
    def adapter(hand_in):
        return runpy.run_path(str(hand_in))["bot"]

    slow = f"import time\ntime.sleep(1.1)\n{FIRST}"
    write_files(tmp_path, {"slow.py": slow, "empty.py": "", "none.py": "bot = None"})
    bots = {path.stem: path for path in tmp_path.iterdir()}
    result = play(bots, adapter=adapter, against=HOUSE, time_per_move=1)
    assert {forfeit.name: forfeit.reason for forfeit in result.forfeits} == {
        "empty": "raised KeyError while loading: 'bot'",
        "none": "could not play, as the adapter returned NoneType, and not a bot",
    }


@pytest.mark.parametrize(
    ("text", "words"), [("def adapter(", "SyntaxError"), ("", r"no function adapter\(hand_in\)")]
)
def test_an_adapter_that_does_not_load_stops_the_run(tmp_path, text, words):
    write_files(tmp_path, {"adapter.py": text, "a.py": FIRST})
    with pytest.raises(ValueError, match=f"the adapter does not load.*{words}"):
        play({"a": tmp_path / "a.py"}, against=HOUSE, adapter=tmp_path / "adapter.py")
