"""The play board's model, as the app uses it. tests/notebook has a widget's games."""

import os
import threading
from functools import partial

import pytest

from roundel import Engine, OthelloBoard
from roundel._boards.folder import Folder
from roundel._boards.play import PlayModel
from roundel._boards.study import StudyModel
from roundel.records import GameRecord
from roundel.study import Database
from tests.support.boards import jobs, wait_until
from tests.support.pictures import assert_shows, labels, parse, texts


@pytest.fixture
def play(open_page):
    return partial(open_page, PlayModel)


def started(page, **settings):
    page.press("start", **settings)
    page.settle()
    return page


def play_out(page):
    while not page["finished"]:
        page.press("pass" if "pass" in page["actions"] else "play", index=page["possible"][0])
        page.settle()


class Club(Folder):
    """Has one player's games, and a bot that waits to be let go."""

    def __init__(self):
        self.is_asked, self.may_answer = threading.Event(), threading.Event()

    def database(self):
        return Database([GameRecord(OthelloBoard.from_transcript("f5f4e3"), white="bot-a")])

    def bot(self, name):
        def slow(board):
            self.is_asked.set()
            self.may_answer.wait()
            return board.get_possible_moves()[0]

        return slow


@pytest.mark.parametrize("opponent", ["engine:1", "engine:8", "random", "greedy", "person"])
def test_a_game_is_played_to_its_end_and_studied(play, open_page, threads, opponent):
    page = started(play(), opponent=opponent, side="white", size=[4, 6], fewestWins=True)
    assert (page.board.rows, page.board.cols, page.board.fewest_wins) == (4, 6, True)
    assert len(page.board.get_move_history()) == (opponent != "person")
    play_out(page)
    outcome = page.board.outcome()
    if opponent != "person" and outcome.winner:
        verb = "won" if outcome.white < outcome.black else "lost"
        assert page["status"] == f"You {verb} {outcome.white}\u2013{outcome.black}."
    study = open_page(StudyModel)
    message = page["links"]["study"]
    assert study.press(message.pop("action"), **message) == page.board.to_transcript()
    assert study.model.position().names == page.model.position().names
    assert study["links"]["train"]["player"] == ("" if opponent == "person" else "You")


def test_a_balanced_opening_is_drawn_anew_for_each_game(play):
    page, starts = started(play(), opening="balanced"), set()
    for _ in range(3):
        assert len(page.board.root().empty_squares()) == 52
        assert abs(Engine().search(page.board.root(), depth=6).score) <= 2
        starts.add(page.board.root().key())
        page.press("new")
        page.settle()
    assert len(starts) > 1


def test_the_opponent_opens_as_a_named_player(play, threads):
    page = started(play(folder=Club()), opponent="engine:9", player="bot-a")
    page.click("f5")
    assert page.settle() == "f5f4"
    assert "bot-a" in texts(parse(page["picture"]))


def test_a_name_that_no_game_has_is_one_sentence(play):
    page = started(play(folder=Club()), player="Nobody")
    assert page["notice"].startswith('Sorry, no game has a player named "Nobody"')
    assert (page["error"], page["traceback"]) == ("", "")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"opponent": "gtp:program"}, "no opponent"),
        ({"opponent": "engine:11"}, "no opponent"),
        ({"opponent": "file:missing.py"}, "missing.py"),
        ({"side": "red"}, "side"),
        ({"side": 1}, "side"),
        ({"size": 7}, "size"),
        ({"size": "big"}, "size"),
        ({"player": "bot-a"}, "no games"),
        ({"player": "bot-a", "size": 6}, "standard"),
        ({"position": "f5f5"}, "f5"),
    ],
)
def test_a_game_that_cannot_start_leaves_the_old_one(play, settings, cause):
    page = started(play(), opponent="person")
    page.click("f5")
    assert started(page, **{"opponent": "random"} | settings).board.to_transcript() == "f5"
    assert cause in page["notice"] + page["error"]


def test_undo_brings_back_the_game_and_the_opponent_before(play):
    page = started(play(), opponent="greedy")
    page.click("f5")
    game = page.settle()
    started(page, opponent="person", size=6)
    assert (page.press("undo"), page["settings"]["opponent"]) == (game, "greedy")


def test_a_position_is_played_out_against_the_same_opponent(play, open_page):
    message = open_page(StudyModel, "d3c3b3b2f5a3a1c1")["links"]["play"]
    del message["action"]
    page = started(started(play(), opponent="greedy"), **message)
    assert page.model.position().names == ("GreedyBot", "You")
    assert page.board.to_transcript() == "d3c3b3b2f5a3a1c1"
    assert page["possible"] == [move.index for move in page.board.get_possible_moves()] != [64]


@pytest.mark.parametrize(("action", "game"), [("stop", "f5"), ("undo", ""), ("new", "")])
def test_a_bot_that_thinks_blocks_nothing_and_its_late_move_is_dropped(play, action, game):
    wait_until(lambda: not jobs())
    page = started(play(folder=(club := Club())), opponent="file:slow")
    page.click("f5")
    wait_until(club.is_asked.is_set)
    assert (page.press("news"), page["working"], page["possible"]) == ("f5", True, [])
    page.press(action)
    club.may_answer.set()
    wait_until(lambda: not jobs())
    assert (page.settle(), page.press("news")) == (game, game)


def is_running(process):
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.mark.skipif(os.name != "posix", reason="signal 0 only asks on POSIX")
@pytest.mark.parametrize("where", ["import", "move"])
def test_a_files_bot_that_hangs_is_killed(play, tmp_path, where):
    note = tmp_path / "process"
    (path := tmp_path / "stuck.py").write_text(
        "import os, pathlib, time\n"
        "def bot(board):\n"
        f"    pathlib.Path({str(note)!r}).write_text(str(os.getpid()))\n"
        "    time.sleep(1000)\n" + "bot(None)\n" * (where == "import")
    )
    (page := play()).press("start", opponent=f"file:{path}", side="white")
    page.ask_until(lambda: note.exists() and note.read_text())
    page.press("stop")
    assert not page["working"]
    wait_until(lambda: not is_running(int(note.read_text())))


@pytest.mark.parametrize(
    ("fault", "words"),
    [("1 / 0", "ZeroDivisionError: division by zero"), ("os._exit(3)", "exited with status 3")],
)
def test_a_files_bot_prints_fails_and_is_asked_again(play, tmp_path, capsys, fault, words):
    (path := tmp_path / "flaky.py").write_text(
        "import os\n"
        "def bot(board):\n"
        "    print('<b>hm</b>')\n"
        f"    if not os.path.exists({str(tmp_path / 'mended')!r}): {fault}\n"
        "    return 'f5'\n"
    )
    page = started(play(), opponent=f"file:{path}", side="white")
    assert words in page["error"]
    assert "\n" not in page["error"]
    (tmp_path / "mended").touch()
    page.press("resume")
    assert (page.settle(), page["error"], page["prints"]) == ("f5", "", "<b>hm</b>\n")
    assert capsys.readouterr().out == ""


def test_a_hint_does_not_hold_up_a_move(play, threads):
    page = started(play(), opponent="person")
    page.press("hint")
    page.settle()
    assert set(labels(parse(page["picture"]))) == {"c4", "d3", "e6", "f5"}
    page.press("hint")
    assert (page.click("f5"), page["working"], labels(parse(page["picture"]))) == ("f5", False, {})


def test_a_game_is_restored_with_its_opponent_to_move(play, threads):
    page = started(play(), opponent="greedy", side="random", size=6, opening="balanced")
    page.press("turn", "play", index=page["possible"][0])
    again = play(state=page.stored())
    assert again.settle() == page.settle()
    assert again.scene == page.scene


def test_a_restored_game_keeps_the_pass_that_was_just_played(play):
    page = started(play(), opponent="person", position="d3c3b3b2f5a3a1c1")
    page.press("pass")
    assert play(state=page.stored()).scene == page.scene


@pytest.mark.parametrize("threads", ["no threads"], indirect=True)
def test_without_threads_a_restored_bot_is_stopped_before_it_is_asked(play, threads):
    page = started(play(folder=(club := Club())), opponent="file:slow")
    page.click("f5")
    again = play(folder=club, state=page.stored())
    again.press("hello", "stop", "news")
    assert not club.is_asked.is_set()
    assert "resume" in again["actions"]
    assert_shows(parse(again["picture"]), page.board)
