"""FEN, diagrams, score sheets and lists, in every reader alike."""

import json
import re

import pytest

from roundel import OthelloBoard, Player
from roundel.records import RecordError, parse_games, read_problems
from tests.support.helpers import random_board, run_roundel
from tests.support.properties import given, st
from tests.support.reading import LONG, LONG_END, SHORT, score_sheet, squares, transcripts

pytestmark = pytest.mark.filterwarnings("error")

read = OthelloBoard.from_transcript


def rows(board, signs="XO-", gap=""):
    obf = board.to_obf()[:64].translate(str.maketrans("XO-", signs))
    return [gap.join(row) for row in re.findall(".{8}", obf)]


def side(board, signs="XO"):
    return signs[board.current_player == Player.WHITE]


def fen(board):
    ranks = "/".join(reversed(rows(board, "pP-")))
    return f"{re.sub('-+', lambda run: str(len(run[0])), ranks)} {side(board, 'bw')} - - 0 1"


def framed(board):
    lines = [f"{n} {row} {n}" for n, row in enumerate(rows(board, "*O-", " "), 1)]
    lines[1] += f" {side(board, '*O')} to move"
    return "\n".join(["  A B C D E F G H", *lines, "  A B C D E F G H"])


def boxed(board):
    rule = "  " + "+---" * 8 + "+"
    lines = [f"{n} | {row} |\n{rule}" for n, row in enumerate(rows(board, "●○ ", " | "), 1)]
    return "\n".join([f"To play: {board.current_player}", "    " + "   ".join("abcdefgh"), *lines])


def from_whites_side(board):
    lines = [f"{n} {row[::-1]}" for n, row in enumerate(rows(board, "BW.", " "), 1)]
    return "\n".join(["  h g f e d c b a", *reversed(lines), f"{board.current_player}'s turn"])


POSITIONS = {
    "fen": fen,
    "print": str,
    "framed": framed,
    "boxed": boxed,
    "turned": from_whites_side,
    "rows": lambda board: "\n".join([*rows(board), side(board)]),
    "spaced": lambda board: "\n".join([*rows(board, gap=" "), side(board)]),
    "tabs": lambda board: "\n".join([*rows(board, "xo.", "\t"), "", str(board.current_player)]),
    "phrase": lambda board: f"{board.to_obf()[:64]}\n{board.current_player} to move",
    "japanese": lambda board: "\n".join([*rows(board, "●○・"), side(board, "黒白") + "番"]),
    "blank lines": lambda board: str(board).replace("\n", "\r\n\r\n"),
}


@pytest.mark.parametrize("form", POSITIONS)
@given(seed=st.integers(0, 10**6), plies=st.integers(0, 50))
def test_a_position_reads_alone_and_before_moves(form, seed, plies):
    start = OthelloBoard.from_obf(random_board(seed, plies).to_obf())
    text, game = POSITIONS[form](start), start.copy()
    assert OthelloBoard.from_obf(text) == read(text) == start
    for _ in range(3):
        game.apply_move(game.get_possible_moves()[-1])
    text = f"Puzzle night\n{text}\nMoves: {game.to_transcript().partition(';')[2]}\n"
    if plies:
        assert read(text).to_transcript() == game.to_transcript()
        assert transcripts(parse_games(f"{text}\n{text}")) == [game.to_transcript()] * 2


@pytest.mark.parametrize("form", POSITIONS)
def test_several_problems_keep_their_own_sides(tmp_path, form):
    boards = [random_board(1, plies) for plies in (20, 21, 23, 24)]
    (tmp_path / "a").write_text("\n".join(map(POSITIONS[form], boards)), encoding="utf-8")
    assert [problem.board for problem in read_problems(tmp_path / "a")] == boards


def test_the_letters_and_rows_of_fen():
    board = OthelloBoard.from_obf("7P/8/8/8/8/8/8/pP6 w")
    assert board.to_obf() == "XO" + "-" * 61 + "O O"


def test_a_finished_board_reads_back_as_it_is_printed():
    assert OthelloBoard.from_obf(str(read(LONG))).outcome() == LONG_END


@pytest.mark.parametrize("way", ["typed", "piped", "file"])
@pytest.mark.parametrize("form", ["fen", "framed", "rows", "print"])
def test_solve_takes_each_form_each_way(tmp_path, form, way):
    # The problem's published answer is h5, by six discs.
    obf = "XXXOXXXXOXXXXXXXOOXXXXXXOOOXXXXXOOOXXOO-OOOOO---OOOOOOO-OOOOOOO- X"
    text = POSITIONS[form](OthelloBoard.from_obf(obf))
    (tmp_path / "a.txt").write_text(text)
    argument = {"typed": text, "piped": "-", "file": tmp_path / "a.txt"}[way]
    [row] = run_roundel("solve", argument, stdin=text).stdout.splitlines()[1:]
    assert row.split()[1:5] == ["Black", "6", "h5", "+6"]


BOARD = random_board(2, 30)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOARD.to_obf()[:64], "add X for Black or O for White"),
        ("\n".join(rows(BOARD, gap=" ")), "add X for Black or O for White"),
        (fen(BOARD).split()[0], "add X for Black or O for White"),
        (fen(BOARD).replace("p", "x"), "p for Black"),
        (fen(BOARD).partition("/")[2], "not an 8x8 Othello position"),
        ("\n".join([*rows(BOARD, gap=" ")[1:], "X"]), "8 clear rows"),
        (framed(BOARD).replace("\n3 ", "\n3 - "), "8 clear rows"),
        (framed(BOARD).replace("O", "@"), 'has "@" on'),
    ],
)
def test_a_doubtful_position_is_refused_and_its_moves_too(text, cause):
    with pytest.raises(ValueError, match=cause):
        OthelloBoard.from_obf(text)
    for reader in (read, lambda text: next(parse_games(text))):
        with pytest.raises(ValueError, match=cause):
            reader(f"{text}\nf5d6")


def with_colours(transcript, form):
    board, lines = OthelloBoard(), []
    for square in squares(transcript):
        if board.is_legal("pass"):
            board.apply_move("pass")
        player = board.current_player
        sign = "+" if player == Player.BLACK else "-"
        lines.append(form.format(name=player, letter=player.name[0], sign=sign, square=square))
        board.apply_move(square)
    return "".join(lines)


def logistello(transcript):
    return f"{with_colours(transcript, '{sign}{square}')}: {read(transcript).get_value():+03} 10"


def quest(transcript, **more):
    history = [move.notation for move in read(transcript).get_move_history()]
    moves = [{"m": move.replace("pass", "-"), "t": 9} for move in history]
    players = [{"id": "a", "name": "bot-a"}, {"id": "bot-b"}]
    return {"players": players, "position": {"moves": moves, **more}}


GAMES = {
    "sheet": score_sheet,
    "sheet in a spreadsheet": lambda game: score_sheet(game, separator=",", centre=""),
    "sheet with spaces": lambda game: score_sheet(game, separator=" ", blank=".", labels=False),
    "colours": lambda game: with_colours(game, "{name}, {square}\n").upper(),
    "colours with colons": lambda game: with_colours(game, "{name}: {square}\n"),
    "letters": lambda game: with_colours(game, "{letter} {square}\n"),
    "logistello": logistello,
    "quest": lambda game: json.dumps(quest(game)),
    "indented quest": lambda game: json.dumps(quest(game), indent=2),
}


@pytest.mark.parametrize("game", [LONG, SHORT, SHORT[:12]], ids=len)
@pytest.mark.parametrize("form", GAMES)
def test_a_game_reads_alone_and_among_others(form, game):
    text = GAMES[form](game)
    assert read(text).to_transcript() == game
    assert transcripts(parse_games(f"Club night\n\n{text}\n\n{text}\n")) == [game, game]


def test_different_games_with_a_move_a_line():
    text = "\n".join(GAMES["colours"](game) for game in ("e6f4c3", "f5d6"))
    assert transcripts(parse_games(text)) == ["e6f4c3", "f5d6"]


@pytest.mark.parametrize("text", ['{\n"games": [\n"f5d6"\n]\n}', "(;\nf5f5"])
def test_text_that_only_begins_as_a_record_does(text):
    with pytest.raises(ValueError, match="move"):
        read(text)


def test_logistello_gives_the_result():
    [record] = parse_games(GAMES["logistello"](LONG))
    assert record.result == LONG_END.black - LONG_END.white


@pytest.mark.parametrize("line", ["- Round A: 1. f5 d6 2. c3", "+ f5d6c3: 12 March"])
def test_an_item_of_a_list_has_no_result(line):
    [record] = parse_games(line)
    assert (record.board().to_transcript(), record.result) == ("f5d6c3", None)


def test_quest_gives_the_players_the_opening_and_the_ending():
    game = quest("", startPos="f5d6") | {"created": "2020-02-03", "id": "g1"}
    game["position"]["moves"] = [{"m": "c3"}, {"s": "LOSE:RESIGN"}]
    first, second = parse_games(json.dumps({"games": [game, game]}))
    assert (first.black, first.white, first.date) == ("bot-a", "bot-b", "2020-02-03")
    assert (transcripts([second]), first.headers) == (["f5d6c3"], {"id": "g1", "s": "LOSE:RESIGN"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (score_sheet(LONG).replace("17", "18"), "number 18 twice"),
        (score_sheet(SHORT).replace(" 5", "  "), "lacks the number 5"),
        (score_sheet(LONG).replace("17", "??"), r'has "\?\?" on h3'),
        (score_sheet(LONG).rpartition("\n")[0], "8 clear rows"),
        ("Black f5\nWhite d6\nWhite c3", "White plays c3, but Black is to move"),
        ("Black f5\nWhite d6\nBlack c", 'move 3: "c"'),
        ("Black, f5\nWhite, d9\nBlack, c4", "move"),
        (json.dumps(quest(SHORT, size=7)), "size 7"),
        (json.dumps(quest(SHORT)).replace("c3", "c9"), "move 2"),
        (json.dumps(quest(SHORT))[:-20], "damaged or cut short"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_game_is_refused(text, cause):
    with pytest.raises(RecordError, match=cause):
        next(parse_games(text))


@pytest.mark.parametrize("name", ["Plain", "N.B. line", "4-disc trap", "X-square", "5 star", "Ox"])
@pytest.mark.parametrize("gap", ["    ", "\t"])
def test_named_openings(name, gap):
    text = f"F5d6C3{gap}{name}\nF5f6{gap}{name}"
    assert transcripts(parse_games(text)) == ["f5d6c3", "f5f6"]


@pytest.mark.parametrize("ending", ["3.", "3. 0-1", "3. *", "3. resigns", "3.\n4.\n5."])
def test_the_number_of_a_move_that_was_not_made(ending):
    text = f'[Black "bot-a"]\n\n1. f5 d6 2. c3 d3 {ending}'
    assert transcripts(parse_games(text)) == [read(text).to_transcript()] == ["f5d6c3d3"]
