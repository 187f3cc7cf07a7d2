"""Reviews: the scores, the move that decided the game, and how they are shown."""

import copy
import pickle
import random
from xml.etree import ElementTree

import pytest

from roundel import Engine, OthelloBoard, OthelloMove, Player, Review, ReviewedMove, review
from roundel.records import GameRecord
from tests.support.helpers import (
    BLACK_MUST_PASS,
    THIRTEEN_PASSES,
    assert_obeys_ctrl_c,
    random_board,
)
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


def test_by_default_the_last_20_empty_squares_are_exact_and_their_losses_add_up():
    game = random_board(3)
    moves = review(game, depth=2, progress=False).moves
    assert [move.exact for move in moves] == [False] * 40 + [True] * 20
    given_away = sum(move.player * move.loss for move in moves[40:])
    assert moves[40].player * moves[40].best_score - given_away == game.outcome().margin


@pytest.mark.parametrize(("depth", "in_turn"), [(1, (1, 1)), (2, (2, 1)), (3, (2, 3))])
def test_moves_are_compared_at_one_horizon(depth, in_turn):
    engine = Engine(threads=1)
    found = quick_review(random_board(1, 30), depth=depth, engine=engine)
    for index, move in enumerate(found.moves):
        analyses = engine.score_moves(found.board_before(move.number), depth=in_turn[index % 2])
        scores = {analysis.move: round(analysis.score, 1) for analysis in analyses}
        assert (move.score, move.best_score) == (scores[move.move], max(scores.values()))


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
    assert_obeys_ctrl_c(lambda: review("f5d6c3", depth=50, progress=False))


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
        "The game is unfinished.",
        "Move 3 decided the game: Black's f7 lost 10 discs; a1 was best.",
        "Black (bot-a) gave away about 10.0 discs.",
        "White gave away about 1.5 discs.",
    ]
    assert repr(EXAMPLE) == "<Review of 4 moves, decided at move 3>"
    assert repr(EXAMPLE.moves[3]) == "<ReviewedMove 4: White's g7 was best>"


def parse_html(found):
    return ElementTree.fromstring(found._repr_html_().replace("<br>", "<br/>"))


def test_a_notebook_gets_the_table_and_the_graph():
    page = parse_html(EXAMPLE)
    rows = [[cell.text or "" for cell in row] for row in page.iter("tr")]
    assert (len(rows), rows[3]) == (5, ["3", "Black", "f7", "-6", "10", "a1", "yes"])
    assert "3. f7 decided it" in "".join(next(page.iter(f"{SVG}svg")).itertext())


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
