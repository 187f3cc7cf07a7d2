"""Games with variations, comments, scores and times."""

import copy
import pickle
import random
import warnings

import pytest

from roundel import IllegalMoveError, OthelloBoard, OthelloMove
from roundel.records import (
    GameRecord,
    GameTree,
    Problem,
    RecordError,
    RecordWarning,
    read_games,
    read_problems,
    read_trees,
    write_games,
    write_problems,
)
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board, run_roundel
from tests.support.properties import given, settings, st

# Whatever has a meaning in one of the formats, or could be taken for a game.
TRICKY = [
    *'[](){};\\"%$:\n\r\t\0 é碁',
    "f5d6c3d3c4",
    "[%eval 3]",
    "[%clk 3]",
    '\n[Event "x"]',
    "(;GM[2]",
    "%5B",
]
comments = st.lists(st.sampled_from(TRICKY) | st.text(max_size=3), max_size=6).map("".join)
scores = st.none() | st.floats(-64, 64)
seconds = st.none() | st.floats(0, 100_000)


@st.composite
def trees(draw):
    starts = [None, "f5d6c3", THIRTEEN_PASSES, THIRTEEN_PASSES[:90], BLACK_MUST_PASS]
    tree = GameTree(draw(st.sampled_from(starts)))
    nodes = [tree.root, *tree.mainline()]
    for _ in range(draw(st.integers(0, 25))):
        node = nodes[-draw(st.integers(1, len(nodes)))]
        if (board := node.board()).outcome() is None:
            nodes.append(node := node.add(draw(st.sampled_from(board.get_possible_moves()))))
        node.comment = draw(comments)
        if node.move:
            node.score, node.seconds, node.clock = draw(scores), draw(seconds), draw(seconds)
            node.mark = draw(st.sampled_from([None, "!", "?", "!!", "??", "!?", "?!"]))
        if node.move and node is not node.parent.children[0]:
            node.starting_comment = draw(comments)
    return tree


def plain(node):
    """All of a tree, by way of its public attributes."""
    notes = node.starting_comment, node.comment, node.score, node.seconds, node.mark, node.clock
    return node.move, *notes, list(map(plain, node.children))


def names(nodes):
    return " ".join(node.move.notation for node in nodes)


def reread(tree, path, **options):
    write_games(path, tree, **options)
    [found] = read_trees(path)
    return found


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", ["sgf", "sgf-quarry", "pgn"])
@settings(max_examples=30)
@given(tree=trees())
def test_a_tree_survives_a_round_trip(format, tree, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / f"tree.{format}"
    assert plain(reread(tree, path, format=format).root) == plain(tree.root)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RecordWarning)
        [record] = read_games(path)
    assert record.board().to_transcript() == tree.record().board().to_transcript()


@pytest.mark.filterwarnings("ignore::roundel.records.RecordWarning")
@settings(max_examples=30)
@given(tree=trees())
def test_ggf_keeps_the_figures_of_the_main_line(tree, tmp_path_factory):
    found = reread(tree, tmp_path_factory.getbasetemp() / "tree.ggf")
    figures = [[(n.move, n.score, n.seconds) for n in each.mainline()] for each in (found, tree)]
    assert figures[0] == figures[1]


@given(trees())
def test_copies_and_pickles_are_equal_and_apart(tree):
    for twin in (GameTree(tree), copy.deepcopy(tree), pickle.loads(pickle.dumps(tree))):
        assert (twin, plain(twin.root)) == (tree, plain(tree.root))
        twin.root.comment = f"{tree.root.comment}!"
        assert twin != tree


def test_in_pgn_a_comment_after_the_result_is_on_the_last_move(tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text('[Event "a"]\n\n1. f5 d6 1-0 {On time}\n\n[Event "b"]\n\n1. d3 *\n')
    assert list(map(str, read_trees(path))) == ["1. f5 d6 {On time}", "1. d3"]


def test_editing():
    tree = GameTree(GameRecord(OthelloBoard.from_transcript("f5d6c3"), black="bot-a", result=4))
    first, second, _ = tree.mainline()
    assert first.add("d6") is second
    side = first.add("f6").add((5, 4))
    assert (side.parent.parent, side.board().to_transcript()) == (first, "f5f6e6")
    assert (names(tree.mainline()), tree.record().result) == ("f5 d6 c3", 4)
    side.promote()
    assert (names(tree.mainline()), names(first.children)) == ("f5 f6 e6", "f6 d6")
    assert (tree.record().black, tree.record().result) == ("bot-a", None)
    side.parent.remove()
    assert names(tree.mainline()) == "f5 d6 c3"
    with pytest.raises(ValueError, match="removed"):
        side.promote()
    with pytest.raises(ValueError, match="root"):
        tree.root.remove()
    with pytest.raises(IllegalMoveError, match="a1"):
        first.add("a1")


def test_a_forced_pass_may_be_left_out():
    tree = GameTree(BLACK_MUST_PASS)
    assert tree.root.add("h2") is tree.root.add("pass").add("h2")
    assert names(tree.mainline()) == "pass h2"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("comment", 3),
        ("score", "3"),
        ("score", float("nan")),
        ("score", 1e9),
        ("seconds", -1),
        ("mark", "?!?"),
        ("mark", 6),
        ("clock", -1),
    ],
)
def test_a_bad_annotation_is_named(name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        setattr(GameTree("f5").mainline()[0], name, value)


@pytest.mark.parametrize(
    "text",
    [
        "(;GM[2]FF[4]SZ[8]C[Game];B[f5]V[1.5](;W[d6]C[Usual]V[2];B[c3])(;W[f6];B[e6]C[Next]))",
        "(;GM[2]SZ[8]C[Game];B[fe]V[1.5](;W[df]C[Usual]V[2];B[cc])(;W[ff];B[ef]C[Next]))",
        '[Event "?"]\n\n{Game} 1. f5 {[%eval 1.5]} d6 {[%eval 2] Usual} '
        "(1... f6 2. e6 {Next}) 2. c3 *",
    ],
)
def test_what_other_programs_write(text, tmp_path):
    (path := tmp_path / "game").write_text(text)
    [tree] = read_trees(path)
    f5, d6, _ = tree.mainline()
    assert (tree.root.comment, f5.score, d6.score, d6.comment) == ("Game", 1.5, -2, "Usual")
    [e6] = f5.children[1].children
    assert (e6.board().to_transcript(), e6.comment) == ("f5f6e6", "Next")


def test_a_comment_that_opens_a_variation_stays_before_its_move(tmp_path):
    moves = "1. f5 d6 ({Or else:} 1... f4 {Rare} 2. e3) 2. c3"
    (path := tmp_path / "a.pgn").write_text(f'[Event "?"]\n\n{moves} *')
    [tree] = read_trees(path)
    f4 = tree.mainline()[0].children[1]
    assert (f4.starting_comment, f4.comment, str(tree)) == ("Or else:", "Rare", moves)
    assert reread(tree, tmp_path / "a.sgf") == tree


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        '[Event "?"]\n\n1. f5! {[%clk 0:04:59]} d6?! (1... f6!? 2. e6) 2.c3 d3 ?? *',
        '[Event "?"]\n\n1. f5 $1 {[%clk 0:04:59]} d6 $6 (1... f6 $5 2. e6) 2. c3 d3 $4 *',
        "(;GM[2];B[f5]TE[1]BL[299](;W[d6]DO[];B[c3];W[d3]BM[2])(;W[f6]IT[];B[e6]))",
    ],
)
def test_marks_and_clocks_stay_on_their_moves(text, tmp_path):
    (path := tmp_path / "game").write_text(text)
    [tree] = read_trees(path)
    assert str(tree) == "1. f5! {[%clk 0:04:59]} 1... d6?! (1... f6!? 2. e6) 2. c3 d3??"
    assert tree.mainline()[0].clock == 299


def test_printing_a_tree_passes_on_no_escape_codes():
    tree = GameTree("f5")
    tree.mainline()[0].comment = "a\x1b[2J\nb\x07"
    assert str(tree) == "1. f5 {a\\x1b[2J\nb\\x07}"


def test_a_variation_that_cannot_be_played_is_named(tmp_path):
    (path := tmp_path / "bad.pgn").write_text('[Event "?"]\n\n1. f5 d6 (1... a1) 2. c3 *')
    with pytest.raises(RecordError, match=r"game 1: in a variation after f5: .*a1"):
        list(read_trees(path))


def test_a_format_says_what_it_cannot_hold(tmp_path):
    tree = GameTree("f5d6")
    tree.root.add("d3").comment = "Turned"
    with pytest.warns(RecordWarning, match="(?=.*variations)(?=.*comments)"):
        write_games(tmp_path / "game.ggf", tree)


@pytest.mark.parametrize("suffix", ["sgf", "pgn"])
def test_a_deep_and_wide_tree_needs_no_recursion(suffix, tmp_path):
    tree, rng = GameTree(), random.Random(1)
    for _ in range(30):
        node = tree.root
        while not (board := node.board()).outcome():
            # The line goes on from the last child, so that each move opens a variation.
            moves = board.get_possible_moves()
            node = [node.add(move) for move in rng.sample(moves, min(3, len(moves)))][-1]
    assert reread(tree, tmp_path / f"big.{suffix}") == pickle.loads(pickle.dumps(tree))
    assert str(tree).count("(") > 3000


def test_convert_keeps_annotations(tmp_path):
    tree = GameTree("f5d6c3")
    node = tree.mainline()[0].add("f6")
    node.comment, node.score, node.seconds = "The Diagonal", -0.5, 61.5
    write_games(tmp_path / "a.sgf", tree)
    done = run_roundel("convert", "a.sgf", "b.pgn", cwd=tmp_path)
    assert (done.returncode, "warning" in done.stderr) == (0, False)
    assert plain(next(read_trees(tmp_path / "b.pgn")).root) == plain(tree.root)


def test_a_record_is_one_flat_row():
    headers = {"Round": "2", "black": "other"}
    row = GameRecord(OthelloBoard.from_transcript("f5"), black="bot-a", headers=headers).to_dict()
    assert row == {
        **dict.fromkeys(["white", "event", "date", "result"]),
        **{"black": "bot-a", "transcript": "f5", "Round": "2", "header_black": "other"},
    }


def test_problems_read_back(tmp_path):
    boards = [random_board(seed, 50) for seed in range(5)] + [
        OthelloBoard.from_obf(BLACK_MUST_PASS)
    ]
    problems = [
        Problem(board, {move: 2 * at - 4 for at, move in enumerate(board.get_possible_moves())})
        for board in boards
    ]
    path = tmp_path / "set.obf"
    assert write_problems(path, problems) == 6
    assert list(read_problems(path)) == problems
    with pytest.raises(RecordError, match=r"problem 1: .*a1"):
        write_problems(path, Problem(OthelloBoard(), {OthelloMove("a1"): 0}))
    assert list(read_problems(path)) == problems
