import copy
import os
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import pairwise

import pytest

from roundel import Engine, OthelloBoard, OthelloMove, Player, play_game
from tests.support.helpers import (
    BLACK_MUST_PASS,
    DRAW_WITH_EMPTY_SQUARES,
    assert_obeys_ctrl_c,
    random_board,
)
from tests.support.properties import given, st
from tests.support.reference.othello import Position, random_position

ENGINE = Engine(threads=1, hash_mb=4)


def margin_after(board, line):
    end = board.copy()
    for move in line:
        end.apply_move(move)
    return end.outcome().margin * board.current_player


def with_empty_squares(seed, count):
    board = random_board(seed)
    while board.to_obf().count("-") < count:
        board.undo_last_move()
    return board


def findings(analysis):
    return analysis.score, analysis.exact, analysis.line, analysis.depth, analysis.nodes


@given(st.integers(0, 10**6), st.integers(0, 6), st.sampled_from([1, 3]))
def test_solve_agrees_with_minimax_on_positions_no_game_reaches(seed, empty_squares, threads):
    position = random_position(random.Random(seed), empty_squares)
    board = OthelloBoard.from_obf(position.to_obf())
    found = Engine(threads=threads, hash_mb=1).solve(board)
    assert found.exact
    assert type(found.score) is int
    assert found.score == position.minimax() == margin_after(board, found.line)


@given(st.integers(0, 10**6), st.integers(0, 6))
def test_solve_outcome_gives_the_sign_of_minimax(seed, empty_squares):
    position = random_position(random.Random(seed), empty_squares)
    found, margin = (
        ENGINE.solve_outcome(OthelloBoard.from_obf(position.to_obf())),
        position.minimax(),
    )
    assert (found.score, found.exact) == ((margin > 0) - (margin < 0), True)
    assert type(found.score) is int


def test_an_unproven_score_says_so_even_at_full_depth():
    heard = []
    ENGINE.solve(with_empty_squares(2, 17), progress=heard.append)
    guess, proof = [step for step in heard if step.depth == 17]
    assert repr(guess).startswith(f"<Analysis about {guess.score:+g}, unproven, depth 17: ")
    assert repr(proof).startswith(f"<Analysis {proof.score:+} exact: ")


def test_score_moves_stops_at_depth_12_unless_told_otherwise():
    board = with_empty_squares(2, 14)
    assert {(each.depth, each.exact) for each in ENGINE.score_moves(board)} == {(12, False)}
    assert all(each.exact for each in ENGINE.score_moves(board, depth=64))


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_search_gives_a_playable_line_on_any_position(seed, depth):
    board = OthelloBoard.from_obf(random_position(random.Random(seed)).to_obf())
    found = ENGINE.search(board, depth=depth)
    assert found.move == found.line[0]
    assert -64 <= found.score <= 64
    assert found.exact == (depth >= board.to_obf().count("-") or board.outcome() is not None)
    for move in found.line:
        board.apply_move(move)


def test_depth_one_picks_the_move_with_the_best_evaluation():
    board = random_board(3, plies=20)
    expected = {}
    for move in board.get_possible_moves():
        board.apply_move(move)
        expected[move] = -ENGINE.evaluate(board)
        board.undo_last_move()
    scored = ENGINE.score_moves(board, depth=1)
    assert {found.move: found.score for found in scored} == expected
    assert [found.score for found in scored] == sorted(expected.values(), reverse=True)
    assert ENGINE.search(board, depth=1).score == max(expected.values())


@pytest.mark.parametrize("depth", [2, 3])
def test_a_shallow_search_is_plain_minimax_over_the_evaluation(depth):
    def minimax(board, depth):
        if depth == 0 or board.outcome():
            return ENGINE.evaluate(board)
        scores = []
        for move in board.get_possible_moves():
            board.apply_move(move)
            scores.append(-minimax(board, depth - (not move.is_pass)))
            board.undo_last_move()
        return max(scores)

    for seed in range(12):
        board = random_board(seed, plies=4 * seed)
        assert ENGINE.search(board, depth=depth).score == minimax(board, depth)


def test_empty_squares_go_to_the_winner():
    board = OthelloBoard.from_obf("XO" + "-" * 62 + " X")
    found = ENGINE.solve(board)
    assert (found.move.notation, found.score, found.exact) == ("c1", 64, True)


def test_empty_squares_count_in_a_close_game_too():
    obf = "OOOOOOO-OOOOOO--OOOOOXX-OOOOXXXXOXOXXXXXOOOXXOXXOOOOOXOX-XXXX--X O"
    # g2 ends at 38-24 with two squares empty.
    best = ENGINE.score_moves(OthelloBoard.from_obf(obf), depth=60)[0]
    assert best.move.notation == "g2"
    assert best.score == 16 == Position.from_obf(obf).minimax()


def test_a_wipe_out_is_proven_without_searching_the_other_moves():
    board = OthelloBoard.from_transcript("e6f4e3f6g5d6e7f5")
    found = ENGINE.search(board, depth=60, nodes=50_000_000)
    assert (found.move.notation, found.score, found.exact) == ("c5", 64, True)


def test_a_forced_pass_is_the_move():
    board = OthelloBoard.from_obf(BLACK_MUST_PASS)
    [scored] = ENGINE.score_moves(board)
    found = ENGINE.solve(board)
    assert found.move == scored.move == OthelloMove.PASS
    assert found.score == scored.score == margin_after(board, found.line)


def test_a_finished_board_has_a_score_and_no_move():
    board = OthelloBoard.from_transcript(DRAW_WITH_EMPTY_SQUARES)
    for found in (ENGINE.solve(board), ENGINE.search(board, time=1)):
        assert (found.move, found.score, found.exact, found.line) == (None, 0, True, ())
    assert ENGINE.score_moves(board) == []
    assert ENGINE.evaluate(board) == 0
    board.undo_last_move()
    assert ENGINE.solve(board).move == OthelloMove.PASS


@pytest.mark.parametrize("limits", [{}, {"depth": 8}, {"nodes": 50_000}])
def test_one_thread_repeats_itself_whatever_it_searched_before(limits):
    board = random_board(1, plies=24)
    fresh = Engine(threads=1, hash_mb=4).search(board, **limits)
    ENGINE.search(board, depth=10)
    assert findings(ENGINE.search(board, **limits)) == findings(fresh)


def test_earlier_searches_never_spoil_an_exact_score():
    boards = [with_empty_squares(5, count) for count in range(16)]
    expected = {board.key(): Engine(threads=1).solve(board).score for board in boards}
    engine, rng = Engine(threads=2, hash_mb=1), random.Random(0)
    for board in rng.choices(boards, k=60):
        engine.search(board, depth=rng.randint(1, 9), nodes=rng.randint(1, 9000))
        assert engine.solve(board).score == expected[board.key()]


@pytest.mark.parametrize("limits", [{"nodes": 1}, {"time": 1e-9}, {"time": 0.05, "depth": 60}])
def test_the_tightest_limit_still_gives_a_move(limits):
    board = OthelloBoard()
    found = Engine().search(board, **limits)
    assert board.is_legal(found.move)
    assert not found.exact


def test_a_node_limit_holds():
    assert 100_000 <= ENGINE.search(OthelloBoard(), nodes=100_000).nodes < 102_000


def test_a_better_move_from_an_iteration_that_is_cut_short_is_the_result():
    board, whole = OthelloBoard.from_transcript("f5d6c3d3c4f4f3e3f6g6c6f7e6b5c5f2h6b3"), []
    ENGINE.search(board, nodes=400_000, progress=whole.append)
    changes = [(a, b) for a, b in pairwise(whole[:-1]) if a.move != b.move and a.nodes > 2_000]
    early = [
        (ENGINE.search(board, nodes=nodes), before, after)
        for before, after in changes
        for nodes in range(before.nodes + 1, after.nodes, (after.nodes - before.nodes) // 10)
    ]
    cut_short = [(found, before) for found, before, after in early if found.nodes < after.nodes]
    assert any(found.move != before.move for found, before in cut_short)
    for found, before in cut_short:
        assert found.depth == before.depth + (found.move != before.move)
        assert not found.exact
        assert reduce(OthelloBoard.after, found.line, board) != board


def test_progress_hears_each_iteration_and_may_stop_the_search():
    heard = []
    found = ENGINE.solve(with_empty_squares(2, 16), progress=heard.append)
    assert [step.exact for step in heard] == [False] * (len(heard) - 1) + [True]
    assert heard[-1].line == found.line
    with pytest.raises(ZeroDivisionError):
        Engine(threads=2).solve(OthelloBoard(), progress=lambda step: 1 / (step.depth < 6))


def test_a_shallow_search_routs_a_random_player():
    rng = random.Random(0)

    def engine(board):
        return ENGINE.search(board, depth=4).move

    def chance(board):
        return rng.choice(board.get_possible_moves())

    for _ in range(5):
        assert play_game(engine, chance).outcome().winner is Player.BLACK
        assert play_game(chance, engine).outcome().winner is Player.WHITE


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        *[(name, value, ValueError) for name in ("depth", "time", "nodes") for value in (0, -1)],
        *[(name, 10**400, ValueError) for name in ("depth", "time", "nodes")],
        *[(name, "3", TypeError) for name in ("depth", "time", "nodes", "progress")],
        ("time", float("nan"), ValueError),
        ("time", float("inf"), ValueError),
        ("depth", 2.5, TypeError),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_limit_is_named(name, value, error):
    with pytest.raises(error, match=name):
        ENGINE.search(OthelloBoard(), **{name: value})


@pytest.mark.parametrize("name", ["threads", "hash_mb"])
@pytest.mark.parametrize("value", [0, -1, 10**9])
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        Engine(**{name: value})


def test_engines_and_results_are_values():
    found = ENGINE.search(OthelloBoard(), depth=2)
    for value in (ENGINE, found):
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value
    assert eval(repr(ENGINE)) == ENGINE != Engine()


def test_threads_share_an_engine_and_a_board():
    boards = [with_empty_squares(seed, 15) for seed in range(4)]
    expected = [ENGINE.solve(board).score for board in boards]
    engine = Engine(threads=2, hash_mb=1)
    with ThreadPoolExecutor(4) as pool:
        solving = [pool.submit(engine.solve, board) for board in boards * 3]
        while not solving[-1].done():
            assert boards[0].to_obf().count("-") == 15
    assert [future.result().score for future in solving] == expected * 3


@pytest.mark.parametrize("threads", [1, 3])
def test_long_calls_obey_ctrl_c_and_leave_the_engine_working(threads):
    engine, ending = Engine(threads=threads), with_empty_squares(1, 14)
    assert_obeys_ctrl_c(lambda: engine.solve(OthelloBoard()))
    assert_obeys_ctrl_c(lambda: engine.solve_outcome(OthelloBoard()))
    assert_obeys_ctrl_c(lambda: engine.search(OthelloBoard(), time=60))
    assert_obeys_ctrl_c(lambda: engine.score_moves(OthelloBoard(), depth=60))
    assert engine.solve(ending).score == ENGINE.solve(ending).score


FORK = """
import os, roundel
engine, board = roundel.Engine(threads=2), roundel.OthelloBoard()
engine.search(board, depth=10)
if os.fork() == 0:
    os._exit(engine.search(board, depth=10).depth)
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_search():
    assert subprocess.check_output([sys.executable, "-c", FORK], timeout=60).strip() == b"10"


MEMORY = """
import re, roundel
def peak_mb():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
Engine = roundel.Engine
before = peak_mb()
Engine(threads=2, hash_mb=4).search(roundel.OthelloBoard(), nodes=3_000_000)
print(peak_mb() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_within_the_table_and_the_weights():
    table, weights, rest = 4, 11.2, 3
    added = float(subprocess.check_output([sys.executable, "-c", MEMORY]))
    assert added < table + weights + rest
