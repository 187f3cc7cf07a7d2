"""Game files of other sizes than 8x8, and of games that the fewest discs win."""

import pickle
import random
from pathlib import Path

import pytest

from roundel import OthelloBoard, OthelloMove
from roundel.records import (
    GameRecord,
    GameTree,
    Problem,
    RecordError,
    parse_games,
    read_games,
    read_problems,
    read_trees,
    write_games,
    write_problems,
)

pytestmark = pytest.mark.filterwarnings("error")

RULES = [
    (4, False),
    (6, True),
    (8, True),
    (10, False),
    (16, True),
    ((4, 6), False),
    ((16, 4), True),
]


def played(board, plies):
    rng = random.Random(plies)
    for _ in range(plies):
        if moves := board.get_possible_moves():
            board.apply_move(rng.choice(moves))
    return board


def games(size, fewest_wins):
    """An empty game, a whole one, and one from a set-up position."""
    new = OthelloBoard(size, fewest_wins=fewest_wins)
    whole, set_up = played(new.copy(), 600), OthelloBoard.from_obf(played(new.copy(), 3).to_obf())
    return [
        GameRecord(new),
        GameRecord(whole, result=whole.outcome().margin),
        GameRecord(played(set_up, 2)),
    ]


@pytest.mark.parametrize("format", ["ggf", "sgf", "sgf-quarry", "pgn", "csv", "transcripts"])
@pytest.mark.parametrize(("size", "fewest_wins"), RULES)
def test_a_file_keeps_the_size_and_the_rule(tmp_path, format, size, fewest_wins):
    records, path = games(size, fewest_wins), tmp_path / "games"
    if format == "ggf" and isinstance(size, tuple):
        with pytest.raises(RecordError, match="GGF cannot hold a board that is not square"):
            write_games(path, records, format=format)
        return
    write_games(path, records, format=format)
    if format == "transcripts":
        records = [record.replace(result=None) for record in records]
    assert list(read_games(path)) == records


@pytest.mark.parametrize(("size", "fewest_wins"), RULES)
def test_transcripts_pickles_and_trees(tmp_path, size, fewest_wins):
    for record in games(size, fewest_wins):
        assert GameRecord(OthelloBoard.from_transcript(record.board().to_transcript())) == (
            record.replace(result=None)
        )
        tree = GameTree(record)
        tree.root.add(tree.root.board().get_possible_moves()[-1]).comment = "Or this"
        assert pickle.loads(pickle.dumps((record, tree))) == (record, tree)
        for name in ("a.sgf", "a.pgn"):
            write_games(tmp_path / name, tree)
            assert list(read_trees(tmp_path / name)) == [tree]


@pytest.mark.parametrize(
    ("text", "transcript"),
    [
        ("(;GM[Othello]TY[10]B[g6]W[e7];)", "10x10;g6e7"),
        ("(;GM[Othello]TY[s8a]B[f5];)", "8x8 fewest wins;f5"),
        ("(;GM[Othello]TY[4]BO[4 ---- -O*- -*O- ---- *]B[b1];)", "4x4;b1"),
        ("(;GM[2]SZ[6:4];B[ca])", "4x6;c1"),
        ('[BoardSize "6"]\n[Variant "Anti"]\n1. c2', "6x6 fewest wins;c2"),
        ('{"position": {"size": 10, "moves": [{"m": "g6"}]}}', "10x10;g6"),
        ("6x6\n1. c2 b2", "6x6;c2b2"),
    ],
)
def test_how_each_format_names_them(text, transcript):
    [record] = parse_games(text)
    assert record.board().to_transcript() == transcript


def test_disc_counts_turn_round_where_the_fewest_win():
    assert next(parse_games('[Variant "anti"]\n[Result "20-44"]\n1. f5')).result == 24


def test_wthor_says_that_it_cannot_hold_them(tmp_path):
    with pytest.raises(RecordError, match=r"WTHOR cannot hold .* another board"):
        write_games(tmp_path / "a.wtb", OthelloBoard(6))


def test_a_transcript_of_another_size_than_was_asked_for():
    with pytest.raises(ValueError, match="the game is on 10x10, not on 6x6"):
        OthelloBoard.from_transcript("10x10;g6", size=6)


def test_a_diagram_of_the_size_that_was_asked_for():
    board = played(OthelloBoard((12, 10)), 30)
    assert OthelloBoard.from_transcript(str(board), size=(12, 10)) == board


def test_problems(tmp_path):
    problem = Problem(OthelloBoard(16, fewest_wins=True), {OthelloMove("i10"): -200})
    write_problems(tmp_path / "a.obf", problem)
    assert list(read_problems(tmp_path / "a.obf")) == [problem]


def stored_values():
    record = GameRecord(OthelloBoard.from_transcript("e4e3", size=6, fewest_wins=True), result=-2)
    tree = GameTree(record)
    node = tree.root.add("b3")
    node.starting_comment, node.mark, node.clock = "Or this", "?!", 59
    return record, tree


def test_stored_pickles_open():
    stored = Path(__file__).parents[1] / "pinned" / "records-2.pickle"
    record, tree = pickle.loads(stored.read_bytes())
    assert (record, tree) == stored_values()
    node = tree.root.children[1]
    assert (node.starting_comment, node.mark, node.clock) == ("Or this", "?!", 59)
