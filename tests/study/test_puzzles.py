import pickle

import pytest

from roundel import Engine, OthelloBoard, Player, review
from roundel._othello.games import placements
from roundel.records import GameRecord, write_games
from roundel.study import Database, puzzles
from roundel.study._exercises import exercise_of, judge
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


def test_a_game_in_two_files_is_searched_once(tmp_path):
    class Counting(Engine):
        calls = 0

        def solve_outcome(self, board):
            self.calls += 1
            return super().solve_outcome(board)

    for name in ("a.pgn", "b.sgf"):
        write_games(tmp_path / name, GAMES[:3])
    one, both = Counting(), Counting()
    list(puzzles(tmp_path / "a.pgn", empties=EMPTIES, engine=one))
    list(puzzles(tmp_path, empties=EMPTIES, engine=both))
    assert both.calls == one.calls > 0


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


def from_move(number, game):
    """Minimax is too slow for the first moves."""
    moves, start = game.get_move_history(), game.root()
    for move in moves[: number - 1]:
        start.apply_move(move)
    board = OthelloBoard.from_obf(start.to_obf())
    for move in moves[number - 1 :]:
        board.apply_move(move)
    return board


def test_clear_mistakes_are_those_that_minimax_finds_in_the_whole_game():
    boards, expected = [random_board(seed, size=4) for seed in range(8)], set()
    games = [GameRecord(from_move(5, board)) for board in boards]
    for board, move in (turn for game in games for turn in placements(game.board())):
        position = naive.Position(board.to_rows(), int(board.current_player), False)
        if board.current_player is Player.WHITE:
            best = position.minimax()
            if best + position.after(move.position).minimax() >= 6:
                expected.add(board.canonical_key())
    wins, both = (
        [each.board.canonical_key() for each in puzzles(games, player=Player.WHITE, mistakes=asked)]
        for asked in (False, True)
    )
    assert expected - set(wins)
    assert sorted(both) == sorted(expected | set(wins))


def test_the_trainer_calls_an_estimated_mistake_wrong_too():
    game, engine = random_board(3, 24), Engine(threads=1)
    played = {move.number: move for move in review(game, engine=engine).moves}
    problems = list(puzzles(game, mistakes=True, engine=engine))
    assert problems
    for problem in problems:
        move = played[len(problem.board.get_move_history()) + 1]
        assert min(move.loss, judge(exercise_of(problem), move.move, engine).attempt.loss) >= 6
