import pickle
from collections import Counter

import pytest

from roundel import Engine, OthelloBoard, Player
from tests.support.helpers import BLACK_MUST_PASS, random_board

np = pytest.importorskip("numpy")

from roundel.batch import OthelloBatch, Samples, advance, self_play, to_observation  # noqa: E402
from tests.support.models import opinionated  # noqa: E402

ENDGAMES = [random_board(1, 51), random_board(2, 54), OthelloBoard.from_obf(BLACK_MUST_PASS)]
PLAYERS = [{}, {"depth": 2, "random_plies": 1}, {"model": opinionated, "simulations": 2}]


def test_every_game_of_a_batch_begins_from_a_start_with_its_side_to_move():
    batch, seen = OthelloBatch(30, starts=ENDGAMES, seed=1), Counter()
    for _ in range(60):
        step = batch.step(batch.random_actions())
        for game, board in enumerate(map(batch.board, range(30))):
            assert np.array_equal(step.observations[game], to_observation(board))
            assert step.players[game] == board.current_player
            if step.done[game]:
                assert batch.finished_board(game).is_finished()
                assert batch.finished_board(game).root() in ENDGAMES
                seen[ENDGAMES.index(board)] += 1
    assert {board.current_player for board in ENDGAMES} == set(Player)
    assert min(seen[number] for number in range(3)) > seen.total() / 4


def test_the_seed_fixes_the_starts_and_a_copy_goes_on_alike():
    batch, same, other = (OthelloBatch(20, starts=ENDGAMES, seed=seed) for seed in (1, 1, 2))
    assert batch.observe() == same.observe() != other.observe()
    assert batch.reset() != same.observe()
    for _ in range(25):
        twin = pickle.loads(pickle.dumps(batch))
        assert twin.finished_board(0) == batch.finished_board(0)
        assert twin.step(twin.random_actions()) == batch.step(batch.random_actions())


def test_black_moves_first_in_an_observation_which_is_copied():
    observations = np.array([to_observation(OthelloBoard(6).after("c2"))])
    batch, expected = OthelloBatch(1, size=6, starts=observations), observations.copy()
    observations[:] = 0
    assert np.array_equal(batch.reset().observations, expected)
    assert batch.board(0).current_player is Player.BLACK


@pytest.mark.parametrize("settings", PLAYERS, ids=["random", "engine", "model"])
def test_self_play_plays_whole_games_from_the_starts(settings):
    def play(**more):
        return Samples.concatenate(self_play(30, starts=ENDGAMES, seed=1, **settings, **more))

    data = play()
    firsts = data[np.diff(data.games, prepend=-1) != 0]
    found = set(zip(map(bytes, firsts.observations), firsts.players, strict=True))
    assert found == {(bytes(to_observation(each)), each.current_player) for each in ENDGAMES}
    step = advance(data.observations, data.moves)
    assert np.array_equal(step.observations[~step.done], data.observations[1:][~step.done[:-1]])
    assert np.array_equal(step.rewards[step.done], data.results[step.done])
    assert data.games[step.done].tolist() == list(range(30))
    assert play(chunk_size=7, workers=2) == data


START = to_observation(OthelloBoard())


@pytest.mark.parametrize("make", [OthelloBatch, self_play])
@pytest.mark.parametrize(
    ("starts", "error", "message"),
    [
        ([], ValueError, "at least one position"),
        (5, TypeError, "starts must be observations or boards, not int"),
        (START, ValueError, r"starts must have shape .* give \[observation\]"),
        ([START, START * 2], ValueError, "only 0 and 1.*row 1"),
        ([START, START, START * 0], ValueError, "neither side can move in row 2"),
        ([OthelloBoard(), random_board(1)], ValueError, "neither side can move in row 1"),
        ([OthelloBoard(), None], TypeError, "row 1 of starts"),
        ([OthelloBoard(), OthelloBoard(6)], ValueError, "game 1 is on 6x6"),
        ([OthelloBoard(6)], ValueError, r"are on 6x6, .* give size=\(6, 6\)"),
        (OthelloBoard(fewest_wins=True), ValueError, "fewest discs win"),
    ],
)
def test_bad_starts_are_named_at_once(make, starts, error, message):
    with pytest.raises(error, match=message):
        make(1, starts=starts)


def openings_of(data):
    return list(map(bytes, data.observations[np.diff(data.games, prepend=-1) != 0]))


@pytest.mark.parametrize("settings", PLAYERS, ids=["random", "engine", "model"])
def test_every_start_is_used_once_before_any_is_used_twice(settings):
    starts = [random_board(seed, 50) for seed in range(12)]

    def used(games, seed):
        return openings_of(
            Samples.concatenate(self_play(games, starts=starts, seed=seed, **settings))
        )

    order = used(29, seed=1)
    assert set(order[:12]) == set(order[12:24]) == {bytes(to_observation(each)) for each in starts}
    assert len(set(order[24:])) == 5
    assert used(7, seed=1) == order[:7] != used(7, seed=2)


def test_endgames_are_played_out_to_their_exact_scores():
    starts = [random_board(seed, 50) for seed in range(20)]
    data = Samples.concatenate(self_play(20, starts=starts, depth=12, seed=1))
    engine = Engine(threads=1, hash_mb=1)
    exact = {bytes(to_observation(board)): engine.solve(board).score for board in starts}
    firsts = data[np.diff(data.games, prepend=-1) != 0]
    assert dict(zip(openings_of(data), firsts.margins, strict=True)) == exact
    assert not data.random_plies.any()


@pytest.mark.parametrize(("size", "plies"), [(8, 10), ((6, 8), 8), (6, 6), (4, 2)], ids=str)
@pytest.mark.parametrize("player", [{"depth": 1}, {"model": opinionated, "simulations": 1}])
def test_a_smaller_board_has_fewer_random_plies(player, size, plies):
    (data,) = self_play(1, size=size, seed=1, **player)
    assert np.flatnonzero(data.random_plies).tolist() == list(range(plies))
