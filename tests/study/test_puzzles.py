import pickle

import pytest

from roundel import Player
from roundel.records import GameRecord
from roundel.study import Database, puzzles
from tests.support.helpers import random_board
from tests.support.reference import othello as naive

EMPTIES = 6
GAMES = [GameRecord(random_board(seed), black="bot-a", white="bot-b") for seed in range(40)]


def missed_wins(game):
    """By plain minimax: each position where one move wins and another was played."""
    board = game.board().root()
    for move in game.board().get_move_history():
        if len(board.empty_squares()) <= EMPTIES and not move.is_pass:
            position = naive.Position.from_obf(board.to_obf())
            scores = {square: -position.after(square).minimax() for square in position.moves()}
            wins = [square for square in scores if scores[square] > 0]
            if len(wins) == 1 and move.position not in wins:
                yield board.to_obf(), scores
        board.apply_move(move)


def found(**options):
    return [
        (board.to_obf(), {move.position: score for move, score in scores.items()})
        for board, scores in puzzles(GAMES, empties=EMPTIES, **options)
    ]


def test_puzzles_are_the_missed_wins_that_minimax_finds():
    expected = [each for game in GAMES for each in missed_wins(game)]
    of_white = [each for each in expected if each[0].endswith("O")]
    assert 0 < len(of_white) < len(expected)
    assert found() == expected
    assert found(player="BOT-B") == found(player=Player.WHITE) == of_white


def test_a_problem_from_a_database_knows_its_game():
    problems = list(puzzles(Database(GAMES), empties=EMPTIES))
    assert [problem.board.to_obf() for problem in problems] == [obf for obf, _ in found()]
    for problem in pickle.loads(pickle.dumps(problems)):
        assert problem.game in GAMES
        assert problem.game.board().to_transcript().startswith(problem.board.to_transcript())


def test_playing_on_a_problems_board_leaves_the_problem_alone():
    problem = next(puzzles(GAMES, empties=EMPTIES))
    before, (unpacked, scores) = problem.board.to_obf(), problem
    for board in (problem.board, problem[0], unpacked):
        board.apply_move(next(iter(scores)))
    assert problem.board.to_obf() == before


def test_a_name_that_no_game_has_is_reported():
    with pytest.raises(ValueError, match='"bot-bb": did you mean "bot-b"'):
        found(player="bot-bb")
