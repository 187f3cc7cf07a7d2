"""The rules, against a naive reference, published counts and real games."""

import csv
import random
import threading

import pytest

from roundel import IllegalMoveError, OthelloBoard, OthelloMove, Outcome, Player, perft
from tests.support.helpers import (
    BLACK_MUST_PASS,
    DRAW_WITH_EMPTY_SQUARES,
    THIRTEEN_PASSES,
    assert_obeys_ctrl_c,
    random_board,
)
from tests.support.reference import othello as naive

PERFT = [1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800]


def names(moves):
    return [move.notation for move in moves]


def assert_same_position(board, position):
    assert board.to_obf() == position.to_obf()
    assert [[board[row, col] or 0 for col in range(8)] for row in range(8)] == position.grid
    assert board.current_player == position.turn
    black, white = position.count(naive.BLACK), position.count(naive.WHITE)
    assert (board.count(Player.BLACK), board.count(Player.WHITE)) == (black, white)
    assert board.get_value() == black - white
    winner = (black > white) - (black < white) or None
    outcome = (winner, black, white, position.margin()) if position.is_over() else None
    assert board.outcome() == outcome


def play_beside_the_reference(position, rng):
    board, played = OthelloBoard.from_obf(position.to_obf()), []
    while played[-2:] != [naive.PASS, naive.PASS]:
        assert_same_position(board, position)
        assert not board.is_finished()
        moves = position.moves()
        assert [move.position or naive.PASS for move in board.get_possible_moves()] == moves
        played.append(move := rng.choice(moves))
        board.apply_move(move)
        flips = {} if move == naive.PASS else position.flips(move)
        assert dict(board.get_move_history()[-1].flip_sets) == flips
        position = position.after(move)
    assert_same_position(board, position)
    assert board.is_finished()
    assert board.get_possible_moves() == []
    assert [move.position or naive.PASS for move in board.get_move_history()] == played


@pytest.mark.parametrize("seed", range(15))
def test_games_agree_with_the_reference(seed):
    play_beside_the_reference(naive.Position.from_obf(), random.Random(seed))


@pytest.mark.parametrize("seed", range(40))
def test_games_from_set_up_positions_agree_with_the_reference(seed):
    rng = random.Random(seed)
    play_beside_the_reference(naive.random_position(rng), rng)


@pytest.mark.parametrize("seed", range(60))
def test_every_move_is_played_or_refused_as_the_reference_says(seed):
    position = naive.random_position(random.Random(seed))
    board, possible = OthelloBoard.from_obf(position.to_obf()), position.moves()
    for move in [*naive.SQUARES, naive.PASS]:
        assert board.is_legal(move) == (move in possible)
        if move in possible:
            board.apply_move(move)
            assert board.to_obf() == position.after(move).to_obf()
            board.undo_last_move()
        else:
            with pytest.raises(IllegalMoveError):
                board.apply_move(move)
        assert (board.to_obf(), board.get_move_history()) == (position.to_obf(), [])


def test_the_longest_runs_flip_in_every_direction_from_every_square():
    for square in naive.SQUARES:
        grid = [[naive.WHITE] * 8 for _ in range(8)]
        for row_delta, col_delta in naive.DIRECTIONS:
            row, col = square
            while (row + row_delta, col + col_delta) in naive.SQUARES:
                row, col = row + row_delta, col + col_delta
            grid[row][col] = naive.BLACK
        grid[square[0]][square[1]] = naive.EMPTY
        position = naive.Position(grid, naive.BLACK)
        board = OthelloBoard.from_obf(position.to_obf())
        board.apply_move(square)
        assert board.to_obf() == position.after(square).to_obf()


def everything_about(board):
    history = [(move, move.flip_sets) for move in board.get_move_history()]
    state = board.to_obf(), board.key(), board.get_value(), board.current_player
    return state, history, board.get_possible_moves(), board.is_finished(), board.outcome()


@pytest.mark.parametrize("seed", range(20))
def test_undo_restores_everything(seed):
    rng = random.Random(seed)
    start = naive.random_position(rng) if seed % 2 else naive.Position.from_obf()
    board, before = OthelloBoard.from_obf(start.to_obf()), []
    while moves := board.get_possible_moves():
        before.append(everything_about(board))
        board.apply_move(rng.choice(moves))
        if rng.random() < 0.2:
            board.undo_last_move()
            assert everything_about(board) == before.pop()
    while before:
        board.undo_last_move()
        assert everything_about(board) == before.pop()
    with pytest.raises(IndexError, match="no move to undo"):
        board.undo_last_move()
    assert board.to_obf() == start.to_obf()


def test_a_draw_with_empty_squares_is_over_and_has_no_winner():
    board = OthelloBoard.from_transcript(DRAW_WITH_EMPTY_SQUARES)
    assert board.is_finished()
    assert board.outcome() == Outcome(winner=None, black=31, white=31, margin=0)


def test_a_game_of_many_passes_that_ends_in_a_wipe_out():
    board = OthelloBoard.from_transcript(THIRTEEN_PASSES)
    assert board.get_move_history().count(OthelloMove.PASS) == 13 + 2
    assert board.outcome() == Outcome(winner=Player.WHITE, black=0, white=59, margin=-64)
    assert board.get_value() == -59


def test_a_set_up_position_that_must_pass_keeps_its_colours():
    board = OthelloBoard.from_obf(BLACK_MUST_PASS)
    assert (board.count(Player.BLACK), board.count(Player.WHITE)) == (38, 21)
    assert board.current_player is Player.BLACK
    assert board.get_possible_moves() == [OthelloMove.PASS]
    assert board.outcome() is None
    board.apply_move("pass")
    assert (board.count(Player.BLACK), board.count(Player.WHITE)) == (38, 21)
    assert names(board.get_possible_moves()) == ["h2", "g7", "h7", "g8"]


def test_only_enclosed_discs_flip():
    before = OthelloBoard.from_transcript("d3c5b6e3f2c2f6b5a5e2f3e6d2c4f4g1b4g7h8")
    after = before.copy()
    after.apply_move("g2")
    changed = [OthelloMove(index) for index in range(64) if before[index] != after[index]]
    assert names(changed) == ["g2", "f3", "e4"]


def test_the_outcome_is_known_before_the_closing_passes():
    board = OthelloBoard.from_transcript("e6f4e3f6g5d6e7f5")
    assert board.outcome() is None
    for move in ["c5", "pass", "pass"]:
        assert not board.is_finished()
        assert board.is_legal(move)
        board.apply_move(move)
        assert board.outcome() == (Player.BLACK, 13, 0, 64)
    assert board.is_finished()
    with pytest.raises(IllegalMoveError, match="after the end of the game"):
        board.apply_move("pass")


def test_real_games_replay_to_their_winners(corpus):
    with open(corpus / "transcripts" / "online-games.csv", newline="", encoding="utf-8") as file:
        games = list(csv.DictReader(file))
    assert len(games) == 500
    for game in games:
        board = OthelloBoard.from_transcript(game["game_moves"])
        assert board.is_finished()
        assert (board.outcome().winner or 0) == int(game["winner"])
        assert board.to_transcript() == game["game_moves"]


@pytest.mark.parametrize(("depth", "leaves"), list(enumerate(PERFT)))
def test_perft_matches_the_published_counts(depth, leaves):
    assert perft(OthelloBoard(), depth) == leaves


@pytest.mark.parametrize("seed", range(12))
def test_perft_agrees_with_the_reference_through_passes_and_ends(seed):
    position = naive.random_position(random.Random(seed), empty_squares=seed // 2)
    board = OthelloBoard.from_obf(position.to_obf())
    for depth in [0, 1, 2, 3, 5, 6, 7, 128]:
        assert perft(board, depth) == position.perft(depth)


def test_perft_of_a_finished_game_is_one_leaf():
    assert perft(random_board(0), 9) == 1


@pytest.mark.parametrize("depth", [-1, 129, 10**30])
def test_perft_refuses_a_depth_out_of_range(depth):
    with pytest.raises(ValueError, match="depth must be from 0 to 128"):
        perft(OthelloBoard(), depth)


@pytest.mark.parametrize(("board", "depth"), [(OthelloBoard(), 2.0), ("f5", 2), (None, 2)])
def test_perft_refuses_wrong_types(board, depth):
    with pytest.raises(TypeError):
        perft(board, depth)


def test_perft_obeys_ctrl_c_and_the_board_still_works():
    board = OthelloBoard()
    assert_obeys_ctrl_c(lambda: perft(board, 30))
    assert perft(board, 3) == 56


def test_a_board_can_be_played_on_while_perft_counts_it():
    board, counts = OthelloBoard(), []
    openings = board.get_possible_moves()
    counter = threading.Thread(target=lambda: counts.append(perft(board, 9)))
    counter.start()
    while counter.is_alive():
        board.apply_move(openings[0])
        board.undo_last_move()
    # It counts the position that it found: the four openings are alike, and share the next count.
    assert counts in ([PERFT[9]], [PERFT[10] // 4])
