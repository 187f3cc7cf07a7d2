import pytest

from roundel import IllegalMoveError, InvalidMoveError, OthelloBoard, OthelloMove
from tests.support.helpers import THIRTEEN_PASSES, assert_obeys_ctrl_c
from tests.support.reference import othello as naive

np = pytest.importorskip("numpy")

from roundel.batch import Samples, random_games, self_play  # noqa: E402


@pytest.mark.parametrize("size", [(8, 8), (6, 6), (4, 6)], ids=str)
def test_random_games_are_whole_games_of_the_reference(size):
    games = random_games(12, size=size, seed=1)
    assert (games.shape, games.dtype) == ((12, size[0] * size[1] - 4), np.int8)
    for row in games.tolist():
        position = naive.Position.start(*size)
        while not position.is_over():
            move = naive.PASS if position.moves() == [naive.PASS] else divmod(row.pop(0), size[1])
            assert move in position.moves()
            position = position.after(move)
        assert set(row) <= {-1}


@pytest.mark.parametrize("size", [8, (4, 6)], ids=str)
def test_sequences_give_the_samples_of_self_play(size):
    games = random_games(1100, size=size, seed=1)
    expected = Samples.concatenate(self_play(1100, size=size, seed=1))
    assert -1 in games
    assert Samples.from_games(games, size=size) == expected
    few = expected[expected.games < 50]
    with_passes = [few.moves[few.games == game] for game in range(50)]
    for given in (games[:50].tolist(), games[:50].astype(np.int64), iter(games[:50]), with_passes):
        assert Samples.from_games(given, size=size) == few


def test_only_the_seed_and_the_number_decide_a_game():
    games = random_games(17_000, seed=7, workers=2)
    assert games[0, :8].tolist() == [44, 45, 37, 43, 34, 29, 20, 42]
    assert len(np.unique(games, axis=0)) == 17_000
    assert np.array_equal(games[:10], random_games(10, seed=7, workers=1))
    assert not np.array_equal(random_games(1), random_games(1))
    assert random_games(0).shape == (0, 60)


def test_random_games_obey_ctrl_c():
    assert_obeys_ctrl_c(lambda: random_games(10**7, workers=1))


@pytest.mark.parametrize(
    ("games", "error", "message"),
    [
        ([[37, 43], [37, 0]], IllegalMoveError, "game 1: move 2: a1 flips nothing"),
        (np.array([[37, 43], [37, 65]]), InvalidMoveError, "game 1: move 2: 65 is not"),
        (np.array([[37, -1, 43]]), InvalidMoveError, "game 0: move 3: 43 follows a -1"),
        (np.array([[37, -2]]), InvalidMoveError, "game 0: move 2: -2 is not"),
        (np.array([[37.0]]), InvalidMoveError, "game 0: move 1: 37.0 is not a move"),
        (np.array([37, 43]), TypeError, r"game 0 is a number: for one game, give \[moves\]"),
        ([[37], None], TypeError, "game 1: .*not NoneType"),
    ],
)
def test_a_bad_sequence_is_named_with_its_move(games, error, message):
    with pytest.raises(error, match=message):
        Samples.from_games(games)


def test_a_board_replays_moves_in_any_form():
    expected = OthelloBoard.from_transcript("f5d6c3")
    for moves in ([37, 43, 18], ("f5", (5, 3), OthelloMove("c3")), np.int8([37, 43, 18, -1, -1])):
        assert OthelloBoard.from_moves(moves).get_move_history() == expected.get_move_history()
    small = OthelloBoard.from_moves([7], size=(4, 6), fewest_wins=True)
    assert small == OthelloBoard((4, 6), fewest_wins=True).after("b2")


def test_a_boards_passes_may_be_left_out():
    history = OthelloBoard.from_transcript(THIRTEEN_PASSES).get_move_history()
    for moves in (history, history[:-1], [move for move in history if not move.is_pass]):
        assert OthelloBoard.from_moves(moves).get_move_history() == history
    with pytest.raises(IllegalMoveError, match="move 2: White cannot pass"):
        OthelloBoard.from_moves([37, 64])
    with pytest.raises(TypeError, match="from_transcript reads text"):
        OthelloBoard.from_moves("f5d6")
