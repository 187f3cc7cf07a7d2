"""What the columns and rows of a table are taken for."""

import pytest

from roundel import OthelloBoard, Player
from roundel.records import GameRecord, RecordError, parse_games, read_games, write_games
from tests.support.helpers import DRAW_WITH_EMPTY_SQUARES as DRAW
from tests.support.reading import LONG, LONG_END, SHORT, read_with_warnings, transcripts

pytestmark = pytest.mark.filterwarnings("error")

DISCS, MARGIN = f"{LONG_END.black}-{LONG_END.white}", LONG_END.black - LONG_END.white
CORNERS = "X" + OthelloBoard().to_obf()[1:63] + "X X"


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("column", ["Game", "moves", "Partie"])
@pytest.mark.parametrize("at", [0, 1, 2])
@pytest.mark.parametrize("other", ["Total: 2", "bot-e,,bye,", "bot-e,bot-f,,forfeit", "Sum,,,2,"])
def test_a_row_with_no_game_is_passed_over_with_a_warning(delimiter, column, at, other):
    rows = [f"bot-a,bot-b,{DISCS},{LONG}", f"bot-c,bot-d,64-0,{SHORT}"]
    rows.insert(at, other)
    text = "\n".join([f"Black,White,Result,{column}", *rows]).replace(",", delimiter)
    games, warning = read_with_warnings(text)
    assert transcripts(games) == [LONG, SHORT]
    assert [(game.black, game.result) for game in games] == [("bot-a", MARGIN), ("bot-c", 64)]
    assert f"line {at + 2}: the row" in warning


@pytest.mark.parametrize(
    "names", ["Opening moves,Game", "first_moves,Partie", "Opening,moves", "moves,full game", "a,b"]
)
def test_the_opening_is_not_the_game(names):
    [game] = parse_games(f"{names}\n{LONG[:10]},{LONG}")
    assert (transcripts([game]), list(game.headers.values())) == ([LONG], [LONG[:10]])


def test_a_title_with_a_comma_is_no_row_of_names():
    assert transcripts(parse_games("My game, Black\nf5 d6 c3 d3\nc4 f4")) == ["f5d6c3d3c4f4"]


def test_a_longer_line_does_not_beat_the_column_of_moves():
    assert transcripts(parse_games(f"best line,moves\n{LONG},{SHORT}")) == [SHORT]


@pytest.mark.parametrize("names", ["black_name,white_name", "Black player,White player"])
@pytest.mark.parametrize("numbers", ["13,0", "64,0", "1500,1620"])
def test_numbers_are_not_names_where_there_are_names(names, numbers):
    [game] = parse_games(f"black,white,{names},moves\n{numbers},bot-a,bot-b,{SHORT}")
    assert (game.black, game.white) == ("bot-a", "bot-b")
    assert ",".join(game.headers.values()) == numbers


def test_disc_counts_are_never_names_but_other_numbers_are():
    assert next(parse_games(f"black,white,moves\n13,0,{SHORT}")).black is None
    assert next(parse_games(f"black,white,moves\n1013,1007,{SHORT}")).white == "1007"
    assert next(parse_games(f"black_name,white_name,moves\n13,7,{SHORT}")).white == "7"


@pytest.mark.parametrize("codes", [("-1", "1"), ("-1.0", "1.0"), ("0.0", "+1"), ("2", "1")])
def test_winners_are_not_margins(codes):
    games = parse_games(f"result,moves\n{codes[0]},{LONG}\n{codes[1]},{SHORT}")
    assert [(game.result, game.headers["result"]) for game in games] == [(None, c) for c in codes]


def test_blacks_discs_are_not_margins():
    [game] = parse_games(f"result,moves\n{LONG_END.black + 5},{LONG}")
    assert (game.result, game.headers) == (None, {"result": str(LONG_END.black + 5)})


def test_plain_margins():
    games = parse_games(f"result,moves\n12,f5\n{MARGIN},{LONG}\n64.0,{SHORT}\n0,{DRAW}")
    assert [game.result for game in games] == [12, MARGIN, 64, 0]
    assert [game.result for game in parse_games("margin,moves\n1,f5\n0,f5")] == [1, 0]


@pytest.mark.parametrize("other", ["", "12,c4", "1,c4", f"{MARGIN},{LONG}"])
@pytest.mark.parametrize("at", [0, 2])
def test_a_row_means_the_same_whatever_the_others_hold(other, at):
    rows = ["2,f5d6", "-1,f5f6"]
    rows.insert(at, other)
    games, warning = read_with_warnings("\n".join(["result,moves", *rows]))
    own = [game for game in games if transcripts([game])[0] in ("f5d6", "f5f6")]
    assert [(game.result, game.headers["result"]) for game in own] == [(None, "2"), (None, "-1")]
    assert warning.count('call the column "margin" or "winner"') == 1


def test_two_columns_that_could_be_the_game():
    with pytest.raises(RecordError, match="unclear which of its columns 'a' and 'b' has the game"):
        list(parse_games("a,b\nf5d6c3d3,f5f6e6f4"))


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        ("position", CORNERS),
        ("Start", "7p/8/8/3pP3/3Pp3/8/8/p7 b - - 0 1"),
        ("board,to move", CORNERS.replace(" X", ",black")),
    ],
)
def test_a_column_of_set_up_positions(names, cells):
    [game] = parse_games(f"black,{names},moves\nbot-a,{cells},f5d6c3")
    assert (game.board().root().to_obf(), game.board().count(Player.BLACK)) == (CORNERS, 7)


def test_the_position_that_the_moves_reach_is_not_their_start():
    end = OthelloBoard.from_transcript(SHORT).to_obf()[:64]
    [game] = parse_games(f"moves,board\n{SHORT},{end}")
    assert (transcripts([game]), game.headers) == ([SHORT], {"board": end})


def test_a_set_up_position_needs_its_side():
    with pytest.raises(RecordError, match="no side to move"):
        list(parse_games(f"position,moves\n{CORNERS[:64]},f5d6"))


def test_names_without_a_row_of_column_names_are_reported():
    games, warning = read_with_warnings(f"bot-a,bot-b,{LONG}\nbot-c,bot-d,{SHORT}")
    assert (transcripts(games), "only the moves are read" in warning) == ([LONG, SHORT], True)


@pytest.mark.parametrize(
    "name", [LONG, "13", CORNERS, "x,y\n" * 20_000, "(;GM[2])", "a|b;c"], ids=len
)
def test_our_own_table_reads_back_whatever_the_names(tmp_path, name):
    boards = map(OthelloBoard.from_transcript, ["", "f5", SHORT])
    games = [GameRecord(board, black=name, white="0", event=name) for board in boards]
    write_games(tmp_path / "a.csv", games)
    assert list(read_games(tmp_path / "a.csv")) == games
