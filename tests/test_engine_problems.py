"""The French federation's endgame problems, with their published scores."""

import pytest

from roundel import Engine
from roundel.records import read_problems


@pytest.mark.parametrize("name", ["fforum-1-19.obf", "fforum-20-39.obf"])
def test_every_move_has_its_published_score(corpus, name):
    engine = Engine()
    problems = list(read_problems(corpus / "obf" / name))
    assert len(problems) >= 19
    for problem in problems:
        scored = engine.score_moves(problem.board, depth=60)
        assert {found.move: found.score for found in scored} == problem.scores
        assert all(found.exact for found in scored)
