"""Samples from games, and the engine's scores for arrays."""

import pytest

from roundel import Engine, OthelloBoard
from roundel.records import GameRecord, write_games
from tests.support.helpers import (
    BLACK_MUST_PASS,
    DRAW_WITH_EMPTY_SQUARES,
    THIRTEEN_PASSES,
    assert_obeys_ctrl_c,
    random_board,
)

np = pytest.importorskip("numpy")

from roundel.batch import (  # noqa: E402
    Samples,
    read_samples,
    score_positions,
    self_play,
    to_board,
    to_legal_mask,
    to_observation,
    write_samples,
)
from tests.support.models import random_samples  # noqa: E402

GAMES = [DRAW_WITH_EMPTY_SQUARES, THIRTEEN_PASSES]


def test_each_row_is_a_move_of_its_game():
    boards = [*map(OthelloBoard.from_transcript, GAMES), random_board(1)]
    boards.append(OthelloBoard.from_obf(BLACK_MUST_PASS))
    while moves := boards[-1].get_possible_moves():
        boards[-1].apply_move(moves[0])
    rows = []
    for number, game in enumerate(boards):
        board = game.root()
        for move in game.get_move_history()[:-2]:
            player = board.current_player
            margin = player * game.outcome().margin
            seen = to_observation(board), to_legal_mask(board)
            rows.append((*seen, move.index, np.sign(margin), margin, player, number))
            board.apply_move(move)
    types = ["i1", "?", "i8", "f4", "f4", "i1", "i8"]
    assert Samples.from_games(boards) == Samples(*map(np.array, zip(*rows, strict=True), types))


def test_records_boards_transcripts_and_files_are_alike(tmp_path):
    games = GAMES * 600
    boards = list(map(OthelloBoard.from_transcript, games))
    write_games(tmp_path / "games.pgn", boards)
    expected = Samples.from_games(boards)
    assert expected.games[-1] == 1199
    for given in (games, map(GameRecord, boards), tmp_path / "games.pgn"):
        assert Samples.from_games(given) == expected
    assert Samples.from_games(games[0]) == expected[expected.games == 0]
    assert Samples.from_games([]) == Samples.from_games([OthelloBoard()]) == expected[:0]


def test_an_unfinished_game_has_its_stated_result_or_none(tmp_path):
    resigned = GameRecord(OthelloBoard.from_transcript("f5d6"), result=-10)
    with pytest.warns(UserWarning, match="NaN for game 1, which is not over .* and for 1 more"):
        data = Samples.from_games([resigned, "f5", "f5f6"])
    assert (data.margins[:2].tolist(), data.results[:2].tolist()) == ([-10, 10], [-1, 1])
    assert np.isnan([data.margins[2:], data.results[2:]]).all()
    write_samples(tmp_path / "samples.npz", data)
    assert list(read_samples(tmp_path / "samples.npz")) == [data]


def test_scores_are_the_engines():
    observations, engine = random_samples(2).observations, Engine(threads=1, hash_mb=16)
    found = score_positions(observations, depth=3)
    searches = [engine.search(to_board(each), depth=3) for each in observations]
    assert found.scores.tolist() == [each.score for each in searches]
    assert found.actions.tolist() == [each.move.index for each in searches]


def test_scores_are_those_of_self_play_on_any_number_of_threads():
    data = Samples.concatenate(self_play(60, seed=1, score_depth=2))
    for workers in (1, 3):
        found = score_positions(data.observations, depth=2, workers=workers)
        assert np.array_equal(found.scores, data.scores)


def test_a_finished_game_has_its_margin_and_no_rows_have_no_scores():
    wiped_out = to_observation(OthelloBoard.from_transcript("e6f4e3f6g5d6e7f5c5"))
    found = score_positions([wiped_out], depth=4)
    assert (found.scores.tolist(), found.actions.tolist()) == ([-64], [64])
    assert score_positions(np.zeros((0, 2, 8, 8)), depth=1).scores.shape == (0,)


def test_ctrl_c():
    assert_obeys_ctrl_c(lambda: score_positions(random_samples(1).observations, depth=60))


def test_labels_do_not_depend_on_what_a_thread_scored_before():
    seen = Samples.concatenate(self_play(1, seed=1)).observations[20:40]
    one_by_one = [score_positions([each], depth=8).scores[0] for each in seen]
    assert score_positions(seen[::-1], depth=8, workers=1).scores[::-1].tolist() == one_by_one
