"""Threads that share objects. On free-threaded Python they really run at once."""

import pickle
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from roundel import CircleGame, Engine, OthelloBoard, circle_markers, perft
from roundel.records import GameRecord, parse_games
from roundel.study import Database
from tests.support.helpers import random_board

THREADS = 4


def together(work):
    """Return what `work` gives on each of several threads, which start at the same moment."""
    barrier = threading.Barrier(THREADS)

    def run(_):
        barrier.wait()
        return work()

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_the_module_leaves_the_gil_off():
    assert not sys._is_gil_enabled()


def test_shared_objects_give_every_thread_the_same_answers():
    boards = [random_board(seed, 50) for seed in range(20)]
    records, engine = list(map(GameRecord, boards)), Engine(threads=1, hash_mb=1)
    database = Database(records)

    def work():
        answers = [circle_markers(10, 1618), database.moves(OthelloBoard())]
        for board, record in zip(boards * 5, records * 5, strict=True):
            answers += [str(board), board.get_move_history(), board.outcome(), perft(board, 3)]
            answers += [engine.solve(board).score, pickle.dumps(record), database.games(board)]
            answers += [list(parse_games(board.to_transcript())), list(board.empty_squares())]
        return answers

    assert together(work) == [work()] * THREADS


def test_a_board_that_threads_fight_over_stays_a_legal_game():
    board = OthelloBoard()

    def work():
        balance = 0
        for turn in range(20_000):
            try:
                if turn % 3:
                    board.apply_move(board.get_possible_moves()[0])
                else:
                    board.undo_last_move()
            except (ValueError, IndexError, RuntimeError):
                continue
            balance += 1 if turn % 3 else -1
        return balance

    assert sum(together(work)) == len(board.get_move_history())
    replayed = OthelloBoard()
    for move in board.get_move_history():
        replayed.apply_move(move)
    assert (replayed, replayed.get_value()) == (board, board.get_value())


def test_no_turn_of_a_shared_circle_is_lost():
    game = CircleGame(9)
    together(lambda: [game.play() for _ in range(2000)])
    assert game == CircleGame(9, turn=2000 * THREADS)


def test_threads_draw_from_one_batch_in_turns():
    batch = pytest.importorskip("roundel.batch", reason="needs NumPy", exc_type=ImportError)
    shared, alone = batch.OthelloBatch(64, seed=1), batch.OthelloBatch(64, seed=1)

    def work():
        return [(shared.observe(), shared.random_actions().tobytes())[1] for _ in range(300)]

    drawn = [actions for each in together(work) for actions in each]
    assert sorted(drawn) == sorted(alone.random_actions().tobytes() for _ in drawn)
