"""The board to play on, in a real Jupyter."""

import re

from roundel import OthelloMove, Player
from roundel._othello.games import placements
from tests.support.browser import (
    expect,
    nbformat,
    output,
    run_cell,
    start_cell,
    wait_for_kernel,
)
from tests.support.helpers import random_board
from tests.support.pictures import assert_shows, parse
from tests.support.widgets import PICTURE, button, click, wait_for

code = nbformat.v4.new_code_cell

SHORTEST_GAME = "e6f4e3f6g5d6e7f5c5"
UP_TO_A_PASS = "d3c3b3b2f5a3a1c1"


def test_a_10x10_game_is_clicked_to_its_end(lab, page):
    cells = [
        "from roundel import OthelloBoard\nfrom roundel.notebook import BoardWidget\n"
        "widget = BoardWidget(OthelloBoard(10, fewest_wins=True))\nwidget",
        "print(widget.board.to_transcript(), widget.board.is_finished())",
    ]
    lab.open(page, "ten", [*map(code, cells)])
    widget = run_cell(page, 0)
    button(widget, "e4, possible move").focus()
    page.keyboard.type("j10")
    expect(button(widget, "j10, empty")).to_be_focused()
    game = random_board(1, size=10, fewest_wins=True)
    for number, (board, move) in enumerate(placements(game), start=1):
        if board.last_move == OthelloMove.PASS:
            button(widget, "Pass").click()
        expect(button(widget, f"{move.notation}, possible move")).to_be_attached()
        click(widget, move.notation)
        expect(widget.locator(PICTURE)).to_have_text(re.compile(rf"{number}\. {move.notation}$"))
    assert_shows(parse(widget.locator(PICTURE).evaluate("svg => svg.outerHTML")), game)
    fewest = min(Player, key=game.count)
    expect(widget.get_by_role("status")).to_contain_text(f"{fewest} wins")
    expect(run_cell(page, 1)).to_have_text(f"{game.to_transcript()} True")


def test_a_game_is_clicked_and_read_back_from_the_kernel(lab, page):
    cells = [
        "from roundel.notebook import BoardWidget\nwidget = BoardWidget()\nwidget",
        "print(widget.board.to_transcript(), widget.board.is_finished())",
        f"for move in type(widget.board).from_transcript('{UP_TO_A_PASS}').get_move_history():\n"
        "    widget.board.apply_move(move)",
        "print(widget.board.get_move_history()[-1])",
    ]
    lab.open(page, "people", [*map(code, cells)])
    widget = run_cell(page, 0)
    wait_for(widget, "")
    click(widget, "a1")
    for end in range(2, len(SHORTEST_GAME) + 1, 2):
        click(widget, SHORTEST_GAME[end - 2 : end])
        wait_for(widget, SHORTEST_GAME[:end])
    expect(widget.get_by_role("status")).to_contain_text("Black 13, White 0. Black wins")
    expect(run_cell(page, 1)).to_have_text(f"{SHORTEST_GAME} True")

    button(widget, "Undo").click()
    wait_for(widget, SHORTEST_GAME[:-2])
    button(widget, "Hint").click()
    expect(widget.locator(".highlight")).to_have_count(1)
    expect(widget.locator(".roundel svg")).to_contain_text("+64")
    button(widget, "New game").click()
    wait_for(widget, "")

    run_cell(page, 2)
    wait_for(widget, UP_TO_A_PASS)
    button(widget, "Pass").click()
    expect(widget.get_by_role("status")).to_contain_text("passed")
    expect(run_cell(page, 3)).to_have_text("pass")


def test_the_keyboard_plays_against_a_bot_that_fails_once(lab, page):
    source = """
from roundel.notebook import BoardWidget
answers = iter(["f5", "c3", None, "c4"])

def flaky(board):
    if move := next(answers):
        return move
    raise RuntimeError("<b>no idea</b>")

widget = BoardWidget(opponent=flaky, play_as="white")
widget"""
    lab.open(page, "bot", [code(source), code("widget.board.to_transcript()")])
    widget = run_cell(page, 0)
    wait_for(widget, "f5")
    button(widget, "d3, empty").focus()
    for key in ("b", "5", "ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    wait_for(widget, "f5d6c3")
    for key in ("3", "Space"):
        page.keyboard.press(key)
    expect(widget.get_by_role("alert")).to_contain_text("RuntimeError: <b>no idea</b>")
    wait_for(widget, "f5d6c3d3")
    for key in ["Tab"] * 6 + ["Enter"]:
        page.keyboard.press(key)
    wait_for(widget, "f5d6c3d3c4")
    # To the notebook, "b" means a new cell and "3" a heading.
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)
    expect(run_cell(page, 1)).to_contain_text("'f5d6c3d3c4'")


def test_keys_go_to_the_board_after_any_button(lab, page):
    source = """
from roundel.notebook import BoardWidget
BoardWidget(opponent=lambda board: print("<b>hm</b>") or board.get_possible_moves()[0])"""
    lab.open(page, "keys", [code(source), code("")])
    widget = run_cell(page, 0)
    wait_for(widget, "")
    click(widget, "f5")
    wait_for(widget, "f5f4")
    expect(widget.get_by_role("log")).to_have_text("<b>hm</b>")
    click(widget, "d3")
    wait_for(widget, "f5f4d3c4")
    button(widget, "Undo").dblclick()
    wait_for(widget, "")
    page.keyboard.type("e6\n")
    wait_for(widget, "e6f4")
    button(widget, "Hint").click()
    expect(widget.locator(".highlight")).not_to_have_count(0)
    page.keyboard.type("xG3\n")
    wait_for(widget, "e6f4g3g4")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)
    button(widget, "New game").click()
    wait_for(widget, "")
    button(widget, "Undo").click()
    wait_for(widget, "e6f4g3g4")


def test_an_endless_bot_shows_the_persons_move_and_is_interrupted(lab, page):
    source = """
import time
from roundel.notebook import BoardWidget
is_stuck = iter([True, False])

def endless(board):
    if next(is_stuck):
        while True:
            time.sleep(0.05)
    return "d6"

BoardWidget(opponent=endless)"""
    lab.open(page, "endless", [code(source)])
    widget = run_cell(page, 0)
    wait_for(widget, "")
    click(widget, "f5")
    expect(widget).to_contain_text("Thinking")
    expect(widget.locator(PICTURE)).to_have_text(re.compile(r"1\. f5$"))
    page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    wait_for(widget, "f5")
    button(widget, "Bot's move").click()
    wait_for(widget, "f5d6")


def test_a_board_says_when_its_kernel_is_gone_and_leaves_a_picture(lab, page):
    slow = """
import time
from roundel._support.terminal import progress_bar
for _ in progress_bar(range(3)):
    time.sleep(0.6)"""
    cells = ["from roundel.notebook import BoardWidget", "BoardWidget()", slow]
    lab.open(page, "restart", [*map(code, cells)])
    run_cell(page, 0)
    widget = run_cell(page, 1)
    wait_for(widget, "")
    click(widget, "f5")
    wait_for(widget, "f5")
    expect(widget.locator(".roundel-still img")).to_be_hidden()
    expect(run_cell(page, 2)).to_have_text("")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    # Running only the board's own cell would end in a NameError.
    advice = "run all cells up to this one"
    expect(widget.get_by_text("The kernel has stopped")).to_contain_text(advice)

    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    page.reload()
    expect(widget.get_by_alt_text("Black 4, White 1. White to move")).to_be_visible()
    expect(widget.get_by_text("model not found")).to_have_count(1)
    expect(page.get_by_text("model not found").locator("visible=true")).to_have_count(0)

    expect(widget.get_by_text(advice)).to_be_visible()
    wait_for_kernel(page)
    run_cell(page, 0)
    wait_for(run_cell(page, 1), "")


def test_a_save_after_a_reload_has_the_latest_picture(lab, page):
    lab.open(page, "reload", [code("from roundel.notebook import BoardWidget\nBoardWidget()")])
    widget = run_cell(page, 0)
    for game, words in [("f5", "Black 4, White 1"), ("f5d6", "Black 3, White 3")]:
        wait_for(widget, game[:-2])
        click(widget, game[-2:])
        expect(widget.get_by_alt_text(words)).to_be_attached()
        page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        [cell] = nbformat.read(lab.folder / "reload.ipynb", 4).cells
        assert words in cell.outputs[0].data["text/html"]
        assert len(cell.outputs) == 2
        page.reload()


def test_a_slow_bot_that_begins_shows_its_board_and_escape_leaves_it(lab, page):
    source = """
import os, time
from roundel.notebook import BoardWidget

def slow(board):
    while not os.path.exists("may-move"):
        time.sleep(0.05)
    return "f5"

BoardWidget(opponent=slow, play_as="white")"""
    lab.open(page, "slow", [code(source)])
    start_cell(page, 0)
    expect(widget := output(page, 0)).to_contain_text("Thinking")
    expect(widget.locator(PICTURE)).to_be_visible()
    (lab.folder / "may-move").touch()
    wait_for(widget, "f5")
    button(widget, "a1, empty").press("Escape")
    page.keyboard.press("b")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)
