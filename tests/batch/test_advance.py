import pytest

from roundel import IllegalMoveError, InvalidMoveError, OthelloBoard
from tests.support.helpers import DRAW_WITH_EMPTY_SQUARES, THIRTEEN_PASSES, random_board
from tests.support.properties import given, st

np = pytest.importorskip("numpy")

from roundel.batch import advance, to_legal_mask, to_observation  # noqa: E402
from tests.support.models import random_samples  # noqa: E402

START = to_observation(OthelloBoard())


def check_every_action(board):
    moves = board.get_possible_moves()
    step = advance([to_observation(board)] * len(moves), moves)
    for row, after in enumerate(map(board.after, moves)):
        outcome = after.outcome()
        reward = np.sign(outcome.margin * board.current_player) if outcome else 0
        assert np.array_equal(step.observations[row], to_observation(after))
        assert np.array_equal(step.legal_mask[row], to_legal_mask(after))
        assert (step.done[row], step.rewards[row]) == (outcome is not None, reward)
    for action in np.flatnonzero(~to_legal_mask(board)):
        with pytest.raises(IllegalMoveError):
            advance([to_observation(board)], [action])


@given(st.integers(0, 10**6), st.integers(0, 60))
def test_agrees_with_a_board_in_random_games(seed, plies):
    if (board := random_board(seed, plies)).outcome() is None:
        check_every_action(board)


@given(st.text("XXOO-", min_size=64, max_size=64))
def test_agrees_with_a_board_on_any_discs(squares):
    if (board := OthelloBoard.from_obf(f"{squares} X")).outcome() is None:
        check_every_action(board)


@pytest.mark.parametrize("game", [DRAW_WITH_EMPTY_SQUARES, THIRTEEN_PASSES, "e6f4e3f6g5d6e7f5c5"])
def test_agrees_with_a_board_at_passes_and_endings(game):
    board = OthelloBoard()
    for move in OthelloBoard.from_transcript(game).get_move_history()[:-2]:
        check_every_action(board)
        board.apply_move(move)


def test_many_rows_follow_their_games():
    data = random_samples(200)
    before = data.observations.copy()
    step = advance(data.observations, data.moves)
    assert np.array_equal(step.done, np.diff(data.games, append=-1) != 0)
    assert np.array_equal(step.rewards, data.results * step.done)
    assert np.array_equal(step.observations[~step.done], data.observations[1:][~step.done[:-1]])
    assert np.array_equal(data.observations, before)


def test_a_finished_game_passes_and_is_rewarded_once():
    last = advance([to_observation(OthelloBoard.from_transcript("e6f4e3f6g5d6e7f5"))], ["c5"])
    assert (last.rewards[0], last.legal_mask[0].nonzero()[0].tolist()) == (1, [64])
    again = advance(last.observations, [64])
    assert (again.rewards[0], again.done[0]) == (0, True)
    assert np.array_equal(again.observations, last.observations[:, ::-1])


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float16, np.float32, ">i2"])
def test_any_type_and_layout_of_array_serves(dtype):
    data = random_samples(1)[::3]
    given = np.asfortranarray(data.observations.astype(dtype))
    assert advance(given, data.moves.astype(np.int32)) == advance(data.observations, data.moves)


def test_no_rows_give_no_rows():
    assert advance(np.zeros((0, 2, 8, 8)), []).observations.shape == (0, 2, 8, 8)


@pytest.mark.parametrize("wrong", [2, -1, 256, 257, 0.5, np.nan])
def test_a_square_that_is_not_0_or_1_is_named(wrong):
    observations = np.array([START] * 5000, np.int8 if wrong in (2, -1) else type(wrong))
    observations[4500, 1, 0, 0] = wrong
    with pytest.raises(ValueError, match=r"only 0 and 1.*row 4500"):
        advance(observations, [19] * 5000)


@pytest.mark.parametrize(
    ("observations", "actions", "error", "message"),
    [
        ([START | START[::-1]], [19], ValueError, "at most one disc on a square"),
        (START, [19], ValueError, r"not \(2, 8, 8\): for one position, give \[observation\]"),
        ([START] * 2, [19], ValueError, "2 games need 2 actions, not 1"),
        (
            [START] * 5000,
            [19] * 4999 + [0],
            IllegalMoveError,
            r"game 4999: action 0 \(a1\).*d3, c4",
        ),
        ([START], np.array([65]), InvalidMoveError, "game 0: .*65"),
        ([START], np.array([19.0]), TypeError, "actions must be integers"),
    ],
)
def test_errors_name_the_cause(observations, actions, error, message):
    with pytest.raises(error, match=message):
        advance(observations, actions)
