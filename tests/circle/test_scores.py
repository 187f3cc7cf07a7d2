import copy
import csv
import pickle
from functools import partial

import pytest

from roundel import CircleResult, circle_markers, circle_scores
from tests.support.helpers import assert_obeys_ctrl_c
from tests.support.properties import example, given, st
from tests.support.reference import circle as reference

LIMITS = {"auto": 10**15, "list": 10**8, "deque": 10**8, "vector": 10**6}

every_method = pytest.mark.parametrize("method", LIMITS)
both_functions = pytest.mark.parametrize("function", [circle_markers, circle_scores])
player_counts = st.builds(
    int.__mul__, st.sampled_from([1, 23, 37, 23 * 37, 37 * 37]), st.integers(1, 60)
)


@given(player_counts, st.integers(0, 20_000))
@example(1, 0)
@example(1, 20_000)
@example(23, 23)
@example(37, 20_000)
@example(5_000, 4_999)
def test_every_method_follows_the_rules(players, last):
    _, scores = reference.play(players, last)
    best = (max(scores), scores.index(max(scores)) + 1)
    for method in LIMITS:
        assert circle_scores(players, last, method=method) == scores
        assert circle_markers(players, last, method=method) == best


@given(player_counts, st.integers(1, 30), st.integers(0, 99_999))
@example(1, 200, 0)
@example(37 * 37, 200, 0)
def test_auto_agrees_in_long_games(players, hundred_thousands, rest):
    last = 100_000 * hundred_thousands + rest
    assert circle_scores(players, last) == circle_scores(players, last, method="deque")


@every_method
def test_a_tie_goes_to_the_lowest_number(method):
    assert circle_markers(5, 22, method=method) == (0, 1)


def test_published_answers(corpus):
    with open(corpus / "circle.tsv", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        result = circle_markers(int(row["players"]), int(row["last"]))
        assert result.high_score == int(row["high_score"]), row


def test_scores_are_exact_past_64_bits():
    last = 5 * 10**10
    alone, pair = circle_scores(1, last), circle_scores(2, last)
    assert min(pair) > 2**64
    assert [sum(pair)] == alone == [sum(circle_scores(459, last))]
    assert circle_markers(2, last).high_score == max(pair)


def test_any_number_of_cores_gives_the_same_scores(monkeypatch):
    def on(cores):
        monkeypatch.setenv("PYTHON_CPU_COUNT", str(cores))
        return circle_scores(459, 3 * 10**9)

    assert on(1) == on(2) == on(7) == on(10**6)


def test_the_most_players():
    assert circle_markers(10**7, 46) == (63, 46)
    assert circle_scores(10**7, 10**6) == circle_scores(10**7, 10**6, method="list")


@both_functions
def test_numpy_integers(function):
    np = pytest.importorskip("numpy")
    assert function(np.int8(10), np.uint64(1618)) == function(10, 1618)


@both_functions
@pytest.mark.parametrize(
    ("argument", "value", "error"),
    [
        *(("players", value, ValueError) for value in (0, -1, 10**7 + 1, 2**64)),
        *(("last", value, ValueError) for value in (-1, 2**64, 10**100, -(10**100))),
        *(("method", value, ValueError) for value in ("", "array", "\ud800")),
        *(("players", value, TypeError) for value in (9.0, "9", None, True)),
        *(("last", value, TypeError) for value in (1e6, "25", None)),
        *(("method", value, TypeError) for value in (None, list, b"list")),
    ],
    ids=ascii,
)
def test_bad_arguments_are_named(function, argument, value, error):
    with pytest.raises(error, match=f"^{argument} must be"):
        function(**{"players": 9, "last": 25, argument: value})


@every_method
def test_limits(method):
    with pytest.raises(ValueError, match=rf"^last must be .* {LIMITS[method]}\b"):
        circle_markers(9, LIMITS[method] + 1, method=method)


# A list or a deque may finish first on a fast machine. The Rust tests stop every method.
@pytest.mark.parametrize(("players", "method"), [(459, "auto"), (10**7, "auto"), (459, "vector")])
def test_ctrl_c(players, method):
    assert_obeys_ctrl_c(partial(circle_markers, players, LIMITS[method], method=method))
    assert circle_markers(9, 25, method=method) == (32, 5)


@both_functions
def test_progress_is_shown_only_on_request(function, terminal):
    quiet = function(459, 10**9)
    assert terminal.readouterr() == ("", "")
    assert function(459, 10**9, progress=True) == quiet
    assert "%|" in terminal.readouterr().err


def test_the_bar_rises_and_its_errors_stop_the_call(terminal, monkeypatch):
    # Beside other threads, the steps would depend on when the system lets this one run.
    monkeypatch.setattr("roundel._circle.usable_cores", lambda: 1)
    shown = []

    def update(bar, step):
        bar.n += step
        shown.append(bar.n)
        if bar.n >= 50:
            raise BrokenPipeError

    monkeypatch.setattr("tqdm.tqdm.update", update)
    with pytest.raises(BrokenPipeError):
        circle_markers(459, 10**10, progress=True)
    assert shown == sorted(set(shown))
    assert shown[0] < 10 < 50 <= shown[-1] < 60


def test_an_error_of_the_bar_stops_a_game_on_all_cores(terminal, monkeypatch):
    shown = []

    def update(bar, step):
        shown.append(step)
        raise BrokenPipeError

    monkeypatch.setattr("tqdm.tqdm.update", update)
    with pytest.raises(BrokenPipeError):
        circle_markers(459, 10**13, progress=True)
    assert len(shown) == 1


def test_a_result_is_a_value():
    result = circle_markers(10, 1618)
    stored = b"\x80\x02croundel\nCircleResult\nq\x00M} K\n\x86q\x01\x81q\x02."
    assert pickle.dumps(result, 2) == stored
    for same in (pickle.loads(stored), copy.deepcopy(result), eval(repr(result))):
        assert type(same) is CircleResult
        assert same == (8317, 10)
