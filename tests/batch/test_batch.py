import base64
import copy
import gc
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from roundel import IllegalMoveError, InvalidMoveError, OthelloBoard, OthelloMove, Player
from tests.support.helpers import DRAW_WITH_EMPTY_SQUARES, THIRTEEN_PASSES, random_board
from tests.support.properties import given, settings, st

np = pytest.importorskip("numpy")

from roundel.batch import OthelloBatch, to_board, to_legal_mask, to_observation  # noqa: E402

OPENINGS = [19, 26, 37, 44]


def planes_of(board):
    sides = (board.current_player, board.current_player.opponent)
    return [[[board[r, c] is side for c in range(8)] for r in range(8)] for side in sides]


def indices(moves):
    return [move.index for move in moves]


def played(batch, steps):
    for _ in range(steps):
        batch.step(batch.random_actions())
    return batch


def assert_shows(step, game, board):
    assert step.observations[game].tolist() == planes_of(board)
    assert np.flatnonzero(step.legal_mask[game]).tolist() == indices(board.get_possible_moves())
    assert step.players[game] == board.current_player


def test_reset_gives_the_start():
    step = played(OthelloBatch(3), 5).reset()
    arrays = (step.observations, step.legal_mask, step.rewards, step.done, step.players)
    assert [array.shape for array in arrays] == [(3, 2, 8, 8), (3, 65), (3,), (3,), (3,)]
    assert [array.dtype for array in arrays] == ["int8", "bool", "float32", "bool", "int8"]
    assert not any(array.any() for array in (step.rewards, step.done, step.final_observations))
    for game in range(3):
        assert_shows(step, game, OthelloBoard())


@settings(max_examples=12)
@given(st.integers(1, 5), st.integers(0, 2**64 - 1))
def test_agrees_with_boards(games, seed):
    batch = OthelloBatch(games, seed=seed)
    boards, finished = [OthelloBoard() for _ in range(games)], [None] * games
    # Long enough for the log of actions to wrap around.
    for _ in range(280):
        actions = batch.random_actions()
        step = batch.step(actions)
        for game, board in enumerate(boards):
            mover = board.current_player
            board.apply_move(actions[game])
            outcome = board.outcome()
            assert step.done[game] == (outcome is not None)
            assert step.rewards[game] == (np.sign(outcome.margin * mover) if outcome else 0)
            if outcome:
                assert step.final_observations[game].tolist() == planes_of(board)
                finished[game] = [*board.get_move_history(), OthelloMove.PASS, OthelloMove.PASS]
                boards[game] = board = OthelloBoard()
            else:
                assert not step.final_observations[game].any()
            assert_shows(step, game, board)
            assert batch.board(game).get_move_history() == board.get_move_history()
            last = batch.finished_board(game)
            assert (last and last.get_move_history()) == finished[game]


@pytest.mark.parametrize(
    ("transcript", "blacks_result"),
    [(DRAW_WITH_EMPTY_SQUARES, 0), (THIRTEEN_PASSES, -1), ("e6f4e3f6g5d6e7f5c5", 1)],
)
def test_a_game_ends_when_neither_side_can_move(transcript, blacks_result):
    moves = OthelloBoard.from_transcript(transcript).get_move_history()[:-2]
    batch = OthelloBatch(1)
    steps = [batch.step([move.index]) for move in moves]
    assert [step.done[0] for step in steps] == [False] * (len(moves) - 1) + [True]
    assert steps[-1].rewards[0] * steps[-2].players[0] == blacks_result
    assert batch.finished_board(0).to_transcript() == transcript
    assert batch.finished_board(0).is_finished()
    assert batch.board(0) == OthelloBoard()
    batch.reset()
    assert batch.finished_board(0) is None


ACTION_FORMS = {
    **{code: np.array(OPENINGS, code) for code in (*"bBhHiIqQO", ">u2", ">i4", ">i8")},
    "list": OPENINGS,
    "tuple": tuple(OPENINGS),
    "mixed scalars": [np.uint64(19), 26, np.int8(37), np.array(44)],
    "moves": ["d3", (3, 2), OthelloMove("f5"), "E6"],
    "strided": np.array([OPENINGS, [0] * 4]).T.copy()[:, 0],
    "reversed": np.array(OPENINGS[::-1])[::-1],
    "unaligned and read-only": np.frombuffer(b"0" + np.int64(OPENINGS).tobytes(), np.int64, -1, 1),
    "buffer": bytearray(OPENINGS),
}


@pytest.mark.parametrize("form", ACTION_FORMS)
def test_actions_come_in_any_integer_form(form):
    batch = OthelloBatch(4)
    batch.step(ACTION_FORMS[form])
    assert [batch.board(game).to_transcript() for game in range(4)] == ["d3", "c4", "f5", "e6"]


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([19, 19, 0], IllegalMoveError, "game 2: .*a1 flips nothing.*d3, c4, f5 and e6"),
        (np.array([19, 27, 19]), IllegalMoveError, "game 1: .*d4 is taken"),
        ([19, 19, 64], IllegalMoveError, "game 2: .*cannot pass"),
        ([19, 65, 19], InvalidMoveError, "game 1: 65 "),
        (np.array([19, 19, 256 + 19]), InvalidMoveError, "game 2: 275 "),
        (np.array([19, -1, 19], np.int8), InvalidMoveError, "game 1: -1 "),
        (np.array([19, 19, 2**64 - 1], np.uint64), InvalidMoveError, f"game 2: {2**64 - 1} "),
        ([19, 10**30, 19], InvalidMoveError, "game 1: "),
        ([19, 19], ValueError, "game 2 has none"),
        (np.array([], int), ValueError, "game 0 has none"),
        (np.full(4, 19), ValueError, "there is no game 3"),
        (np.full((3, 1), 19), ValueError, r"shape \(3,\).*not \(3, 1\)"),
        (np.full(3, 19.0), TypeError, "not float64"),
        (np.ones(3, bool), TypeError, "not bool"),
        ([19, 19.0, 19], TypeError, "game 1: .*not float"),
        ([19, 19, True], TypeError, "game 2: .*not bool"),
        ([np.True_, 19, 19], TypeError, "game 0: .*not bool"),
        ([19, None, 19], TypeError, "game 1: .*not NoneType"),
        (19, TypeError, "not int"),
        (None, TypeError, "not NoneType"),
    ],
)
def test_bad_actions_are_named_and_change_nothing(actions, error, message):
    batch = OthelloBatch(3)
    before = pickle.dumps(batch)
    with pytest.raises(error, match=message):
        batch.step(actions)
    assert pickle.dumps(batch) == before
    assert batch.step([19, 26, 37]) == OthelloBatch(3).step([19, 26, 37])


@pytest.mark.parametrize(
    ("call", "error", "name"),
    [
        (lambda: OthelloBatch(0), ValueError, "n"),
        (lambda: OthelloBatch(10**12), ValueError, "n"),
        (lambda: OthelloBatch(2.0), TypeError, "n"),
        (lambda: OthelloBatch(2, seed=-1), ValueError, "seed"),
        (lambda: OthelloBatch(2, seed="1"), TypeError, "seed"),
        (lambda: OthelloBatch(2).board(2), ValueError, "game"),
        (lambda: OthelloBatch(2).finished_board(-1), ValueError, "game"),
        (lambda: to_observation("f5"), TypeError, "board"),
        (lambda: to_board(np.zeros((8, 8, 2))), ValueError, "observation"),
        (lambda: to_board(np.ones((2, 8, 8))), ValueError, "observation"),
    ],
)
def test_bad_arguments_are_named(call, error, name):
    with pytest.raises(error, match=f"^{name} must"):
        call()


@pytest.mark.parametrize(
    "hold", [lambda array: array, lambda array: array[1:].T, memoryview, np.from_dlpack]
)
def test_earlier_arrays_never_change(hold):
    batch, kept = OthelloBatch(50, seed=1), []
    for ply in range(70):
        step = batch.step(batch.random_actions())
        # Dropping most steps lets the batch use their memory again.
        if ply % 3 == 0:
            held = [hold(array) for array in (step.observations, step.legal_mask, step.rewards)]
            kept += [(view, np.array(view)) for view in held]
    del batch, step
    gc.collect()
    played(OthelloBatch(50), 5)
    assert all(np.array_equal(view, then) for view, then in kept)


def test_changing_what_was_returned_does_not_reach_the_batch():
    batch, twin = OthelloBatch(9, seed=1), OthelloBatch(9, seed=1)
    for _ in range(70):
        step = batch.step(batch.random_actions())
        assert step == twin.step(twin.random_actions())
        for array in (step.observations, step.legal_mask, step.done, step.players):
            array.view(np.uint8)[:] = 255
        batch.board(0).apply_move(batch.board(0).get_possible_moves()[0])


def test_the_seed_fixes_the_random_actions():
    assert played(OthelloBatch(2, seed=7), 3).random_actions().tolist() == [26, 45]
    fresh = OthelloBatch(100)
    actions = fresh.random_actions()
    assert np.array_equal(actions, OthelloBatch(100, seed=fresh.seed).random_actions())
    assert not np.array_equal(actions, OthelloBatch(100).random_actions())
    assert not np.array_equal(actions, fresh.random_actions())


def test_random_actions_are_uniform():
    actions, counts = np.unique(OthelloBatch(40_000, seed=1).random_actions(), return_counts=True)
    assert actions.tolist() == OPENINGS
    assert abs(counts - 10_000).max() < 350


class NamedBatch(OthelloBatch):
    def __init__(self, name):
        super().__init__(6, seed=3)
        self.name = name


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_goes_on_as_the_original_does(clone):
    batch = played(NamedBatch("a"), 90)
    twin = clone(batch)
    assert (type(twin), twin.name) == (NamedBatch, "a")
    for _ in range(70):
        assert twin.finished_board(5).to_transcript() == batch.finished_board(5).to_transcript()
        step = batch.step(batch.random_actions())
        assert clone(step) == twin.step(twin.random_actions())
        assert np.array_equal(clone(step).final_observations, step.final_observations)
    assert step != batch.reset()


FIRST_PICKLE = base64.b64decode(
    "gASVSgAAAAAAAACMDXJvdW5kZWwuYmF0Y2iUjAxPdGhlbGxvQmF0Y2iUk5QpgZQoSwFLB0sDXZQoQwCUQwMsHRKUhpRo"
    "BUMDJR0SlIaUZX2UdJRiLg=="
)


def test_the_first_pickles_still_open():
    batch = pickle.loads(FIRST_PICKLE)
    assert [batch.board(game).to_transcript() for game in (0, 1)] == ["e6f4c3", "f5f4c3"]
    assert batch.random_actions().tolist() == [26, 45]
    assert repr(batch) == "<OthelloBatch of 2 games, seed 7>"
    assert repr(batch.observe()) == "<Step of 2 games, 0 done>"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"K\x01K\x07", b"K\x03K\x07", "newer roundel"),
        (b",\x1d\x12", b",\x00\x12", "damaged: game 0"),
    ],
)
def test_bad_pickles_are_refused(old, new, message):
    with pytest.raises(ValueError, match=message):
        pickle.loads(FIRST_PICKLE.replace(old, new))


def test_threads_take_turns():
    batch = OthelloBatch(2000, seed=1)
    with ThreadPoolExecutor(1) as pool:
        stepping = pool.submit(played, batch, 200)
        while not stepping.done():
            assert batch.observe().legal_mask.any(axis=1).all()
    assert stepping.result().observe() == played(OthelloBatch(2000, seed=1), 200).observe()


@given(st.integers(0, 1000), st.integers(0, 70))
def test_boards_become_arrays_and_back(seed, plies):
    board = random_board(seed, plies)
    assert to_observation(board).tolist() == planes_of(board)
    assert np.flatnonzero(to_legal_mask(board)).tolist() == indices(board.get_possible_moves())
    assert to_board(to_observation(board), np.int8(board.current_player)) == board
    assert to_board(to_observation(board)).current_player is Player.BLACK


@pytest.mark.parametrize(
    ("absent", "module", "packages"),
    [
        ("numpy", "batch", "numpy"),
        ("numpy", "env", "gymnasium pettingzoo"),
        ("pettingzoo", "env", "gymnasium pettingzoo"),
    ],
)
def test_a_missing_package_is_named(absent, module, packages):
    script = (
        f"import sys; sys.modules[{absent!r}] = None; import roundel\n"
        "print(roundel.perft(roundel.OthelloBoard(), 3))\n"
        f"import roundel.{module}"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "56"
    advice = f"{absent} is missing. Install it with: pip install {packages}"
    assert done.stderr.splitlines()[-1] == f"ModuleNotFoundError: {advice}"
