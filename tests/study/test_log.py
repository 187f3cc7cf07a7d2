"""The practice log: its schedule, its format, and what it survives."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from fsrs import Card, Rating, Scheduler

from roundel import OthelloBoard, OthelloMove, Symmetry
from roundel.records import GameRecord, GameTree, Problem
from roundel.study import Attempt
from roundel.study._exercises import exercise_of, exercises_of
from roundel.study._log import PracticeLog
from tests.support.helpers import random_board

PINNED = Path(__file__).parents[1] / "pinned" / "practice-log-1.jsonl"


def exercise(board):
    board = OthelloBoard.from_transcript(board) if isinstance(board, str) else board
    return exercise_of(Problem(board, {}))


def answer(log, each, is_correct=True):
    move = each.problem.board.get_possible_moves()[0]
    log.add(each, Attempt(each.problem, move, is_correct, 0 if is_correct else 4))


def transcripts(exercises):
    return [each.problem.board.to_transcript() for each in exercises]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "practice.jsonl"


def test_what_is_due_comes_first_and_what_is_not_is_left_out(path, clock):
    old, solved, missed, new = map(exercise, ["f5", "f5d6", "f5f6", "f5f4"])
    answer(PracticeLog(path), old)
    clock.advance(days=9)
    answer(log := PracticeLog(path), solved)
    answer(log, missed, False)
    assert PracticeLog(path).choose([new, solved, missed, old]) == [old, missed, new]
    assert (transcripts(log.due()), log.summary()[1]) == (
        ["f5", "f5f6"],
        "2 positions are due today.",
    )
    answer(log, missed), answer(log, old)
    assert log.summary()[1] == "Nothing is due today. 1 position is due on 2030-03-11."


def test_the_schedule_is_that_of_fsrs_over_restarts(path, clock):
    each, card, steps = exercise("f5"), Card(0), [timedelta(0)]
    scheduler = Scheduler(learning_steps=steps, relearning_steps=steps, enable_fuzzing=False)
    today = datetime(2030, 3, 1, tzinfo=timezone.utc)
    for is_correct in (False, True, True, True, False, False, True, True, True, True, True):
        answer(PracticeLog(path), each, is_correct)
        card, _ = scheduler.review_card(card, Rating.Good if is_correct else Rating.Again, today)
        while today < card.due:
            assert not PracticeLog(path).due()
            today += timedelta(days=1)
            # The hour of the day does not count.
            clock.advance(days=1, minutes=-10)
        assert PracticeLog(path).due()
    assert today > datetime(2030, 3, 15, tzinfo=timezone.utc)


@pytest.mark.parametrize("size", [8, 6, (4, 10)])
def test_a_position_is_the_same_however_it_is_turned_or_reached(path, size):
    board, log = random_board(1, 6, size), PracticeLog(path)
    answer(log, exercise(board))
    same = [board.transformed(Symmetry.FLIP_LEFT_RIGHT), OthelloBoard.from_obf(board.to_obf())]
    other_rule = exercise(random_board(1, 6, size, fewest_wins=True))
    assert log.choose([*map(exercise, same), other_rule]) == [other_rule]


def write_sample(path, clock):
    game = GameRecord(OthelloBoard.from_transcript("f5d6c3"), black="Ünal", result=2)
    problem = Problem(OthelloBoard.from_transcript("f5d6"), {OthelloMove("c3"): 2}, game)
    puzzle, drill = exercises_of([problem, GameTree("4x6 fewest wins;c1")], None)
    answer(log := PracticeLog(path), puzzle, False)
    log.add(drill, Attempt(drill.problem, None, False, None))
    clock.advance(days=1)
    answer(log, puzzle)
    return drill, puzzle


def test_the_format_is_pinned(path, clock):
    drill, puzzle = write_sample(path, clock)
    assert without_figures(path) == without_figures(PINNED)
    shutil.copy(PINNED, path)
    log = PracticeLog(path)
    assert log.choose([puzzle, drill]) == [drill]
    clock.advance(days=30)
    assert [vars(each) for each in log.due()] == [vars(drill), vars(puzzle)]
    assert log.due()[1].problem.game == puzzle.problem.game
    answer(log, puzzle)
    assert path.read_bytes().startswith(PINNED.read_bytes())


def without_figures(path):
    """A later fsrs may have other weights."""
    return re.sub(rb'"due": "[\d-]+", "fsrs": \[.*?\]', b"", path.read_bytes())


def test_a_log_that_is_torn_anywhere_goes_on(path, clock):
    answer(PracticeLog(path), first := exercise("f5"))
    whole, second = path.read_bytes(), exercise("f5d6")
    for length in [*range(40), *range(40, len(whole), 25), len(whole) - 2, len(whole) - 1]:
        path.write_bytes(whole[:length])
        answer(PracticeLog(path), second)
        assert path.read_bytes().startswith(whole[:length])
        left = PracticeLog(path).choose([first, second])
        assert left == ([] if length == len(whole) - 1 else [first])


def test_two_writers_lose_nothing_and_build_on_each_other(path, tmp_path, clock):
    each = exercise("f5")

    def practise(log):
        for _ in range(20):
            answer(log, each, False)

    with ThreadPoolExecutor() as pool:
        list(pool.map(practise, [PracticeLog(path), PracticeLog(path)]))
    practise(alone := PracticeLog(tmp_path / "alone"))
    practise(alone)
    assert path.read_text() == (tmp_path / "alone").read_text()


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_a_log_that_an_editor_saved_or_that_two_were_joined_into_opens(path, clock, end):
    path.write_bytes(b"\xef\xbb\xbf" + 2 * (PINNED.read_bytes() + b"\n").replace(b"\n", end))
    assert PracticeLog(path).summary()[1] == "1 position is due today."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("f5d6c3", "is not a practice log"),
        ('{ "a": 1}', "is not a practice log"),
        ('{"roundel_practice_log": 2}\n', "version 2: it needs a newer roundel"),
        ('{"roundel_practice_log": 1}\n{"time": \n{}', "line 2 of .* is damaged"),
        (PINNED.read_text().replace("[1,", "[7,"), "line 2 of .* is damaged"),
    ],
)
def test_another_file_is_refused_and_left_alone(path, content, message):
    path.write_text(content)
    with pytest.raises(ValueError, match=message):
        PracticeLog(path)
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], content)


@pytest.mark.parametrize("change", ["line ends", "another log"])
def test_a_log_that_is_written_anew_while_it_is_open_is_read_again(path, tmp_path, clock, change):
    first, second, third = map(exercise, ["f5", "f5d6", "f5f6"])
    answer(log := PracticeLog(path), first)
    assert log.choose([first]) == []
    if change == "line ends":
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    else:
        for each in (second, first):
            answer(PracticeLog(tmp_path / "other"), each, each is first)
        shutil.copy(tmp_path / "other", path)
    answer(log, third)
    for opened in (log, PracticeLog(path)):
        assert opened.choose([first, second, third]) == [second]
        assert len(opened.due()) == (change == "another log")
