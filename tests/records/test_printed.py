"""What we print, we read back, by every way in. A rule that is named is understood or refused."""

import random
from pathlib import Path

import pytest

from roundel import OthelloBoard, OthelloMove
from roundel._cli import main
from roundel.records import (
    GameRecord,
    GameTree,
    RecordError,
    parse_games,
    read_problems,
    read_trees,
    write_games,
)
from tests.support.console import play
from tests.support.helpers import random_board
from tests.support.properties import given, settings, st
from tests.support.reading import read_with_warnings, transcripts

pytestmark = pytest.mark.filterwarnings("error")

SIDES = range(4, 17, 2)
COMMENTS = ["Good", "a; b % c", "(1. f5)", "two\nlines", "x, moves, y", "fewest wins", "FF[4]", "{"]
COMMENTS += ["1. f5 d6 *", "\n1. f5 ", OthelloBoard().to_obf(), '"a": 1', "long " * 20, "é碁"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rules_of(board):
    return board.rows, board.cols, board.fewest_wins


def random_tree(rng, size, fewest_wins):
    board = random_board(rng.random(), rng.choice([0, 1, 9, 600]), size, fewest_wins)
    if rng.random() < 0.2 and not board.outcome():
        board = OthelloBoard.from_obf(board.to_obf())
    tree = GameTree(board)
    nodes = [tree.root, *tree.mainline()]
    for _ in range(rng.randrange(12)):
        node = rng.choice([*nodes[:2], rng.choice(nodes), nodes[-1]])
        if not (board := node.board()).outcome() and rng.random() < 0.7:
            nodes.append(node := node.add(rng.choice(board.get_possible_moves())))
        node.comment = rng.choice([None, *COMMENTS])
        if node.move:
            node.mark, node.score = rng.choice([None, "!", "?!"]), rng.choice([None, -1.5])
            if node is not node.parent.children[0]:
                node.starting_comment = rng.choice([None, *COMMENTS])
    return tree


def plain(node):
    notes = node.starting_comment, node.comment, node.score, node.mark
    return node.move, *notes, list(map(plain, node.children))


@pytest.mark.parametrize("fewest_wins", [False, True])
@pytest.mark.parametrize("rows", SIDES)
def test_a_printed_board_and_tree_of_every_size_and_rule(rows, fewest_wins):
    for cols in SIDES:
        rng, size = random.Random(f"{rows} {cols} {fewest_wins}"), (rows, cols)
        for plies in (0, rng.randrange(rows * cols), 600):
            board = random_board(rng.random(), plies, size, fewest_wins)
            Path("board.txt").write_text(f"Puzzle\n{board}\n\n{board}\n")
            found = [
                OthelloBoard.from_obf(str(board)),
                OthelloBoard.from_transcript(str(board)),
                GameTree(str(board)).root.board(),
                *(game.board() for game in parse_games(str(board))),
                *(problem.board for problem in read_problems("board.txt")),
                play("load board.txt 2")[0],
            ]
            expected = board.to_rows(), rules_of(board), board.outcome() or board.current_player
            assert [
                (each.to_rows(), rules_of(each), each.outcome() or each.current_player)
                for each in found
            ] == [expected] * 7
        assert_reads_back(random_tree(rng, size, fewest_wins))


@settings(max_examples=300)
@given(seed=st.integers(0, 10**9))
def test_printed_trees_of_the_standard_game(seed):
    tree = random_tree(random.Random(seed), 8, False)
    assert plain(GameTree(str(tree)).root) == plain(tree.root)


def assert_reads_back(tree):
    Path("tree.txt").write_text(f"{tree}\n", encoding="utf-8")
    for found in (GameTree(str(tree)), *read_trees("tree.txt")):
        assert (plain(found.root), found.root.board()) == (plain(tree.root), tree.root.board())
    main_line = tree.record().board().to_transcript()
    assert OthelloBoard.from_transcript(str(tree)).to_transcript() == main_line


@pytest.mark.parametrize("gap", ["\n", "\n\n", " *\n", "\n\nNext game\n"])
def test_several_printed_trees_stay_apart(gap):
    texts = ["1. f5 d6 (1... f6) 2. c3", "{Turned} 1. c4 ({Or}\n1. d3) 1... e3!", "1. e6 {Rare}"]
    Path("a.txt").write_text(gap.join(texts))
    assert [str(tree) for tree in read_trees("a.txt")] == [
        text.replace("\n", " ") for text in texts
    ]


def test_moves_follow_a_printed_board():
    board = OthelloBoard(6, fewest_wins=True)
    assert transcripts(parse_games(f"{board}\nc2 b2")) == ["6x6 fewest wins;c2b2"]


@pytest.mark.parametrize("way", ["typed", "file"])
def test_a_printed_board_is_solved_under_its_rule(way, capsys):
    board = random_board(3, 54, fewest_wins=True)

    def margin(board):
        if outcome := board.outcome():
            return outcome.margin * board.current_player
        return max(-margin(board.after(move)) for move in board.get_possible_moves())

    Path("a.txt").write_text(str(board))
    assert main(["solve", str(board) if way == "typed" else "a.txt"]) == 0
    move, score = capsys.readouterr().out.splitlines()[1].split()[3:5]
    assert int(score) == margin(board) == -margin(board.after(OthelloMove(move)))


@pytest.mark.parametrize("name", ["Fewest Wins", "fewest-wins", "anti", "Anti-Othello", "Misère"])
@pytest.mark.parametrize(
    "form",
    [
        "8x8 {};f5",
        "8X8  {} ; f5",
        f"8x8 {{}} {OthelloBoard().to_obf()};f5",
        "(;GM[2]XR[{}];B[f5])",
        "(;GM[2]RU[{}];B[f5])",
        '[Variant "{}"]\n1. f5',
        '[rules "{}"]\n1. f5',
        "variant,moves\n{},f5",
    ],
)
def test_a_named_rule_is_understood(form, name):
    assert transcripts(parse_games(form.format(name))) == ["8x8 fewest wins;f5"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("8x8 torus;f5", 'rule "torus" is not known'),
        ("(;GM[2]XR[torus];B[f5])", 'rule \\(XR\\) is "torus"'),
        ("Fewest Wins\nf5d6", "8x8 fewest wins;"),
        ("Anti-Othello night\nRound 1\n1. f5! d6", "8x8 fewest wins;"),
        ("# fewest discs win\nf5d6", "8x8 fewest wins;"),
        ("Rules: losing\nf5d6", "8x8 fewest wins;"),
        ("anti;f5d6", "8x8 fewest wins;"),
        ("f5d6 (fewest wins)", "8x8 fewest wins;"),
        (f"Fewest wins\n{OthelloBoard(6)}", "6x6 fewest wins;"),
    ],
)
def test_or_else_it_is_refused(text, cause):
    with pytest.raises(RecordError, match=cause):
        list(parse_games(text))
    with pytest.raises(ValueError, match=cause):
        OthelloBoard.from_transcript(text)


@pytest.mark.parametrize("title", ["8x8 Open; round 1", "Black: Anti", "Chianti Othello"])
def test_other_titles_name_no_rule(title):
    assert transcripts(parse_games(f"{title}\nf5d6")) == ["f5d6"]


def test_a_title_may_name_the_rule_that_the_game_has():
    assert transcripts(parse_games("Anti-Othello\n8x8 anti;f5")) == ["8x8 fewest wins;f5"]
    assert OthelloBoard.from_transcript("Fewest wins\nf5", fewest_wins=True).fewest_wins


@pytest.mark.parametrize("suffix", ["sgf", "pgn"])
def test_details_that_name_the_rule_do_not_change_a_game_that_we_wrote(suffix):
    headers = {"RU": "anti", "Rules": "anti"}
    record = GameRecord(OthelloBoard.from_transcript("f5"), event="AntiOthello", headers=headers)
    write_games(f"a.{suffix}", record)
    assert read_with_warnings(Path(f"a.{suffix}").read_text()) == ([record], "")
