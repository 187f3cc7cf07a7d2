"""The French federation's endgame problems, with their published scores."""

import pytest

from roundel import Engine, OthelloMove
from roundel.records import read_problems

# Problem 31 lists g1 as -30. Edax and Zebra, given the position after it, both find -32.
PROBLEM_31 = "-OOOOO----OOOO--OXXOOO---XXXOO--XXXXXXO-XXXOOO-OX-OOOO---OOOOO-- X"
CORRECTIONS = {PROBLEM_31: {OthelloMove("g1"): -32}}


@pytest.mark.parametrize("name", ["fforum-1-19.obf", "fforum-20-39.obf"])
def test_every_move_has_its_published_score(corpus, name):
    engine = Engine()
    problems = list(read_problems(corpus / "obf" / name))
    assert len(problems) >= 19
    for problem in problems:
        scored = engine.score_moves(problem.board, depth=60)
        expected = {**problem.scores, **CORRECTIONS.get(problem.board.to_obf(), {})}
        assert {found.move: found.score for found in scored} == expected
        assert all(found.exact for found in scored)
        outcome = engine.solve_outcome(problem.board)
        for margin in (max(expected.values()), expected[outcome.move]):
            assert outcome.score == (margin > 0) - (margin < 0)
