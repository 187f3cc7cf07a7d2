import copy
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from roundel import CircleGame, circle_scores
from tests.support.properties import given, st
from tests.support.reference import circle as reference

STORED = b"\x80\x02croundel\nCircleGame\nq\x00)\x81q\x01(K\x01K\tK\x19}q\x02tq\x03b."


class NamedGame(CircleGame):
    def __init__(self, name):
        super().__init__(9)
        self.name = name


@pytest.mark.parametrize(
    ("turns", "circle"),
    [
        (0, "0"),
        (4, "4 2 1 3 0"),
        (5, "5 1 3 0 4 2"),
        (22, "22 11 1 12 6 13 3 14 7 15 0 16 8 17 4 18 9 19 2 20 10 21 5"),
        (23, "19 2 20 10 21 5 22 11 1 12 6 13 3 14 7 15 0 16 8 17 4 18"),
    ],
)
def test_circles_of_the_rules(turns, circle):
    game = CircleGame(9)
    for _ in range(turns):
        game.play()
    assert game.markers == [int(marker) for marker in circle.split()]
    assert (game.players, game.turn, game.current) == (9, turns, game.markers[0])


@given(st.integers(1, 50), st.lists(st.integers(0, 100), max_size=8))
def test_follows_the_rules(players, steps):
    game = CircleGame(players)
    for turns in steps:
        game.play(turns)
        assert (game.markers, game.scores) == reference.play(players, game.turn)
    assert game.turn == sum(steps)


def test_the_first_pile_is_that_of_the_rules():
    assert CircleGame(9, turn=25).piles == [[], [], [], [], [23, 9], [], [], [], []]


@given(st.integers(1, 50), st.integers(0, 300))
def test_a_pile_holds_what_its_player_kept_and_took_from_the_circle(players, last):
    piles = [[] for _ in range(players)]
    for marker in range(23, last + 1, 23):
        before, after = (reference.play(players, turn)[0] for turn in (marker - 1, marker))
        piles[(marker - 1) % players] += [marker, *set(before) - set(after)]
    game = CircleGame(players, turn=last)
    assert (game.piles, list(map(sum, game.piles))) == (piles, game.scores)


def test_the_caller_owns_the_lists():
    game = CircleGame(9, turn=25)
    game.markers.clear()
    game.scores.clear()
    assert (game.markers, game.scores) == reference.play(9, 25)


def test_a_notebook_sees_the_markers():
    picture = ElementTree.fromstring(CircleGame(9, turn=23)._repr_svg_())
    texts = {text.strip() for text in picture.itertext()}
    assert texts >= {str(marker) for marker in range(23) if marker != 9}


def test_equality():
    game = CircleGame(9, turn=25)
    assert game == eval(repr(game))
    assert game not in (CircleGame(9, turn=24), CircleGame(8, turn=25), (9, 25))
    with pytest.raises(TypeError, match="unhashable"):
        hash(game)


@pytest.mark.parametrize(
    "duplicate",
    [CircleGame.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))],
)
def test_copies_go_on_by_themselves(duplicate):
    game = NamedGame("lab")
    game.play(25)
    other = duplicate(game)
    assert (other, type(other), other.name) == (game, NamedGame, "lab")
    other.play(25)
    assert (game.markers, game.scores) == reference.play(9, 25)
    assert (other.markers, other.scores) == reference.play(9, 50)


def test_stored_pickles_open():
    assert pickle.loads(STORED) == CircleGame(9, turn=25)
    assert pickle.dumps(CircleGame(9, turn=25), 2) == STORED
    with pytest.raises(ValueError, match=r"version 2.*newer roundel"):
        pickle.loads(STORED.replace(b"K\x01", b"K\x02"))


@pytest.mark.parametrize(
    ("turns", "error"),
    [(-1, ValueError), (10**7 - 4, ValueError), (10**30, ValueError), (1.0, TypeError)],
)
def test_bad_turns_change_nothing(turns, error):
    game = CircleGame(9, turn=5)
    with pytest.raises(error, match=r"^turns must be"):
        game.play(turns)
    assert game.markers == [5, 1, 3, 0, 4, 2]


@pytest.mark.parametrize(
    ("argument", "value", "error"),
    [
        ("players", 0, ValueError),
        ("players", "9", TypeError),
        ("turn", -1, ValueError),
        ("turn", 10**7 + 1, ValueError),
    ],
)
def test_bad_arguments_are_named(argument, value, error):
    with pytest.raises(error, match=f"^{argument} must be"):
        CircleGame(**{"players": 9, argument: value})


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
def test_ctrl_c_leaves_a_whole_game():
    game, seen = CircleGame(9), []

    def look_and_interrupt(*_):
        seen.append(game.turn)
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGPROF, look_and_interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            signal.setitimer(signal.ITIMER_PROF, 0.002)
            game.play(10**7 - 1)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
    assert seen == [game.turn]
    game.play()
    assert game.scores == circle_scores(9, game.turn)


def test_threads_share_a_game():
    game = CircleGame(9)

    def play_and_look(turns):
        game.play(turns)
        return sum(game.scores)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(play_and_look, [100_000] * 8))
    assert game.scores == circle_scores(9, 800_000)


@pytest.mark.parametrize(
    ("turn", "circle"),
    [
        (0, "(0)"),
        (5, "0 4 2 (5) 1 3"),
        (23, "0 16 8 17 4 18 (19) 2 20 10 21 5 22 11 1 12 6 13 3 14 7 15"),
    ],
)
def test_print_shows_the_circle(turn, circle):
    assert str(CircleGame(9, turn=turn)) == circle


def test_print_shows_a_large_circle_around_its_current_marker():
    game = CircleGame(9, turn=1000)
    shown = ["...", *game.markers[-10:], "(1000)", *game.markers[1:11], "..."]
    assert str(game).split() == list(map(str, shown))
