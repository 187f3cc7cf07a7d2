"""Bots that misbehave, and what is left when a tournament ends."""

import ctypes
import importlib.util
import linecache
import os
import random
import select
import signal
import subprocess
import sys
import threading
import time

import pytest

from roundel.bots import EngineBot, GreedyBot, MctsBot, RandomBot
from tests.support.arena import (
    IS_NATIVE_LINUX,
    against_random,
    assert_all_end,
    none_loads,
    play,
    posix_only,
    start_script,
    transcripts,
    wait_until,
)
from tests.support.classroom import FIRST

# What a test waits for when it wants a time-out. No well-behaved bot runs under this limit.
SHORT = 0.2
THREAD = "import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()\n"
both_kinds_of_host = pytest.mark.usefixtures("host")
every_way_to_run = pytest.mark.parametrize(
    "options", ["workers=1", "executor=ThreadPoolExecutor(1)", "executor=ProcessPoolExecutor(1)"]
)


@pytest.fixture(params=["forking", "single-use"])
def host(request, tmp_path_factory, monkeypatch):
    """A host with a second thread does not fork, and so plays one game, as on Windows."""
    if request.param == "single-use":
        (folder := tmp_path_factory.mktemp("site")).joinpath("sitecustomize.py").write_text(THREAD)
        monkeypatch.setenv(
            "PYTHONPATH", str(folder), prepend=os.pathsep if "PYTHONPATH" in os.environ else None
        )


def bot_file(folder, text):
    (folder / "student.py").write_text(text, encoding="utf-8")
    return folder / "student.py"


def loses_as_black(bot, **options):
    """Return the forfeits of a bot that fails on the first move, before its opponent can."""
    result = play({"a": bot, "b": bot}, **options)
    assert [(forfeit.game, forfeit.name) for forfeit in result.forfeits] == [(0, "a"), (1, "b")]
    assert [game.result for game in result.games] == [-64, -64]
    return result


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        (lambda board: 1 / 0, "raised ZeroDivisionError: division by zero"),
        (lambda board: sys.exit(3), "raised SystemExit: 3"),
        (lambda board: os._exit(0), "exited with status 0"),
        (lambda board: input(), "raised EOFError"),
        (lambda board: "a1", "made an illegal move: "),
        (lambda board: "pass", "made an illegal move: "),
        (lambda board: None, "made an invalid move: None"),
        pytest.param(lambda board: ctypes.string_at(0), "was killed by SIGSEGV", marks=posix_only),
    ],
)
def test_a_failure_forfeits_with_its_reason(bot, reason):
    assert all(forfeit.reason.startswith(reason) for forfeit in loses_as_black(bot).forfeits)


def test_a_traceback_shows_the_source_of_a_notebook_cell(monkeypatch):
    lines, cell = ["def bot(board):\n", "    return {}['mine']\n"], {"__name__": "__main__"}
    monkeypatch.setitem(linecache.cache, "<cell 1>", (0, None, lines, "<cell 1>"))
    exec(compile("".join(lines), "<cell 1>", "exec"), cell)
    traceback = loses_as_black(cell["bot"]).forfeits[0].traceback
    assert "\"<cell 1>\", line 2, in bot\n    return {}['mine']" in traceback


@both_kinds_of_host
@pytest.mark.parametrize("failure", ["raise KeyError('mine')", "import os; os._exit(1)"])
def test_a_failure_costs_only_that_game(tmp_path, failure):
    text = f"{FIRST}good = bot\ndef bot(board):\n    if board.current_player == -1:\n"
    text += f"        {failure}\n    return good(board)\n"
    result = against_random(bot_file(tmp_path, text), games=4, workers=1)
    assert [(forfeit.game, forfeit.name) for forfeit in result.forfeits] == [(1, "bot"), (3, "bot")]
    assert [game.board().is_finished() for game in result.games] == [True, False, True, False]
    if "KeyError" in failure:
        assert failure in result.forfeits[0].traceback
        assert "host.py" not in result.forfeits[0].traceback


@both_kinds_of_host
@pytest.mark.parametrize(
    "hang",
    [
        "while True:\n        try:\n            while True: pass\n        except: pass",
        "while True: print('x' * 1000)",
        "return 10 ** 10 ** 10",
        pytest.param(
            "import signal as s; s.pthread_sigmask(s.SIG_BLOCK, s.valid_signals()); s.pause()",
            marks=posix_only,
        ),
    ],
    ids=["swallows", "prints", "holds the GIL", "blocks signals"],
)
def test_the_time_limit_is_hard(tmp_path, hang):
    bot = bot_file(tmp_path, f"def bot(board):\n    {hang}\n")
    result = loses_as_black(bot, time_per_move=SHORT)
    assert {forfeit.reason for forfeit in result.forfeits} == {"took more than 0.2 s for a move"}
    assert all(len(text) < 10_100 for texts in result.prints.values() for text in texts.values())


@posix_only
def test_a_time_out_says_where_the_bot_was(tmp_path):
    text = "import time\ndef think():\n    time.sleep(600)\ndef bot(board):\n    think()\n"
    forfeits = loses_as_black(bot_file(tmp_path, text), time_per_move=1).forfeits
    assert any('student.py", line 3 in think' in forfeit.traceback for forfeit in forfeits)


def test_starting_up_is_not_on_the_clock(tmp_path):
    slow = bot_file(tmp_path, f"import time\ntime.sleep(2.1)\n{FIRST}")
    assert not against_random(slow, time_per_move=2).forfeits


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("def bot(board:\n", "raised SyntaxError while loading"),
        ("import no_such_module\n", "raised ModuleNotFoundError while loading"),
        ("def one(b): ...\ndef two(b): ...\n", "student.py has no function bot(board)"),
        ("import os\nos._exit(9)\n", "exited with status 9"),
    ],
)
@none_loads
def test_a_bot_that_does_not_load_forfeits(tmp_path, text, reason):
    result = against_random(bot_file(tmp_path, text))
    assert [(each.name, reason in each.reason) for each in result.forfeits] == [("bot", True)] * 2


@none_loads
def test_a_bot_that_hangs_while_loading_is_waited_for_once(tmp_path):
    text = f"import time\nopen({str(tmp_path / 'loads')!r}, 'a').write('x')\ntime.sleep(600)\n"
    result = loses_as_black(bot_file(tmp_path, text), time_to_load=SHORT, workers=1)
    assert result.forfeits[0].reason == "took more than 0.2 s to load"
    (tmp_path / "loads").write_text("")
    play({"a": tmp_path / "student.py", "b": RandomBot()}, games=10, time_to_load=1, workers=1)
    assert (tmp_path / "loads").read_text() in ("", "x")


@pytest.mark.parametrize("polled", [True, False], ids=["polled", "as on Windows"])
@both_kinds_of_host
def test_prints_are_kept_for_their_game(tmp_path, capfd, monkeypatch, polled):
    if not polled:
        monkeypatch.delattr(select, "poll", raising=False)
    text = f"import os, sys\nprint('loading')\n{FIRST}good = bot\ndef bot(board):\n"
    text += "    if len(board.get_move_history()) < 2:\n        print(board.current_player, 'é')\n"
    text += "        os.write(1, b'[\"move\", 0]\\xff\\n')\n        sys.stderr.write('no end')\n"
    text += "    return good(board)\n"
    result = against_random(bot_file(tmp_path, text), workers=1)
    expected = 'loading\n{} é\n["move", 0]\ufffd\nno end'
    assert result.prints["bot"] == {0: expected.format("Black"), 1: expected.format("White")}
    assert (result.prints["random"], result.forfeits, capfd.readouterr()) == ({}, [], ("", ""))


def test_a_talkative_bot_keeps_playing_and_both_ends_are_kept():
    def bot(board):
        print("start", "." * 200_000, "end")
        return board.get_possible_moves()[0]

    result = against_random(bot)
    text = result.prints["bot"][0]
    assert (text[:5], text[-4:], "left out" in text, result.forfeits) == (
        "start",
        "end\n",
        True,
        [],
    )


def test_a_bot_may_wreck_its_board_and_answer_in_numpy_integers():
    numpy = pytest.importorskip("numpy")

    def bot(board):
        move = GreedyBot()(board)
        while board.get_move_history():
            board.undo_last_move()
        return numpy.array(move.position) if move.index % 2 else numpy.uint8(move.index)

    assert transcripts(against_random(bot)) == transcripts(against_random(GreedyBot()))


@both_kinds_of_host
def test_state_lasts_for_one_game(tmp_path):
    text = f"{FIRST}good, calls = bot, []\ndef bot(board):\n    calls.append(1)\n"
    text += "    print(len(calls), end=' ')\n    return good(board)\n"
    prints = against_random(bot_file(tmp_path, text), games=4, workers=1).prints["bot"]
    assert [text[:6] for text in prints.values()] == ["1 2 3 "] * 4


@pytest.mark.skipif(not IS_NATIVE_LINUX, reason="only Linux, without QEMU, plays games in forks")
def test_a_class_shares_a_host_that_has_imported_numpy(tmp_path):
    pytest.importorskip("numpy")
    bot = bot_file(
        tmp_path, f"import os, sys\nprint('numpy' in sys.modules, os.getppid())\n{FIRST}"
    )
    result = play(dict.fromkeys("abc", bot), against={"house": GreedyBot()}, workers=1)
    (printed,) = {text for name in "abc" for text in result.prints[name].values()}
    assert printed.startswith("True ")


def test_chance_depends_on_the_seed_and_not_on_the_worker_or_the_other_entrants():
    numpy = pytest.importorskip("numpy")
    choice, randint = random.choice, numpy.random.randint
    bots = {
        "module": lambda board: random.choice(board.get_possible_moves()),
        "from": lambda board: choice(board.get_possible_moves()),
        "numpy": lambda board: (moves := board.get_possible_moves())[randint(len(moves))],
        "set": lambda board: {move.notation for move in board.get_possible_moves()}.pop(),
    }
    games = transcripts(play(bots, games=4, workers=1))
    # Two of the four are the same code, so each round has 3 * 3 - 2 different games.
    assert len({moves for _, _, moves in games}) == 14
    random.random(), randint(2)
    assert transcripts(play(bots, games=4, workers=2)) == games
    del bots["module"]
    assert set(transcripts(play(bots))) < set(games)
    assert set(transcripts(play(bots, seed=2))).isdisjoint(games)


def test_our_own_bots_share_a_process_and_play_as_in_a_fresh_one():
    ours = {"a": EngineBot(6), "b": MctsBot(20, seed=1), "c": RandomBot()}
    wrapped = {name: lambda board, bot=bot: bot(board) for name, bot in ours.items()}
    limit = {"memory_mb": 200} if IS_NATIVE_LINUX else {}
    assert play(ours, games=4, workers=1, **limit) == play(wrapped, games=4)


def test_a_bot_that_cannot_be_pickled_is_refused_before_any_game():
    lock = threading.Lock()
    with pytest.raises(TypeError, match=r"'bot' cannot be sent.*lock"):
        against_random(lambda board: lock)


def test_a_module_that_was_loaded_from_a_path_can_play(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("not_on_the_path", bot_file(tmp_path, FIRST))
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, spec.name, module)
    spec.loader.exec_module(module)
    assert not play({"a": module.bot, "b": lambda board: module.bot(board)}).forfeits


def test_a_script_needs_no_main_guard_and_may_use_its_neighbours_and_caches(tmp_path):
    (tmp_path / "neighbour.py").write_text(FIRST)
    script = """
import functools, neighbour, roundel
print("once")
@functools.cache
def zero(n):
    return n and zero(n - 1)
def mine(board):
    return board.get_possible_moves()[zero(3)]
print(repr(roundel.tournament({"a": neighbour.bot, "b": mine})))
"""
    output, errors = start_script(tmp_path, script).communicate(timeout=100)
    assert output == "once\n<TournamentResult: 2 bots, 2 games, 0 forfeited>\n", errors


def test_a_bot_that_is_a_context_manager_is_entered_for_each_game():
    class Bot:
        def __enter__(self):
            print("in")

        def __exit__(self, *exception):
            print("out")

        def __call__(self, board):
            return board.get_possible_moves()[0]

    assert against_random(Bot()).prints["bot"] == {0: "in\nout\n", 1: "in\nout\n"}


@both_kinds_of_host
@pytest.mark.parametrize("ending", ["return good(board)", "os._exit(1)"])
@pytest.mark.parametrize(
    "start",
    [
        pytest.param("os.fork() or time.sleep(600)", marks=posix_only, id="forked"),
        pytest.param("Popen([sys.executable, '-c', 'import time; time.sleep(600)']).pid", id="run"),
    ],
)
def test_a_bots_children_end_with_it(tmp_path, ending, start):
    (pids := tmp_path / "pids").mkdir()
    text = f"import os, sys, time\nfrom subprocess import Popen\n{FIRST}good = bot\n"
    text += "def bot(board):\n    if len(board.get_move_history()) < 2:\n"
    text += f"        for pid in ({start}, os.getpid()):\n"
    text += f"            open(f'{pids.as_posix()}/{{pid}}', 'w').close()\n    {ending}\n"
    result = against_random(bot_file(tmp_path, text))
    assert len(result.forfeits) == (2 if "exit" in ending else 0)
    assert_all_end(pids)


HANGING_SCRIPT = """
import os, pathlib, signal, subprocess, sys, threading, time, roundel
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
def bot(board):
    if board.to_transcript() == "f5f6":
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        for pid in (child.pid, os.getpid()):
            pathlib.Path({folder!r}, str(pid)).touch()
        10 ** 10 ** 10
    return board.get_possible_moves()[0]
def press_ctrl_c_when_told():
    while not pathlib.Path({folder!r}).with_name("press").exists():
        time.sleep(0.02)
    signal.raise_signal(signal.SIGINT)
if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press_ctrl_c_when_told, daemon=True).start()
    result = roundel.tournament(
        dict(a=bot, b=bot), games=4, openings=["f5d6", "f5f6"], progress=False, {options}
    )
    print(len(result.games), result.unplayed, result.interrupted)
"""


def start_hanging_tournament(tmp_path, options="workers=1"):
    (pids := tmp_path / "pids").mkdir()
    script = start_script(tmp_path, HANGING_SCRIPT.format(folder=str(pids), options=options))
    wait_until(lambda: len(list(pids.iterdir())) == 2)
    return script, pids


@every_way_to_run
@pytest.mark.parametrize(
    "send",
    [
        pytest.param("kill", id="from a notebook", marks=posix_only),
        pytest.param("killpg", id="from a terminal", marks=posix_only),
        pytest.param(None, id="on another thread, as on Windows"),
    ],
)
def test_ctrl_c_keeps_the_finished_games_and_leaves_nothing(tmp_path, options, send):
    script, pids = start_hanging_tournament(tmp_path, options)
    if send:
        getattr(os, send)(script.pid, signal.SIGINT)
    else:
        (tmp_path / "press").touch()
    output, errors = script.communicate(timeout=60)
    assert output == "2 2 True\n", errors
    assert "Ctrl-C stopped the tournament after 2 of 4 games" in errors
    assert_all_end(pids)


def test_killing_the_tournament_leaves_nothing(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    script, pids = start_hanging_tournament(tmp_path)
    assert any(temporary.iterdir())
    script.kill()
    script.communicate(timeout=60)
    assert_all_end(pids)
    wait_until(lambda: not any(temporary.iterdir()))


DAEMON_SCRIPT = """
import os, pathlib, threading, time, roundel
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
pids = pathlib.Path({folder!r})
def bot(board):
    (pids / str(os.getpid())).touch()
    time.sleep(600)
def play():
    roundel.tournament(dict(a=bot, b=bot), games=20, openings=None, progress=False, {options})
if __name__ == "__main__":
    threading.Thread(target=play, daemon=True).start()
    while not any(pids.iterdir()):
        time.sleep(0.01)
"""


@every_way_to_run
def test_a_tournament_in_a_daemon_thread_does_not_hold_up_the_exit(tmp_path, options):
    (pids := tmp_path / "pids").mkdir()
    script = start_script(tmp_path, DAEMON_SCRIPT.format(folder=str(pids), options=options))
    try:
        assert (script.communicate(timeout=60), script.returncode) == (("", ""), 0)
    finally:
        script.kill()
    assert_all_end(pids)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_no_process_thread_or_file_is_left_open():
    def open_things():
        children = subprocess.run(["pgrep", "-P", str(os.getpid())], capture_output=True).stdout
        return children, threading.active_count(), len(os.listdir("/proc/self/fd"))

    bots = {"a": RandomBot(), "b": lambda board: os._exit(1), "c": lambda board: time.no_such}
    play(bots)
    before = open_things()
    play(bots)
    assert open_things() == before
