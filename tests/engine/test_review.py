"""Reviews: the scores, the move that decided the game, and how they are shown."""

import copy
import pickle
import random
import re
from itertools import islice, pairwise
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from roundel import (
    Engine,
    OthelloBoard,
    OthelloMove,
    Player,
    PlayerSummary,
    Review,
    ReviewedMove,
    review,
    tournament,
)
from roundel._engine.review import judge, report
from roundel.bots import GreedyBot
from roundel.records import GameRecord, GameTree, read_games
from roundel.study import Book
from tests.support.helpers import (
    BLACK_MUST_PASS,
    THIRTEEN_PASSES,
    assert_obeys_ctrl_c,
    random_board,
)
from tests.support.pictures import assert_shows, highlighted, labels, parse, square_at, texts
from tests.support.reference import othello as naive

SVG = "{http://www.w3.org/2000/svg}"


def quick_review(game, **options):
    return review(game, **{"depth": 2, "exact_empties": 8, "progress": False, **options})


def random_ending(seed):
    rng = random.Random(seed)
    board = OthelloBoard.from_obf(naive.random_position(rng, empty_squares=6).to_obf())
    while moves := board.get_possible_moves():
        board.apply_move(rng.choice(moves))
    return board


@pytest.mark.parametrize("seed", range(12))
def test_exact_verdicts_agree_with_minimax(seed):
    game = random_ending(seed)
    position, verdicts = naive.Position.from_obf(game.root().to_obf()), []
    reviewed = iter(review(game).moves)
    for move in game.get_move_history():
        if not move.is_pass:
            verdict = next(reviewed)
            scores = {square: -position.after(square).minimax() for square in position.moves()}
            assert (verdict.player, verdict.move, verdict.exact) == (position.turn, move, True)
            assert verdict.score == scores[move.position]
            assert verdict.best_score == scores[verdict.best.position] == max(scores.values())
            assert verdict.loss == max(scores.values()) - scores[move.position]
            assert (verdict.best == move) == (verdict.loss == 0)
            verdicts.append(verdict)
        position = position.after(move.position or naive.PASS)
    assert next(reviewed, None) is None
    assert [verdict.number for verdict in verdicts] == list(range(1, len(verdicts) + 1))


def assert_adds_up(found, margin):
    first, given_away = found.moves[0], sum(move.player * move.loss for move in found.moves)
    assert first.player * first.best_score - given_away == pytest.approx(margin)


def test_by_default_the_last_20_empty_squares_are_exact():
    game = random_board(3)
    found = review(game, depth=2, progress=False)
    assert all(move.exact for move in found.moves[40:])
    assert not any(move.exact for move in found.moves[:36])
    assert_adds_up(found, game.outcome().margin)


@pytest.mark.parametrize("seed", range(20))
def test_the_losses_add_up_and_a_deciding_move_near_the_end_is_proven(seed):
    """With 8 squares solved, up to 12 are proven. The game is a close one, to be decided late."""
    game, engine = OthelloBoard(), Engine(threads=1, hash_mb=1)
    rng = random.Random(seed)
    while moves := game.get_possible_moves():
        if len(game.empty_squares()) > 12:
            moves.sort(key=lambda move: abs(engine.evaluate(game.after(move))))
        game.apply_move(rng.choice(moves if len(game.empty_squares()) <= 12 else moves[:2]))
    found, margin = quick_review(game), game.outcome().margin
    assert_adds_up(found, margin)
    boards = {move.number: found.board_before(move.number) for move in found.moves[48:]}
    chances = [
        number
        for number, board in boards.items()
        if board.current_player * margin < 0 and engine.solve(board).score >= 0
    ]
    if chances:
        assert (found.decisive.number, found.decisive.exact) == (chances[-1], True)
    elif margin and found.decisive:
        assert found.decisive.number not in boards


@pytest.mark.parametrize(
    ("depth", "seed", "length", "decisive", "searched_deeper"),
    [
        *((depth, 2, 30, None, ()) for depth in (1, 2, 3)),
        (1, 1, 30, 30, (30,)),
        (1, 1, 12, 6, (6, 8)),
    ],
)
def test_an_estimate_is_the_better_of_what_followed_and_the_other_moves(
    depth, seed, length, decisive, searched_deeper, monkeypatch
):
    monkeypatch.setattr(judge, "standard_moves", lambda board: [])
    # Beyond depth 3 a search skips moves, and its score depends on its window.
    monkeypatch.setattr("roundel._engine.review.judge._EXTRA_DEPTH", 2)
    engine = Engine(threads=1)
    found = quick_review(random_board(seed, length), depth=depth, engine=engine)
    assert (len(found.moves), found.decisive and found.decisive.number) == (length, decisive)
    for move, following in pairwise(found.moves):
        assert move.score == -following.best_score
    for move in found.moves:
        reach = depth + 2 * (move.number in searched_deeper)
        analyses = engine.score_moves(found.board_before(move.number), depth=reach)
        # The first moves all mirror each other.
        others = [round(a.score, 1) for a in analyses if a.move != move.move and move.number > 1]
        assert move.best_score == max([move.score, *others])


def test_a_perfect_move_is_not_blamed():
    game = (
        "d3c3c4c5b4d2c2a4d1f3b5a5c6b6e6e2b3a3f2c7a6a7d7d6c8e8e7c1b1f1b2f8f6f5e3e1d8f4g8f7g1b7g2h1h3"
        "a1a2g3g6g4h5h4h2g5h6g7a8b8h8h7"
    )
    found = review(game, engine=Engine(threads=1), progress=False)
    # Solving shows that White had a win before move 32, and a loss before each later move.
    assert (found.moves[37].loss, found.decisive.number) == (0, 32)


def test_a_game_that_changes_hands_just_before_the_proofs(corpus):
    game = next(islice(read_games(corpus / "wthor" / "WTH_2019.wtb"), 1547, None))
    # Solving shows that Black had +2 before move 35, and never as much as a draw after it.
    assert review(game, engine=Engine(threads=1), progress=False).decisive.number == 35


@pytest.mark.parametrize(
    "game", [THIRTEEN_PASSES, "e6f4e3f6g5d6e7f5c5"], ids=["passes", "wipe-out"]
)
def test_no_loss_is_negative_and_every_line_can_be_played(game):
    found = quick_review(game, depth=5)
    assert "".join(move.move.notation for move in found.moves) == game
    for move in found.moves:
        board = found.board_before(move.number)
        assert (board.to_transcript(), board.current_player) == (
            game[: 2 * move.number - 2],
            move.player,
        )
        assert move.loss >= 0
        for expected in move.line:
            board.apply_move(expected)
    assert abs(found.moves[-1].score) == 64


def test_a_fault_within_reach_of_the_solver_is_proven(corpus):
    game = next(islice(read_games(corpus / "wthor" / "WTH_2019.wtb"), 1979, None))
    found = review(game, engine=Engine(threads=1), progress=False)
    move = found.moves[39]
    assert move.move.notation in ("g1", "b7")
    assert (move.score, move.loss, move.exact) == (-20, 0, True)


@pytest.mark.parametrize("seed", range(8))
def test_every_fault_two_squares_before_the_exact_ones_is_proven(seed):
    found, engine = quick_review(random_board(seed), exact_empties=12), Engine(threads=1, hash_mb=1)
    for move in found.moves[46:]:
        assert move.exact or move.loss < 2
        if move.exact:
            board = found.board_before(move.number)
            assert move.best_score == engine.solve(board).score
            assert move.best_score == -engine.solve(board.after(move.best)).score
            assert move.score == -engine.solve(board.after(move.move)).score


@pytest.mark.parametrize("seed", range(8))
def test_inside_the_book_moves_have_its_scores_and_the_losses_still_add_up(seed):
    game = random_board(seed)
    found = quick_review(game)
    assert_adds_up(found, game.outcome().margin)
    assert found.moves[0].loss == 0
    for move in found.moves:
        known = dict(Book.standard().moves(found.board_before(move.number)))
        if move.move not in known:
            assert move.number > 2
            break
        expected = known[move.move], max(known.values())
        assert (move.score, move.best_score) == pytest.approx(expected, abs=0.051)


@pytest.mark.parametrize(
    ("details", "options", "given"),
    [
        ({"headers": {"Variant": "xot"}}, {}, 8),
        ({"event": "Oslo (XOT)"}, {}, 8),
        ({"event": "Quixotic"}, {}, 0),
        ({"headers": {"GivenMoves": "5"}}, {}, 5),
        ({}, {"given": 11}, 11),
        ({"event": "XOT"}, {"given": 0}, 0),
    ],
    ids=str,
)
def test_the_moves_of_an_imposed_opening_are_not_judged(details, options, given):
    game = random_board(1)
    found = quick_review(GameRecord(game, **details), **options)
    assert [move.given for move in found.moves] == [True] * given + [False] * (60 - given)
    assert not any(move.loss for move in found.moves[:given])
    assert ("was given" in str(found)) == bool(given)
    judged, every = (sum(r.summary(p).moves for p in Player) for r in (found, quick_review(game)))
    assert judged == every - given
    assert_adds_up(found, game.outcome().margin)


def test_a_tournaments_opening_is_not_judged():
    bots = {"a": GreedyBot(), "b": GreedyBot()}
    game = tournament(bots, games=2, openings=["f5f4g3"], progress=False).games[0]
    assert sum(move.given for move in quick_review(game).moves) == 3


def test_reviewing_again_replaces_the_verdicts_and_keeps_peoples_notes():
    game = random_board(5)
    first, second = quick_review(game, depth=1, exact_empties=0), quick_review(game, depth=4)
    assert first.decisive != second.decisive
    tree, expected = first.to_tree(), GameTree(game)
    at = first.decisive.number - 1
    tree.mainline()[at].comment = f"Mine\n{tree.mainline()[at].comment}\nAlso mine"
    expected.mainline()[at].comment = "Mine\nAlso mine"
    for each in (tree, expected):
        report.add_to_tree(second.moves, second.decisive, each)
    assert tree == expected
    assert str(tree).count("decided") == 1


def test_reviewing_again_keeps_a_better_line_that_somebody_commented_on():
    found = quick_review(random_board(5))
    tree = found.to_tree()
    better = tree.mainline()[found.decisive.number - 1].parent.children[1]
    better.comment = "I saw this"
    report.add_to_tree(found.moves, found.decisive, tree)
    assert better.parent.children[1:] == [better]


def test_a_summary_shows_in_words():
    summary = PlayerSummary(5, 0.2, 2, 1, 0, 25.9)
    assert str(summary) == "Gave away 25.9 discs. Accuracy 20%, 1 mistake, 2 inaccuracies."
    assert str(summary) in summary._repr_html_()


def test_a_board_a_record_and_a_transcript_give_the_same_moves():
    board = OthelloBoard.from_transcript("f5d6c3d3c4")
    games = [board, "F5 D6 C3 D3 C4", GameRecord(board, black="bot-a")]
    reviews = [quick_review(game, engine=Engine(threads=1)) for game in games]
    assert reviews[0].moves == reviews[1].moves == reviews[2].moves
    assert [found.black for found in reviews] == [None, None, "bot-a"]
    assert board.to_transcript() == "f5d6c3d3c4"


def test_a_game_that_starts_with_a_pass():
    found = review(f"{BLACK_MUST_PASS};h2")
    assert [(move.number, move.player) for move in found.moves] == [(1, Player.WHITE)]
    assert found.board_before(1).current_player is Player.WHITE
    with pytest.raises(ValueError, match="number must be from 1 to 1"):
        found.board_before(2)


def test_a_game_without_moves():
    found = review(OthelloBoard())
    assert (found.moves, found.decisive, found.loss(Player.BLACK)) == ((), None, 0)
    assert str(found) in found._repr_html_()
    assert ElementTree.fromstring(found.graph()).tag == f"{SVG}svg"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"depth": 0}, ValueError),
        ({"depth": 10**30}, ValueError),
        ({"depth": 2.5}, TypeError),
        ({"exact_empties": -1}, ValueError),
        ({"exact_empties": 41}, ValueError),
        ({"engine": "strong"}, TypeError),
    ],
    ids=str,
)
def test_a_bad_option_is_named(options, error):
    with pytest.raises(error, match=next(iter(options))):
        review("f5", **options)


def test_a_bad_game_is_refused():
    with pytest.raises(TypeError, match="game"):
        review(None)
    with pytest.raises(ValueError, match="d4 is taken"):
        review("d3d4")


def test_a_review_obeys_ctrl_c():
    assert_obeys_ctrl_c(lambda: review("f5d6c3", depth=60, progress=False))


def made_up(*scores, **names):
    """A review from each move's best and played score. Black starts, and ints are exact."""
    played = OthelloBoard.from_transcript(THIRTEEN_PASSES[: 2 * len(scores)])
    moves = [
        ReviewedMove(
            number=index + 1,
            player=list(Player)[index % 2],
            move=move,
            score=score,
            best_score=best,
            exact=isinstance(score, int),
            line=(move if score == best else OthelloMove("a1"),),
        )
        for index, (move, (best, score)) in enumerate(
            zip(played.get_move_history(), scores, strict=True)
        )
    ]
    return Review(tuple(moves), played.to_transcript(), **names)


@pytest.mark.parametrize(
    ("scores", "number"),
    [
        pytest.param([(2, -2), (2, 2), (-2, -40), (40, 40)], 1, id="not a bigger loss once lost"),
        pytest.param([(20, -20), (20, -2), (2, -2), (2, 2)], 3, id="the last of several turns"),
        pytest.param([(0, 0), (0, -2), (2, 2)], 2, id="a draw let go"),
        pytest.param([(-8, -10), (10, 4), (-4, -4)], None, id="lost from the start"),
        pytest.param([(6, 0), (0, -4), (4, 0), (0, 0)], 3, id="a win let go"),
        pytest.param([(0, 0), (0, 0)], None, id="a perfect draw"),
        pytest.param([(0.2, -0.1), (0.3, 0.3), (-1.0, -15.0), (15.0, 15.0)], 3, id="still open"),
        pytest.param(
            [(1.0, -9.0), (9.0, 9.0), (-9.0, -30.0), (30.0, 30.0)], 1, id="no longer open"
        ),
        pytest.param([(1.0, -1.0), (1.0, 1.0)], None, id="unfinished and close"),
        pytest.param(
            [(0.2, -1.5), (1.5, 1.5), (-1.5, -3.0), (3.0, 3.0), (-3.0, -4.5)], None, id="a drift"
        ),
        pytest.param([(0.2, -0.3), (0.3, 0.3), (-0.3, -4.5), (4.5, 4.5)], 3, id="an early fault"),
    ],
)
def test_the_decisive_move(scores, number):
    decisive = made_up(*scores).decisive
    assert (decisive and decisive.number) == number


EXAMPLE = made_up((0.5, 0.5), (-0.5, -2.0), (4, -6), (6, 6), black="bot-a")


def test_the_text():
    assert str(EXAMPLE).splitlines() == [
        " #  Player  Move  Score   Lost  Best  Exact",
        " 1  Black   f5     +0.5",
        " 2  White   f6     +2.0    1.5  a1",
        " 3  Black   f7       -6     10  a1    yes    <- decided the game",
        " 4  White   g7       -6               yes",
        "",
        "Score is Black's lead after the move, in discs.",
        "Opening: Diagonal.",
        "The game is unfinished.",
        "Move 3 decided the game: Black's f7 lost 10 discs; a1 was best.",
        "Black (bot-a) gave away about 10.0 discs. Accuracy 50%, 1 mistake.",
        "White gave away about 1.5 discs. Accuracy 100%.",
    ]
    assert repr(EXAMPLE) == "<Review of 4 moves, decided at move 3>"
    assert repr(EXAMPLE.moves[3]) == "<ReviewedMove 4: White's g7 was best>"


def parse_html(found):
    return ElementTree.fromstring(re.sub(r"<(br|img [^>]*)>", r"<\1/>", found._repr_html_()))


def test_an_estimate_is_worded_as_one():
    found = made_up((1.0, -9.0), (9.0, 9.0))
    assert "Move 1 probably decided the game: Black's f5 lost about 10.0 discs;" in str(found)
    assert "probably decided" in repr(found)
    assert "1. f5 probably decided it" in texts(parse(found.graph()))
    assert labels(parse(found.picture(1))) == {"f5": "-9.0", "a1": "+1.0"}


def test_a_notebook_gets_the_graph_the_costly_moves_and_all_moves():
    page = parse_html(EXAMPLE)
    costly, every = (
        [[cell.text or "" for cell in row] for row in table.iter("tr")]
        for table in page.iter("table")
    )
    assert [row[0] for row in costly] == ["#", "2", "3"]
    assert (len(every), every[3]) == (5, ["3", "Black", "f7", "-6", "10", "a1", "yes"])
    graph = parse(unquote(next(page.iter("img")).get("src").partition(",")[2]))
    assert "3. f7 decided it" in texts(graph)


def test_a_picture_has_the_reviews_own_numbers():
    picture = parse(EXAMPLE.picture(3))
    assert_shows(picture, EXAMPLE.board_before(3))
    assert (labels(picture), highlighted(picture)) == ({"f7": "-6", "a1": "+4"}, {"a1"})
    [red] = picture.findall(f"{SVG}rect[@class='mistake']")
    assert square_at(picture, int(red.get("x")) + 20, int(red.get("y")) + 20) == "f7"
    assert "mistake" not in EXAMPLE.picture(4)


def test_a_summary_counts_each_fault_once():
    losses = [0, 1.9, 2, 0, 5.9, 0, 6, 0, 12, 0]
    found = made_up(*((0.0, -float(loss)) for loss in losses), black="bot-a")
    assert (
        found.summary("bot-a")
        == found.summary(Player.BLACK)
        == PlayerSummary(5, 0.2, 2, 1, 1, 25.9)
    )
    assert found.summary("white").accuracy == 1
    with pytest.raises(ValueError, match='no game has a player named "bot-z"'):
        found.summary("bot-z")


def test_a_forced_move_is_no_credit():
    found = review("-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O;f1h1c5b4a1")
    assert found.summary(Player.WHITE) == PlayerSummary(2, 0.0, 1, 0, 1, 18)


def test_a_tree_has_the_scores_the_details_and_the_better_lines():
    record = GameRecord(OthelloBoard.from_transcript(THIRTEEN_PASSES), event="Club", black="bot-a")
    found = quick_review(GameTree(record))
    tree = found.to_tree()
    assert tree.record() == record
    nodes = [node for node in tree.mainline() if not node.move.is_pass]
    assert [node.score for node in nodes] == [move.score for move in found.moves]
    for node, move in zip(nodes, found.moves, strict=True):
        others = [(each.move, each.score) for each in node.parent.children[1:]]
        assert others == [(move.best, move.best_score)] * (move.loss >= 2)
        assert (move.best.notation in (node.comment or "")) == (move.loss >= 2)


def test_bars_rise_for_black_and_fall_for_white():
    shapes = ElementTree.fromstring(EXAMPLE.graph()).iter(f"{SVG}rect")
    bars = [shape for shape in shapes if shape.get("fill") in ("#22262a", "#fff")]
    tops, heights = ([float(bar.get(name)) for bar in bars] for name in ("y", "height"))
    assert [height / heights[0] for height in heights] == pytest.approx([1, 4, 12, 12])
    assert tops[0] + heights[0] == tops[1] + heights[1] == tops[2] == tops[3]


def test_names_stay_text():
    found = made_up((1, 1), black="<script>&\x1b[2J\n$x$", white="\ud800" * 10_000)
    assert r"<script>&\x1b[2J $x$" in "".join(parse_html(found).itertext())
    assert all(line.isprintable() and len(line) < 500 for line in str(found).splitlines())


def test_reviews_survive_pickle_and_deepcopy():
    assert pickle.loads(pickle.dumps(EXAMPLE)) == copy.deepcopy(EXAMPLE) == EXAMPLE
    assert b"roundel._" not in pickle.dumps([EXAMPLE, review])


def test_a_stored_pickle_still_opens():
    stored = (
        b"\x80\x04\x956\x01\x00\x00\x00\x00\x00\x00\x8c\x07roundel\x94\x8c\x06Review\x94\x93\x94)\x81\x94}"
        b"\x94(\x8c\x05moves\x94h\x00\x8c\x0cReviewedMove\x94\x93\x94)\x81\x94}\x94(\x8c"
        b"\x06number\x94K\x01\x8c\x06player\x94h\x00\x8c\x06Player\x94\x93\x94K\x01\x85\x94"
        b"R\x94\x8c\x04move\x94\x8c\x08builtins\x94\x8c\x07getattr\x94\x93\x94\x8c\x07ro"
        b"undel\x94\x8c\x0bOthelloMove\x94\x93\x94\x8c\x08_restore\x94\x86\x94R"
        b"\x94K\x01K%\x8a\x05\x00\x00\x00\x00\x10\x87\x94R\x94\x8c\x05score\x94J\xfa\xff\xff\xff\x8c\nbest_"
        b"score\x94K\x04\x8c\x05exact\x94\x88\x8c\x04line\x94h\x13h\x16\x8c\x08_resto"
        b"re\x94\x86\x94R\x94K\x01K\x00K\x00\x87\x94R\x94\x85\x94ub\x85\x94\x8c\ntranscript\x94"
        b"\x8c\x02f5\x94\x8c\x05black\x94\x8c\x05bot-a\x94\x8c\x05white\x94Nub."
    )
    assert pickle.loads(stored) == made_up((4, -6), black="bot-a")
