"""Every size and both rules, against the naive reference."""

import copy
import pickle
import random
from pathlib import Path

import pytest

import roundel
from roundel import (
    BoardDirection,
    IllegalMoveError,
    InvalidMoveError,
    OthelloBoard,
    OthelloMove,
    Player,
    SquareSet,
    Symmetry,
    bots,
    perft,
    play_game,
    study,
)
from tests.support.helpers import assert_obeys_ctrl_c, random_board
from tests.support.reference import othello as naive

each_size = pytest.mark.parametrize("size", naive.SIZES, ids=str)
each_rule = pytest.mark.parametrize("fewest_wins", [False, True], ids=["most", "fewest"])
SOME_SIZES = [(4, 4), (4, 6), (8, 8), (10, 6), (16, 4), (16, 16)]
some_sizes = pytest.mark.parametrize("size", SOME_SIZES, ids=str)


def set_up(position):
    return OthelloBoard.from_rows(position.grid, position.turn, fewest_wins=position.fewest_wins)


def flips_of(move):
    return {tuple(direction): count for direction, count in move.flip_sets}


@each_size
@each_rule
def test_a_random_game_agrees_with_the_reference_at_each_ply(size, fewest_wins):
    rng, (rows, cols) = random.Random(f"{size}{fewest_wins}"), size
    board = OthelloBoard(size, fewest_wins=fewest_wins)
    assert (board.rows, board.cols, board.fewest_wins) == (rows, cols, fewest_wins)
    position, earlier = naive.Position.start(rows, cols, fewest_wins), []
    while moves := board.get_possible_moves():
        expected = position.moves()
        assert [move.position or naive.PASS for move in moves] == expected
        indices = [rows * cols if at == naive.PASS else cols * at[0] + at[1] for at in expected]
        assert [move.index for move in moves] == indices
        assert (board.outcome() is not None) == (expected == [naive.PASS] and position.is_over())
        move, square = rng.choice(list(zip(moves, expected, strict=True)))
        board.apply_move(rng.choice([move, move.index, move.notation, square]))
        assert flips_of(board.last_move) == ({} if move.is_pass else position.flips(square))
        earlier.append(position)
        position = position.after(square)
        assert (board.to_rows(), board.current_player) == (position.grid, position.turn)
        assert board.get_value() == position.count(naive.BLACK) - position.count(naive.WHITE)
    margin, counts = position.margin(), map(position.count, (naive.BLACK, naive.WHITE))
    assert board.outcome() == ((margin > 0) - (margin < 0) or None, *counts, margin)
    replayed = OthelloBoard.from_transcript(
        board.to_transcript(), size=size, fewest_wins=fewest_wins
    )
    assert replayed.get_move_history() == board.get_move_history()
    for position in reversed(earlier):
        board.undo_last_move()
        assert board == set_up(position)
    assert board.last_move is None


@pytest.mark.parametrize(("size", "leaves"), [(4, 9_116), ((4, 6), 68_770), (6, 308_716)])
def test_perft_gives_the_known_counts(size, leaves):
    assert perft(OthelloBoard(size), 8) == leaves


@some_sizes
def test_perft_agrees_with_the_reference_near_the_end(size):
    position = naive.random_position(random.Random(1), 4, size, fewest_wins=True)
    assert [perft(set_up(position), depth) for depth in range(7)] == [
        *map(position.perft, range(7))
    ]


def test_perft_obeys_ctrl_c():
    assert_obeys_ctrl_c(lambda: perft(OthelloBoard(16), 300))


def touching(squares):
    return {(row + down, col + right) for row, col in squares for down, right in naive.DIRECTIONS}


@each_size
def test_sets_agree_with_the_reference(size):
    position = naive.random_position(random.Random(str(size)), size[0] * size[1] // 3, size)
    board, squares = set_up(position), position.squares()
    empty = {(row, col) for row, col in squares if not position.grid[row][col]}
    mine = {(row, col) for row, col in squares if position.grid[row][col] == position.turn}
    discs = board.discs(position.turn)
    assert (list(discs), set(board.empty_squares())) == (sorted(mine), empty)
    assert set(~discs) == set(squares) - mine
    assert set(discs.neighbours()) == touching(mine) & set(squares) - mine
    assert set(board.frontier(position.turn)) == mine & touching(empty)
    assert set(board.legal_squares(position.turn)) == set(position.moves()) - {naive.PASS}
    assert [board[square] or 0 for square in squares] == [d for row in position.grid for d in row]
    assert [board.is_legal(square) for square in squares] == [
        bool(position.flips(square)) for square in squares
    ]
    indices = [size[1] * row + col for row, col in mine]
    assert int(discs) == sum(2**index for index in indices)
    assert SquareSet(int(discs), size=size) == SquareSet(list(discs)) == discs
    assert discs.weigh(range(len(squares))) == sum(indices)
    assert discs.weigh([[row] * size[1] for row in range(size[0])]) == sum(row for row, _ in mine)


@each_size
def test_the_named_sets_fit_every_board(size):
    rows, cols = size
    board = OthelloBoard(size)
    whole = board.empty_squares() | ~board.empty_squares()
    depths = {
        at: sorted([min(at.row, rows - 1 - at.row), min(at.col, cols - 1 - at.col)]) for at in whole
    }
    for named, belongs in [
        (SquareSet.CORNERS, lambda near, far: far == 0),
        (SquareSet.EDGES, lambda near, far: near == 0),
        (SquareSet.X_SQUARES, lambda near, far: near == far == 1),
        (SquareSet.C_SQUARES, lambda near, far: (near, far) == (0, 1)),
        (SquareSet.EDGES - SquareSet.CORNERS, lambda near, far: near == 0 < far),
        (SquareSet.CORNERS.neighbours(), lambda near, far: far == 1),
        (~SquareSet.EDGES, lambda near, far: near > 0),
    ]:
        expected = [square for square in whole if belongs(*depths[square])]
        assert list(whole & named) == list(named & whole) == expected
        assert SquareSet(named, size=size) == named == pickle.loads(pickle.dumps(named)) & whole
        assert [square for square in whole if square in named] == expected
        assert [square for square in whole if OthelloMove(square) in named] == expected


def test_a_bot_written_for_8x8_takes_the_corners_of_any_board():
    def corners_first(board):
        return max(board.get_possible_moves(), key=lambda move: move in SquareSet.CORNERS)

    rows = [[0] * 10 for _ in range(10)]
    rows[7][5:7] = rows[9][7:9] = 1, -1
    board = OthelloBoard.from_rows(rows, Player.BLACK)
    assert [move.notation for move in board.get_possible_moves()] == ["h8", "j10"]
    assert corners_first(board).notation == "j10"
    with pytest.raises(InvalidMoveError, match="belongs to a board of 8x8, but this one is 10x10"):
        _ = [board[corner] for corner in SquareSet.CORNERS]


@some_sizes
def test_a_position_knows_the_bounds_of_its_board(size):
    *_, last = OthelloBoard(size).empty_squares()
    for corner in (last, pickle.loads(pickle.dumps(last)), OthelloMove(last).position):
        around = [step + corner for step in BoardDirection.CARDINAL_DIRECTIONS]
        assert [square.in_bounds() for square in around] == [1, 1, 0, 1, 0, 0, 0, 0]
        assert repr(corner) == f"BoardPosition(row={size[0] - 1}, col={size[1] - 1})"


@each_size
def test_stable_discs_stay_and_fill_a_full_board(size):
    board, rng, known = OthelloBoard(size), random.Random(1), {}
    while moves := board.get_possible_moves():
        board.apply_move(rng.choice(moves))
        for player in Player:
            stable = board.stable_discs(player)
            assert board.discs(player) & SquareSet.CORNERS <= stable <= board.discs(player)
            assert known.get(player, SquareSet()) <= stable
            known[player] = stable
    assert board.empty_squares() or known == {player: board.discs(player) for player in Player}


@some_sizes
def test_symmetries_turn_the_whole_game(size):
    board = random_board(1, 9, size, fewest_wins=True)
    position = naive.Position(board.to_rows(), board.current_player, fewest_wins=True)
    for symmetry in Symmetry:
        if size[0] != size[1] and symmetry not in (0, 2, 4, 5):
            for turned in (board, board.last_move):
                with pytest.raises(ValueError, match="would swap the rows and columns"):
                    turned.transformed(symmetry)
            continue
        image = board.transformed(symmetry)
        assert image == set_up(position.transformed(symmetry.name))
        assert image.root() == board.root().transformed(symmetry)
        assert image.last_move == board.last_move.transformed(symmetry)
        assert image.canonical_key() == board.canonical_key()
        assert image.transformed(image.canonical_symmetry()).key() == board.canonical_key()


def test_the_size_and_the_rule_tell_boards_apart():
    boards = [
        OthelloBoard.from_rows([[0] * cols] * rows, player, fewest_wins=fewest_wins)
        for rows, cols in naive.SIZES
        for fewest_wins in (False, True)
        for player in Player
    ]
    assert len({board.key() for board in boards}) == len(boards)
    assert all(boards.count(board) == 1 for board in boards)


def in_full(value):
    if isinstance(value, OthelloBoard):
        return value, value.root(), list(map(in_full, value.get_move_history()))
    if isinstance(value, OthelloMove):
        return value, value.index, value.flip_sets
    return value, repr(value)


@some_sizes
@each_rule
def test_values_come_back_from_pickles_and_reprs(size, fewest_wins):
    played = random_board(1, 11, size, fewest_wins)
    boards = [played.root(), played, random_board(2, 600, size, fewest_wins)]
    boards.append(played.transformed(Symmetry.FLIP_LEFT_RIGHT))
    for value in (*boards, played.last_move, played.empty_squares()):
        assert in_full(pickle.loads(pickle.dumps(value))) == in_full(value)
        assert in_full(copy.deepcopy(value)) == in_full(value)
        assert eval(repr(value), vars(roundel)) == value


def stored_values():
    board = OthelloBoard.from_transcript("j8j9j10", size=(14, 16), fewest_wins=True)
    return [board, board.last_move, board.discs(Player.BLACK), board.last_move.position]


def test_stored_pickles_open():
    stored = Path(__file__).parents[1] / "pinned" / "other-boards-2.pickle"
    *values, corners, far = pickle.loads(stored.read_bytes())
    assert list(map(in_full, values)) == list(map(in_full, stored_values()))
    assert values[3].in_bounds()
    assert SquareSet(corners, size=4) == SquareSet(["a1", "d1", "a4", "d4"], size=4)
    assert far == OthelloMove("p16")


def test_a_subclass_chooses_its_board():
    class Small(OthelloBoard):
        def __init__(self, name="bot-a"):
            super().__init__(6, fewest_wins=True)
            self.name = name

    assert Small("bot-b").after("e4").copy() == OthelloBoard(6, fewest_wins=True).after("e4")


def test_printing_lines_up_and_names_the_rule():
    assert str(OthelloBoard((4, 12), fewest_wins=True)).splitlines() == [
        " -  0  1  2  3  4  5  6  7  8  9 10 11",
        " 0  .  .  .  .  .  .  .  .  .  .  .  .",
        " 1  .  .  .  .  .  W  B  .  .  .  .  .",
        " 2  .  .  .  .  .  B  W  .  .  .  .  .",
        " 3  .  .  .  .  .  .  .  .  .  .  .  .",
        "Black to move (fewest discs win)",
    ]


@pytest.mark.parametrize("size", [5, 2, 18, 0, -4, (4, 7), (6, 18), 2**70])
def test_a_size_that_no_board_has(size):
    with pytest.raises(ValueError, match="must each be even, from 4 to 16"):
        OthelloBoard(size)


@pytest.mark.parametrize("size", ["6", 6.0, None, True, (6,), (4, 6, 8), (4.0, 6)])
def test_what_is_no_size(size):
    with pytest.raises(TypeError, match=r"size must be an integer or \(rows, cols\)"):
        OthelloBoard(size)


def test_rows_of_no_size():
    with pytest.raises(ValueError, match="no board of size 5x6"):
        OthelloBoard.from_rows([[0] * 6] * 5, Player.BLACK)
    with pytest.raises(ValueError, match=r"4 rows of 6 numbers.*row 3 has 4"):
        OthelloBoard.from_rows([[0] * 6] * 3 + [[0] * 4], Player.BLACK)


def test_squares_run_to_p16_and_each_board_refuses_those_beyond_it():
    assert [OthelloMove(name).position for name in ("a10", "P16")] == [(9, 0), (15, 15)]
    assert OthelloMove("h1") < OthelloMove("p1") < OthelloMove("a2") < OthelloMove.PASS
    assert pickle.loads(pickle.dumps(OthelloMove("p16"))) == OthelloMove(15, 15)
    for beyond in ("q1", "a17", "a0", "a 1 0", (16, 0)):
        with pytest.raises(InvalidMoveError):
            OthelloMove(beyond)
    for size, move, words in [
        (8, "a10", "from a1 to h8"),
        (8, OthelloMove("a10"), "off the board"),
        ((4, 6), (4, 0), "rows run from 0 to 3, and columns from 0 to 5"),
        (6, 37, "squares are 0 to 35, and a pass is 36"),
    ]:
        with pytest.raises(InvalidMoveError, match=words):
            OthelloBoard(size).apply_move(move)
    with pytest.raises(IllegalMoveError, match="a10 flips nothing for Black; e4, d5, g6 and f7"):
        OthelloBoard(10).apply_move("a10")


def test_two_sizes_do_not_mix():
    small, standard = OthelloBoard(6), OthelloBoard()
    (move, *_), discs = small.get_possible_moves(), small.discs(Player.BLACK)
    for mistake in (
        lambda: discs & standard.empty_squares(),
        lambda: SquareSet(["a1"]) | discs,
        lambda: discs <= standard.empty_squares(),
        lambda: SquareSet(discs, size=8),
        lambda: SquareSet([move, *OthelloBoard(4).get_possible_moves()]),
        lambda: move in standard.empty_squares(),
        lambda: standard.apply_move(move),
        lambda: standard[move.position],
    ):
        with pytest.raises(ValueError, match="6x6"):
            mistake()
    assert SquareSet(["a1"], size=6) != SquareSet(["a1"])
    assert {move: 1}[OthelloMove("c2")] == 1


@each_rule
def test_the_simple_bots_play_on_any_board(fewest_wins):
    greedy, start = bots.GreedyBot(), OthelloBoard((6, 10), fewest_wins=fewest_wins)
    assert play_game(greedy, bots.RandomBot(1), board=start).root() == start
    board = random_board(1, 20, (6, 10), fewest_wins)
    counts = sorted(len(board.flips(move)) for move in board.get_possible_moves())
    assert counts[0] < counts[-1]
    assert len(board.flips(greedy(board))) == counts[0 if fewest_wins else -1]


@pytest.mark.parametrize("board", [OthelloBoard(6), OthelloBoard(fewest_wins=True)], ids=repr)
def test_the_database_and_the_names_of_openings_are_for_the_standard_game(board):
    base = study.Database(["f5d6"])
    for ask in (base.moves, base.games, study.opening_name, lambda game: study.Database([game])):
        with pytest.raises(ValueError, match="only for the standard 8x8 game"):
            ask(board)
