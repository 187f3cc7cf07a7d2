"""Reviews, puzzles and their commands on other sizes, and where the fewest discs win."""

import pytest

from roundel import OthelloBoard, review
from roundel._othello.games import placements
from roundel.study import puzzles
from tests.support.helpers import random_board, run_roundel
from tests.support.reference import othello as naive

each_rule = pytest.mark.parametrize("fewest_wins", [False, True], ids=["most", "fewest"])


def scores_by_reference(board):
    position = naive.Position(board.to_rows(), int(board.current_player), board.fewest_wins)
    return {move: -position.after(move).minimax() for move in position.moves()}


@each_rule
@pytest.mark.parametrize("size", [4, (6, 10), 8, 16], ids=str)
def test_a_review_adds_up_to_the_result_and_its_end_agrees_with_the_reference(size, fewest_wins):
    game = random_board(1, size=size, fewest_wins=fewest_wins)
    found = review(game, depth=1, exact_empties=6, progress=False)
    first = found.moves[0]
    lead = first.player * first.best_score - sum(move.player * move.loss for move in found.moves)
    margin = game.outcome().margin
    assert lead == pytest.approx(margin)
    for move in found.moves[-5:]:
        scores = scores_by_reference(found.board_before(move.number))
        assert move.exact
        assert (move.score, move.best_score) == (scores[move.move.position], max(scores.values()))
    assert found.decisive is None or found.decisive.player is not game.outcome().winner
    assert ("won with fewer discs" in str(found)) == (fewest_wins and margin != 0)
    assert found.to_tree().record().board() == game
    assert 'width="-' not in found._repr_html_() + found.picture(len(found.moves))


@each_rule
def test_puzzles_are_the_missed_only_wins(fewest_wins):
    games = [random_board(seed, size=6, fewest_wins=fewest_wins) for seed in range(12)]
    expected = {}
    for board, move in (turn for game in games for turn in placements(game)):
        if len(board.empty_squares()) <= 5:
            scores = scores_by_reference(board)
            if sum(score > 0 for score in scores.values()) == 1 and scores[move.position] <= 0:
                expected[board.key()] = scores
    found = puzzles(games, empties=5, progress=False)
    assert expected
    assert expected == {
        board.key(): {move.position: score for move, score in scores.items()}
        for board, scores in found
    }


def test_the_commands_take_other_boards():
    solved = run_roundel("solve", OthelloBoard(4).to_obf())
    assert solved.stdout.splitlines()[1].split()[4:6] == ["-10", "exact"]
    assert "at most 28 can be solved" in run_roundel("solve", "6x6;c2b2").stderr
    reviewed = run_roundel("review", random_board(1, size=4).to_transcript())
    assert reviewed.stdout.startswith(str(review(random_board(1, size=4), progress=False)))
    assert "about" not in reviewed.stdout
