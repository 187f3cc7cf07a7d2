"""The engine and its bots on other sizes, and where the fewest discs win."""

import random
import threading

import pytest

from roundel import Engine, OthelloBoard, OthelloMove, Player, play_game
from roundel._engine.hints import hint_depth
from roundel._engine.search import CancellableEngine, best_alternative
from roundel._native import CancelFlag, Cancelled
from roundel.bots import EngineBot, MctsBot, RandomBot
from tests.support.helpers import assert_obeys_ctrl_c, random_board
from tests.support.reference import othello as naive

ENGINE = Engine(threads=1)
each_rule = pytest.mark.parametrize("fewest_wins", [False, True], ids=["most", "fewest"])


def sign(number):
    return (number > 0) - (number < 0)


def margin_after(board, line):
    end = board.copy()
    for move in line:
        end.apply_move(move)
    return board.current_player * end.outcome().margin


def minimax(board, depth):
    """Plain minimax over the evaluation, in which a pass is free."""
    if depth == 0 or board.outcome():
        return ENGINE.evaluate(board)
    moves = board.get_possible_moves()
    return max(-minimax(board.after(move), depth - (not move.is_pass)) for move in moves)


@pytest.mark.parametrize(("size", "score"), [(4, -10), ((4, 6), 16)])
@pytest.mark.parametrize("hash_mb", [1, 64])
def test_small_boards_are_solved_from_the_start(size, score, hash_mb):
    board = OthelloBoard(size)
    found = Engine(hash_mb=hash_mb).solve(board)
    assert (found.score, found.exact, margin_after(board, found.line)) == (score, True, score)


@pytest.mark.parametrize("size", naive.SIZES, ids=str)
@each_rule
def test_endgames_agree_with_the_reference(size, fewest_wins):
    rng = random.Random(f"{size}{fewest_wins}")
    for empties in (0, 2, 4, 6):
        position = naive.random_position(rng, empties, size, fewest_wins)
        board = OthelloBoard.from_rows(position.grid, position.turn, fewest_wins=fewest_wins)
        scores = {move: -position.after(move).minimax() for move in position.moves()}
        best, solved = max(scores.values()), ENGINE.solve(board)
        assert (solved.score, solved.exact, margin_after(board, solved.line)) == (best, True, best)
        outcome = ENGINE.solve_outcome(board)
        assert outcome.score == sign(best)
        if not position.is_over():
            assert sign(scores[outcome.move.position or naive.PASS]) == sign(best)
            found = ENGINE.score_moves(board, depth=64)
            assert {each.move.position or naive.PASS: each.score for each in found} == scores
            assert [each.score for each in found] == sorted(scores.values(), reverse=True)


@each_rule
@pytest.mark.parametrize(
    ("size", "plies", "depth"), [(4, 2, 10), (6, 24, 8), (6, 8, 4), ((4, 16), 20, 3), (16, 100, 2)]
)
def test_a_search_gives_what_plain_minimax_does(size, plies, depth, fewest_wins):
    for seed in range(3):
        board = random_board(seed, plies, size, fewest_wins)
        found = ENGINE.search(board, depth=depth)
        assert found.score == minimax(board, depth)
        end = board.copy()
        for move in found.line:
            end.apply_move(move)
        assert board.current_player * end.current_player * ENGINE.evaluate(end) == found.score


def test_the_best_alternative_is_the_second_best_move():
    board = random_board(1, 200, 16)
    first, second, *_ = ENGINE.score_moves(board, depth=2)
    other = best_alternative(ENGINE, board, first.move, depth=2)
    assert (other.score, other.move != first.move) == (second.score, True)


def test_a_pass_among_the_moves_to_leave_out_is_no_square():
    board = OthelloBoard.from_rows([[0, -1, 1, -1] + [0] * 12] + [[0] * 16] * 15, Player.BLACK)
    other = best_alternative(ENGINE, board, OthelloMove("e1"), OthelloMove.PASS, depth=1)
    assert other.move == OthelloMove("a1")


def test_limits_and_progress():
    board, seen = random_board(1, 120, 16), []
    found = ENGINE.search(board, progress=seen.append)
    assert ([each.depth for each in seen], found.exact) == ([1, 2, 3, 4], False)
    assert 20_000 <= ENGINE.search(board, nodes=20_000).nodes < 21_000
    for hurried in (ENGINE.search(board, nodes=1), *ENGINE.score_moves(board, time=1e-9)):
        assert board.is_legal(hurried.move)
    with pytest.raises(ZeroDivisionError):
        ENGINE.solve(board, progress=lambda _: 1 / 0)


def test_a_search_can_be_stopped():
    board, flag = OthelloBoard(16), CancelFlag()
    assert_obeys_ctrl_c(lambda: ENGINE.solve(board))
    assert_obeys_ctrl_c(lambda: MctsBot(10**9)(board))
    threading.Timer(0.1, flag.set).start()
    with pytest.raises(Cancelled):
        CancellableEngine(ENGINE, flag).score_moves(board, depth=64)


def test_a_hint_looks_less_far_on_a_larger_board():
    boards = OthelloBoard(4), OthelloBoard(6), OthelloBoard(fewest_wins=True), OthelloBoard(12)
    assert [*map(hint_depth, boards), hint_depth(OthelloBoard(16))] == [12, 8, 8, 6, 4]


def test_a_seed_chooses_between_equal_moves():
    board = OthelloBoard(10)
    chosen = {EngineBot(depth=3, seed=seed)(board) for seed in range(30)}
    assert chosen == set(board.get_possible_moves())


@pytest.mark.parametrize("level", EngineBot.LEVELS)
def test_every_level_moves_on_the_largest_board(level):
    board = random_board(1, 150, 16)
    assert board.is_legal(EngineBot(level, time=0.05, seed=1)(board))


@each_rule
@pytest.mark.parametrize("size", [6, 8], ids=str)
@pytest.mark.parametrize("make", [lambda: EngineBot(depth=3), lambda: MctsBot(200, seed=1)])
def test_the_bots_play_to_win_by_the_boards_rule(make, size, fewest_wins):
    starts = [OthelloBoard(size, fewest_wins=fewest_wins) for _ in range(6)]
    games = [play_game(make(), RandomBot(seed), board=start) for seed, start in enumerate(starts)]
    assert sum(game.outcome().winner is Player.BLACK for game in games) >= 5
