"""Every search takes the same depths."""

import pytest

from roundel import Engine, OthelloBoard, review
from roundel.bots import EngineBot
from roundel.study import Book
from tests.support.helpers import random_board

ENDGAME = OthelloBoard.from_obf(random_board(1, 54).to_obf())


def label(depth):
    batch = pytest.importorskip("roundel.batch", exc_type=ImportError)
    return batch.score_positions([batch.to_observation(ENDGAME)], depth=depth)


def stored_book(depth):
    return Book.build([ENDGAME], min_games=1, depth=depth).__getstate__()


@pytest.mark.parametrize(
    "search",
    [
        lambda depth: Engine().search(ENDGAME, depth=depth),
        lambda depth: EngineBot(depth=depth)(ENDGAME),
        lambda depth: review(ENDGAME.after(ENDGAME.get_possible_moves()[0]), depth=depth),
        stored_book,
        label,
    ],
    ids=["Engine", "EngineBot", "review", "Book", "score_positions"],
)
def test_the_greatest_depth_is_a_thousand(search):
    assert search(1000)
    with pytest.raises(ValueError, match="depth must be from 1 to 1000"):
        search(1001)
