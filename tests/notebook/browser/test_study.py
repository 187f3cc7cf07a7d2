"""The study board and the trainer, in a real Jupyter."""

import re

import pytest

from roundel import Engine, OthelloBoard
from roundel.records import GameRecord, read_trees, write_games
from tests.support.browser import (
    expect,
    nbformat,
    output,
    run_cell,
    start_cell,
)
from tests.support.helpers import random_board
from tests.support.pictures import assert_shows, highlighted, labels, parse
from tests.support.widgets import ENDING, PICTURE, button, click, wait_for

code = nbformat.v4.new_code_cell


def test_a_game_is_studied_with_the_mouse_and_the_keyboard(lab, page):
    source = """
from roundel.notebook import StudyWidget
study = StudyWidget(database=["f5d6c3d3", "f5d6c5f4", "f5f6e6"])
study"""
    lab.open(page, "study", [code(source), code("print(study.tree)")])
    widget = run_cell(page, 0)
    wait_for(widget, "")
    widget.get_by_label("Game to open").fill("My game\n1. f5 d6\n2. c3 d3\n3. c4")
    page.keyboard.press("Enter")
    wait_for(widget, "f5d6c3d3c4")
    expect(widget.locator(".roundel-opening")).to_have_text("Tiger")
    expect(widget.locator(".roundel-game .roundel-heading")).to_contain_text("book")
    expect(widget.locator(".highlight")).not_to_have_count(0)

    widget.locator(".roundel-graph rect[fill=transparent]").nth(3).click()
    expect(widget.locator(PICTURE)).to_have_text(re.compile("4. White's d3 [^.]*(\\.\\d discs)?$"))
    page.keyboard.press("ArrowLeft")
    wait_for(widget, "f5d6")
    widget.locator(".roundel-row", has_text="c5").click()
    wait_for(widget, "f5d6c5")
    page.keyboard.type("xF4\n")
    wait_for(widget, "f5d6c5f4")
    click(widget, "e3")
    wait_for(widget, "f5d6c5f4e3")
    widget.get_by_label("Comment").click()
    page.keyboard.type("Try <b>x</b>, $a$ b3")
    expect(widget.locator(".roundel-variation .roundel-comment")).to_have_text(
        "Try <b>x</b>, $a$ b3"
    )
    widget.locator(".roundel-move", has_text="c5").click()
    wait_for(widget, "f5d6c5")
    for key in ("ArrowUp", "End"):
        page.keyboard.press(key)
    wait_for(widget, "f5d6c3d3c4")

    button(widget, "Save").click()
    expect(widget.get_by_role("alert")).to_contain_text("Saved to")
    moves = "1. f5 d6 2. c3 (2. c5 f4 3. e3 {Try <b>x</b>, $a$ b3}) 2... d3 3. c4"
    assert str(*read_trees(lab.folder / "study.sgf")) == moves
    expect(run_cell(page, 1)).to_have_text(moves)
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)


def test_a_game_that_reached_the_position_is_listed_and_opened(lab, page):
    source = """
from roundel import OthelloBoard
from roundel.notebook import StudyWidget
from roundel.records import GameRecord
games = {"bot-a": "d3c5f6f5", "bot-b": "f5f6e6", "bot-c": "f5d6c5"}
games = [GameRecord(OthelloBoard.from_transcript(games[name]), black=name) for name in games]
study = StudyWidget("f5", database=games)
study"""
    lab.open(page, "reached", [code(source), code("print(study.tree)")])
    widget = run_cell(page, 0)
    expect(widget.get_by_role("group", name="3 games reached this position")).to_be_visible()
    click(widget, "d6")
    games = widget.get_by_role("group", name="2 games reached this position").get_by_role("button")
    expect(games).to_contain_text(["bot-c", "bot-a"])
    games.last.click()
    # That game began with d3, so it is turned to fit the board.
    expect(widget.locator(".roundel-move")).to_contain_text(["Start", "f5", "d6", "c3", "d3"])
    expect(widget.locator(PICTURE)).to_contain_text("bot-a")
    wait_for(widget, "f5d6")
    page.keyboard.press("ArrowRight")
    wait_for(widget, "f5d6c3")
    expect(widget.get_by_role("group", name="1 game reached this position")).to_be_visible()
    expect(run_cell(page, 1)).to_have_text("1. f5 d6 2. c3 d3")


def test_the_board_before_the_deciding_move_has_the_reviews_scores(lab, page):
    source = f"from roundel.notebook import StudyWidget\nStudyWidget('{ENDING}')"
    lab.open(page, "decided", [code(source)])
    widget = run_cell(page, 0)
    overview, picture = widget.locator(".roundel-overview"), widget.locator(PICTURE)
    expect(overview).to_contain_text("c5")
    button(overview, "Show").click()
    expect(picture).to_contain_text("lost 14 discs")
    before = OthelloBoard.from_obf(ENDING.split(";")[0]).after("f1").after("h1")
    scores = {each.move.notation: each.score for each in Engine().score_moves(before, depth=64)}

    def shown_scores():
        shown = parse(picture.evaluate("svg => svg.outerHTML"))
        assert_shows(shown, before)
        assert highlighted(shown) == {"a1"}
        return {square: int(text) for square, text in labels(shown).items()}

    assert shown_scores() == {square: scores[square] for square in ("c5", "a1")}
    button(widget, "Scores").click()
    expect(widget.locator(".roundel-game .roundel-heading")).to_contain_text("proven")
    assert shown_scores() == scores
    for key in ("ArrowLeft", "ArrowRight"):
        page.keyboard.press(key)
    expect(picture).to_contain_text("lost 14 discs")


def test_keys_stay_in_the_study_board(lab, page):
    source = "from roundel.notebook import StudyWidget\nstudy = StudyWidget('f5d6')\nstudy"
    lab.open(page, "stay", [code(source), code("print(study.tree)")])
    editor = page.locator(".jp-Cell .cm-content").first
    editor.click()
    page.keyboard.press("Control+End")
    page.keyboard.type("  # typed")
    widget = run_cell(page, 0)
    wait_for(widget, "f5d6")
    click(widget, "c3")
    wait_for(widget, "f5d6c3")
    for key in ("Shift+Enter", "Control+Enter", "Alt+Enter"):
        button(widget, "a1, empty").press(key)
    for key, game in [("Control+z", "f5d6"), ("Control+y", "f5d6c3")]:
        page.keyboard.press(key)
        wait_for(widget, game)
    for label in ("Game to open", "Comment"):
        widget.get_by_label(label).click()
        for key in ["Control+z"] * 3 + ["a", "Shift+Enter", "b"]:
            page.keyboard.press(key)
    expect(widget.get_by_label("Game to open")).to_have_value("a\nb")
    expect(widget.locator(".roundel-comment")).to_have_text("a\nb")
    expect(editor).to_contain_text("study  # typed")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)
    expect(run_cell(page, 1)).to_have_text("1. f5 d6 2. c3 {a\nb}")


def test_a_double_click_on_save_keeps_the_other_games_of_a_file(lab, page):
    games = [GameRecord(random_board(seed, 6), black=f"bot-{seed}") for seed in range(160)]
    write_games(path := lab.folder / "club.pgn", games)
    lab.open(page, "save", [code("from roundel.notebook import StudyWidget\nStudyWidget('f5')")])
    widget = run_cell(page, 0)
    widget.get_by_label("File name").fill("club.pgn")
    button(widget, "Save").dblclick()
    expect(widget.get_by_role("alert")).to_have_text(re.compile(r"as game 161 of 161\.$"))

    widget.get_by_label("Game to open").fill("club.pgn")
    page.keyboard.press("Enter")
    widget.get_by_label("Find a game").fill("bot-142")
    widget.get_by_role("button", name="bot-142").click()
    wait_for(widget, games[142].board().to_transcript())
    widget.get_by_label("Comment").fill("Mine")
    button(widget, "Save").dblclick()
    expect(widget.get_by_role("alert")).to_have_text(re.compile(r"as game 143 of 161\.$"))
    saved = list(read_trees(path))
    assert [tree.record() for tree in saved[:160]] == games
    assert (len(saved), saved[142].mainline()[-1].comment) == (161, "Mine")


# Stands in for any cell that keeps the kernel from answering, until a file appears.
BUSY = """
import os, time
with study._model.lock:
    print("busy", flush=True)
    while not os.path.exists("go-on"):
        time.sleep(0.05)
"""


def test_a_comment_typed_while_a_cell_runs_lands_on_its_move(lab, page):
    source = "from roundel.notebook import StudyWidget\nstudy = StudyWidget('f5d6c3')\nstudy"
    step = "study.board.apply_move('c3')\nstudy.refresh()"
    lab.open(page, "busy", [*map(code, [source, BUSY, "print(study.tree)"])])
    widget = run_cell(page, 0)
    wait_for(widget, "f5d6c3")
    start_cell(page, 1)
    expect(output(page, 1)).to_contain_text("busy")
    for move, text in [("f5", "First"), ("d6", "Sec")]:
        widget.locator(".roundel-move", has_text=move).click()
        widget.get_by_label("Comment").click()
        page.keyboard.type(text)
    (lab.folder / "go-on").touch()
    expect(widget.locator(".roundel-comment")).to_have_text(["First", "Sec"])
    # Now a cell moves the board while the typing goes on.
    page.evaluate(
        "code => jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        ".requestExecute({ code }).done.then(() => null)",
        step,
    )
    wait_for(widget, "f5d6c3")
    page.keyboard.type("ond")
    expect(widget.locator(".roundel-comment")).to_have_text(["First", "Second"])
    expect(run_cell(page, 2)).to_have_text("1. f5 {First} 1... d6 {Second} 2. c3")


@pytest.mark.parametrize("end", ["shutdown", "crash"])
def test_the_study_board_says_when_its_kernel_has_stopped(lab, page, end):
    cells = [
        "from roundel.notebook import StudyWidget\nStudyWidget('f5')",
        "import os; os._exit(1)",
    ]
    lab.open(page, end, [*map(code, cells)])
    widget = run_cell(page, 0)
    expect(widget.locator(".roundel-graph svg")).to_be_visible()
    if end == "crash":
        start_cell(page, 1)
    else:
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(widget).to_contain_text("The kernel has stopped")
    expect(widget.get_by_label("Comment")).not_to_be_editable()


def test_a_puzzle_is_missed_refuted_and_solved(lab, page):
    source = f"""
from roundel.notebook import TrainerWidget
from roundel.study import puzzles
trainer = TrainerWidget(puzzles("{ENDING}"))
trainer"""
    lab.open(page, "trainer", [code(source), code("print(trainer.results)")])
    widget = run_cell(page, 0)
    expect(widget).to_contain_text("Find the only move that wins")
    click(widget, "c5")
    expect(widget.get_by_role("alert")).to_contain_text("loses 14 discs")
    expect(widget.locator(PICTURE)).to_contain_text("Black wins")
    expect(widget.locator(PICTURE)).to_contain_text("lost 14 discs")
    page.keyboard.press("ArrowRight")
    expect(widget.locator(PICTURE)).to_have_text(re.compile(r"3\. c5$"))
    page.keyboard.press("Shift+Enter")
    expect(widget.get_by_role("alert")).to_be_empty()
    page.keyboard.type("xa1\n")
    expect(widget).to_contain_text("Done: 0 of 1 right at the first try.")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)
    expect(run_cell(page, 1)).to_have_text("[<Attempt c5: wrong, loss 14>, <Attempt a1: right>]")
