"""Estimates are true at every depth: they see wipe-outs, and do not swing."""

import random
import statistics

import pytest

from roundel import Engine, OthelloBoard
from roundel.bots import EngineBot
from roundel.study import Book

ENGINE = Engine(threads=1, hash_mb=4)
DEPTHS = range(3, 13)


def takes_every_disc(board, plies):
    """Plain minimax: whether the side to move can force a wipe-out within so many plies."""
    return any(
        not after.discs(after.current_player)
        or (
            plies > 1
            and not after.outcome()
            and all(takes_every_disc(after.after(m), plies - 2) for m in after.get_possible_moves())
        )
        for after in map(board.after, board.get_possible_moves())
    )


@pytest.fixture(scope="module")
def traps():
    """Positions of random games from which three plies take every disc."""
    choice, found = random.Random(1).choice, {}
    while len(found) < 12:
        board = OthelloBoard()
        for _ in range(14):
            board.apply_move(choice(board.get_possible_moves()))
            if board.outcome():
                break
            if len(board.discs(board.current_player.opponent)) <= 3 and takes_every_disc(board, 3):
                found[board.canonical_key()] = board.copy()
    return list(found.values())


@pytest.mark.parametrize("depth", DEPTHS)
def test_every_depth_finds_a_wipe_out_and_its_line(traps, depth):
    for board in [OthelloBoard.from_transcript("f5d6c3d3c5f4e3c4f3c6"), *traps]:
        found, end = ENGINE.search(board, depth=depth), board.copy()
        for move in found.line:
            end.apply_move(move)
        assert found.score == 64
        assert not end.discs(board.current_player.opponent)


@pytest.mark.parametrize("depth", [4, 7, 10])
def test_a_move_that_allows_a_wipe_out_loses_every_disc(traps, depth):
    for board in map(OthelloBoard.copy, traps):
        blunder = board.get_move_history()[-1]
        board.undo_last_move()
        scores = {each.move: each.score for each in ENGINE.score_moves(board, depth=depth)}
        assert scores[blunder] == -64


@pytest.mark.parametrize("settings", [{"level": 8}, {"level": 9}, {"time": 0.02}])
def test_the_top_levels_take_a_wipe_out(settings):
    board = OthelloBoard.from_transcript("f5d6c3d3c5f4e3c4f3c6")
    assert EngineBot(**settings)(board).notation == "c7"


def test_the_book_keeps_out_of_a_wipe_out():
    board = OthelloBoard.from_transcript("e6d6c5f6c4c3d3e3f5c6")
    assert takes_every_disc(board.after("f4"), 3)
    for book in (Book.standard(), Book.build([board], min_games=1, depth=8, progress=False)):
        assert not takes_every_disc(board.after(book.moves(board)[0].move), 3)


@pytest.mark.parametrize("empty", [29, 30])
def test_scores_do_not_swing_with_the_depth(empty):
    boards, bot = [], EngineBot(4, seed=1)
    for _ in range(200):
        board = OthelloBoard()
        while len(board.empty_squares()) > empty and not board.outcome():
            board.apply_move(bot(board))
        boards.append(board)
    means = [statistics.mean(ENGINE.search(b, depth=d).score for b in boards) for d in (4, 5, 6, 7)]
    assert max(means) - min(means) < 0.8
