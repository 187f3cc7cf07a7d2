"""The console, the widget and the NBoard server agree on when a hint is exact."""

import pytest

from roundel._protocols.notation import ggf
from tests.support.console import play
from tests.support.helpers import random_board, run_roundel
from tests.support.pictures import labels, parse


def console(board):
    return "Best play ends" in play("hint", board=board)[1][1]


def nboard(board):
    lines = f"set game {ggf(board)}\nhint 1\n"
    return "100%" in run_roundel("serve", "--time", 1000, stdin=lines).stdout


def widget(board):
    pytest.importorskip("anywidget", reason="the widget needs the notebook extra")
    from roundel.notebook import _play

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("roundel._boards.play._HINT_SECONDS", 1000)
        shown = _play.BoardWidget(board)
        shown.hint()
    return "." not in "".join(labels(parse(shown._scene["picture"])).values())


@pytest.mark.parametrize("is_exact", [console, nboard, widget])
@pytest.mark.parametrize("empty", [20, 21])
def test_a_hint_is_exact_from_20_empty_squares(is_exact, empty):
    board = random_board(2, 60 - empty)
    assert board.to_obf().count("-") == empty
    assert is_exact(board) == (empty == 20)
