"""Which cores a tournament's bots wait on and think on."""

import os
import sys

import pytest

from tests.support.arena import play

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2,
    reason="it needs Linux and two cores",
)


@pytest.fixture(autouse=True)
def two_cores():
    allowed = os.sched_getaffinity(0)
    cores = sorted(allowed)[:2]
    os.sched_setaffinity(0, cores)
    yield cores
    os.sched_setaffinity(0, allowed)


def prints(result):
    assert result.forfeits == []
    return sorted(text for texts in result.prints.values() for text in texts.values())


def test_games_wait_on_different_cores(tmp_path, two_cores):
    def entrant(name, other):
        def bot(board):
            if not board.get_move_history():
                (tmp_path / name).write_text(str(os.getpid()))
            elif len(board.get_move_history()) == 1:
                black = int((tmp_path / other).read_text())
                # Until both games are under way, and Black is waiting for its next turn.
                while not (tmp_path / name).exists() or len(os.sched_getaffinity(black)) > 1:
                    pass
                print(*os.sched_getaffinity(black))
            return board.get_possible_moves()[0]

        return bot

    result = play({"a": entrant("a", "b"), "b": entrant("b", "a")}, workers=2, time_per_move=30)
    assert sorted(map(int, prints(result))) == two_cores


def test_a_thinking_bot_may_use_every_core(two_cores):
    def bot(board):
        print(sorted(os.sched_getaffinity(0)))
        return board.get_possible_moves()[0]

    texts = prints(play({"a": bot, "b": bot}, workers=2))
    assert set("".join(texts).splitlines()) == {str(two_cores)}


def test_a_bot_keeps_the_core_that_it_chose(two_cores):
    def bot(board):
        if len(board.get_move_history()) < 2:
            os.sched_setaffinity(0, two_cores[:1])
        print(*os.sched_getaffinity(0))
        return board.get_possible_moves()[0]

    texts = prints(play({"a": bot, "b": bot}, games=4, workers=2))
    assert set("".join(texts).splitlines()) == {str(two_cores[0])}


def test_games_go_on_where_choosing_a_core_is_forbidden():
    def refuse(*_):
        print("refused")
        raise PermissionError

    def bot(board):
        os.sched_setaffinity = refuse
        return board.get_possible_moves()[0]

    texts = prints(play({"a": bot, "b": bot}, workers=2))
    assert set("".join(texts).splitlines()) == {"refused"}
