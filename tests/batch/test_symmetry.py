import pytest

from roundel import OthelloMove, Symmetry
from tests.support.helpers import random_board

np = pytest.importorskip("numpy")

from roundel.batch import (  # noqa: E402
    to_legal_mask,
    to_observation,
    transform_actions,
    transform_observations,
    transform_policies,
)

BOARDS = [random_board(seed, 10 + 3 * seed) for seed in range(16)]


@pytest.mark.parametrize("symmetry", [*Symmetry, np.arange(16) % 8], ids=str)
@pytest.mark.parametrize(
    ("encode", "transform"),
    [(to_observation, transform_observations), (to_legal_mask, transform_policies)],
)
def test_arrays_turn_as_boards_do(symmetry, encode, transform):
    arrays, each = np.array([encode(board) for board in BOARDS]), np.broadcast_to(symmetry, 16)
    expected = [encode(board.transformed(s)) for board, s in zip(BOARDS, each, strict=True)]
    image = transform(arrays, symmetry)
    assert np.array_equal(image, expected)
    assert image.dtype == arrays.dtype
    assert not np.shares_memory(image, arrays)
    assert np.array_equal(transform(arrays[3], each[3]), expected[3])
    assert transform(arrays[:0], each[:0]).shape == arrays[:0].shape


@pytest.mark.parametrize("symmetry", Symmetry)
def test_weights_follow_their_moves_and_the_pass_stays(symmetry):
    images = [OthelloMove(index).transformed(symmetry).index for index in range(65)]
    policy = np.linspace(0, 1, 65)
    assert transform_actions(range(65), symmetry).tolist() == images
    assert np.array_equal(transform_policies(policy, symmetry)[images], policy)
    assert transform_policies(policy, symmetry)[64] == 1
    assert transform_actions(64, symmetry) == 64


def test_a_rotation_is_clockwise_whatever_the_shape_and_strides():
    planes = np.random.default_rng(1).random((8, 8, 20_000)).T
    expected = np.rot90(planes, -1, axes=(1, 2))
    assert np.array_equal(transform_observations(planes, Symmetry.ROTATE_90), expected)
    assert np.array_equal(transform_observations(planes[5].tolist(), 1), expected[5])


@pytest.mark.parametrize(
    ("transform", "array", "symmetry", "error", "name"),
    [
        (transform_observations, np.zeros((3, 8, 8, 2)), 1, ValueError, "observations"),
        (transform_observations, np.zeros((3, 2, 8, 8)), [1, 2], ValueError, "symmetry"),
        (transform_observations, np.zeros((8, 8)), range(8), ValueError, "symmetry"),
        (transform_policies, np.zeros((3, 64)), 1, ValueError, "policies"),
        (transform_policies, np.zeros(65), 8, ValueError, "symmetry"),
        (transform_policies, np.zeros(65), -1, ValueError, "symmetry"),
        (transform_policies, np.zeros(65), 10**30, ValueError, "symmetry"),
        (transform_policies, np.zeros(65), 1.0, TypeError, "symmetry"),
        (transform_policies, np.zeros(65), True, TypeError, "symmetry"),
        (transform_actions, [1, -1], 1, ValueError, "actions"),
        (transform_actions, [1.0], 1, TypeError, "actions"),
    ],
)
def test_bad_arguments_are_named(transform, array, symmetry, error, name):
    with pytest.raises(error, match=f"^{name} must"):
        transform(array, symmetry)
