"""The console's commands, on a controller that is given its streams."""

import io

import pytest

from roundel import OthelloBoard
from roundel.controller import OthelloController
from tests.support.console import first_move, play
from tests.support.helpers import BLACK_MUST_PASS
from tests.support.properties import given, st


def test_it_opens_with_the_board_the_turn_and_the_possible_moves():
    _, replies = play()
    assert replies[0].endswith(f"{OthelloBoard()}\nPossible moves: (2, 3) (3, 2) (4, 5) (5, 4)")


@pytest.mark.parametrize(
    "line",
    [
        "move (2, 3)",
        "move(2,3)",
        "  MOVE \t( 2 , 3 )  ",
        "move 2 3",
        "move d3",
        "Move D3\r",
        "d3",
        "(2, 3)",
        "\ufeffmove d3",
        "move\xa0d3",
        "\uff4d\uff4f\uff56\uff45\u3000\uff44\uff13",
    ],
    ids=ascii,
)
def test_a_move_as_people_type_it(line):
    board, replies = play(line)
    assert board.to_transcript() == "d3"
    assert replies[1].endswith("White to move\nPossible moves: (2, 2) (2, 4) (4, 2)")


@pytest.mark.parametrize("line", ["showValue", "SHOWVALUE", " show  value ", "show_value", "value"])
def test_show_value_answers_without_printing_the_board_again(line):
    _, replies = play("f5", line, "f4", "e3", "f6", line)
    assert (replies[2], replies[6]) == ("Value: 3", "Value: -2")


def test_show_history_puts_the_latest_first():
    _, replies = play("showHistory", "d3", "c3", "b3", "showHistory")
    assert replies[1] == "No moves have been played."
    assert replies[5] == "Black: (2, 1)\nWhite: (2, 2)\nBlack: (2, 3)"


def test_a_pass_is_a_move_like_any_other():
    start = OthelloBoard.from_obf(BLACK_MUST_PASS)
    board, replies = play("h2", "move pass", "h2", "showHistory", "undo 2", board=start)
    assert replies[0].endswith("Possible moves: pass")
    assert replies[1] == "Sorry, h2 flips nothing for Black; only pass is possible."
    assert replies[4] == "White: (1, 7)\nBlack: pass"
    assert board == start


def test_the_history_knows_when_white_moved_first():
    start = OthelloBoard.from_obf(OthelloBoard().to_obf()[:-1] + "O")
    _, replies = play("e3", "showHistory", board=start)
    assert replies[2] == "White: (2, 4)"
    assert start.get_move_history() == []


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("undo", "f5d6"),
        ("undo 1", "f5d6"),
        ("UNDO  2", "f5"),
        ("undo2", "f5"),
        ("undo 02", "f5"),
        ("undo 3", ""),
        ("undo 100000", ""),
        pytest.param("undo " + "9" * 5000, "", id="enormous"),
    ],
)
def test_undo(line, left):
    board, replies = play("f5", "d6", "c3", line)
    assert board.to_transcript() == left
    assert str(board) in replies[4]


@pytest.mark.parametrize("line", ["quit", "QUIT ", "exit"])
def test_quit_reads_no_further(line):
    board, replies = play("f5", line, "d6")
    assert (board.to_transcript(), replies[2:]) == ("f5", [""])


def test_blank_lines_and_comments_are_passed_over():
    board, replies = play("", "  \t", "# d3", "f5")
    assert (board.to_transcript(), replies[1:4]) == ("f5", ["", "", ""])


@pytest.mark.parametrize("line", ["help", "?", "help undo"])
def test_help_lists_the_commands(line):
    _, replies = play(line)
    listed = {row.split()[0] for row in replies[1].splitlines()}
    assert listed == {
        "showBoard",
        "move",
        "undo",
        "showValue",
        "showHistory",
        "hint",
        "save",
        "load",
        "help",
        "quit",
    }


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("move", "move needs a square"),
        ("move (3, 3)", "(3, 3) is taken; (3, 5), (5, 3) and (5, 5) are possible"),
        ("move d4", "d4 is taken; f4, d6 and f6 are possible"),
        ("move (0, 0)", "(0, 0) flips nothing for White"),
        ("move pass", "White cannot pass while there is a disc to place; (3, 5),"),
        ("move (8, 8)", "(8, 8) is off the board"),
        ("(-1, 2)", "(-1, 2) is off the board"),
        ("move (2, 3", "is not a move"),
        ("move d6 c3", "is not a move"),
        ("j9", '"j9" is not a move'),
        ("undo 0", 'undo takes a number of moves from 1 up, not "0"'),
        ("undo -1", "from 1 up"),
        ("undo 1.5", "from 1 up"),
        ("undo 1 2", "from 1 up"),
        ("undo two", "from 1 up"),
        ("quit now", "quit takes nothing after it"),
        ("mvoe d6", "did you mean move?"),
        ("showHistroy", "did you mean showHistory?"),
        ("dance", '"dance" is not a command: type help'),
        ("\x1b[2Jboo", "is not a"),
        ("move \udcff", "is not a move"),
        pytest.param("x" * 5000, "is not a command", id="long"),
        pytest.param("d6" + " " * 50_000 + "quit", "at most 10000 characters", id="too long"),
    ],
    ids=ascii,
)
def test_a_bad_line_gets_one_sentence_and_changes_nothing(line, sentence):
    board, replies = play("f5", line, "showValue")
    assert sentence in replies[2]
    assert replies[2].isprintable()
    assert len(replies[2]) < 160
    assert (board.to_transcript(), replies[3]) == ("f5", "Value: 3")


def test_there_is_nothing_to_undo_at_the_start():
    assert play("undo")[1][1] == "Sorry, there is no move to undo."


WORDS = ["move", "undo", "show", "value", " ", "(", ")", ",", "-", "2", "3", "d", "?", "\x1b", "\0"]


@given(st.lists(st.lists(st.sampled_from(WORDS) | st.characters()).map("".join)))
def test_no_text_breaks_the_console_or_reaches_the_terminal_raw(lines):
    stdout = io.StringIO()
    OthelloController(io.StringIO("\n".join([*lines, "showValue"])), stdout).run()
    assert stdout.getvalue().replace("\n", "").isprintable()
    assert stdout.getvalue().splitlines()[-2].startswith("Value: ")


def test_without_streams_it_uses_input_and_print(monkeypatch, capsys):
    lines = iter(["f5", "showValue", "quit"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    assert OthelloController().run().to_transcript() == "f5"
    assert capsys.readouterr().out.endswith("Value: 3\n")


def test_a_bot_answers_each_move():
    board, replies = play("f5", white=first_move)
    assert board.to_transcript() == "f5f4"
    assert "White plays (3, 5), or f4.\n" in replies[1]


def test_a_bot_s_forced_pass_is_played_for_it():
    _, replies = play(board=OthelloBoard.from_obf(BLACK_MUST_PASS), black=pytest.fail)
    assert "Black passes.\n" in replies[0]


@pytest.mark.parametrize(
    ("line", "left"), [("undo", "f5f4"), ("undo 2", "f5f4"), ("undo 3", ""), ("undo 99", "")]
)
def test_undo_goes_back_to_the_person_s_turn(line, left):
    board, replies = play("f5", "e3", line, white=first_move)
    assert board.to_transcript() == left
    assert "plays" not in replies[3]


def test_undo_leaves_a_bot_s_opening_move():
    board, replies = play("c3", "undo 99", "undo", black=first_move)
    assert board.to_transcript() == "d3"
    assert "plays" not in replies[2]
    assert replies[3] == "Sorry, there is no move of yours to undo."


def test_two_bots_play_to_the_end_without_a_prompt():
    board, (output,) = play("quit", black=first_move, white=first_move)
    assert board.is_finished()
    assert output.endswith("Final score: Black 19, White 45. White wins.\n")


@pytest.mark.parametrize("options", [{"board": "f5"}, {"white": "engine"}])
def test_wrong_types_are_refused(options):
    with pytest.raises(TypeError, match="must be"):
        OthelloController(**options)
