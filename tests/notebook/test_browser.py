"""The widget and replays in a real browser."""

import re

import pytest

from roundel import Engine, OthelloBoard, OthelloMove, Player, review, svg
from roundel._othello.games import placements
from roundel.bots import GreedyBot
from roundel.notebook import replay
from roundel.records import GameRecord, read_trees, write_games
from tests.support.arena import play
from tests.support.browser import (
    PATIENCE_SECONDS,
    Lab,
    chromium,
    expect,
    nbformat,
    output,
    run_cell,
    wait_for_kernel,
)
from tests.support.helpers import THIRTEEN_PASSES, random_board
from tests.support.pictures import assert_shows, highlighted, labels, parse

code = nbformat.v4.new_code_cell

SHORTEST_GAME = "e6f4e3f6g5d6e7f5c5"
UP_TO_A_PASS = "d3c3b3b2f5a3a1c1"
ENDING = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O;f1h1c5b4a1"
PICTURE = ".roundel svg:not(.roundel-graph *)"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    pytest.importorskip("anywidget", reason="the notebook extra is not installed")
    pytest.importorskip("jupyterlab", reason="JupyterLab is not installed")
    with Lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1000, "height": 900}) as context:
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        yield context.new_page()


def wait_for(area, transcript):
    """Wait until the picture is of this game, and check its discs."""
    board = OthelloBoard.from_transcript(transcript)
    picture = area.locator(PICTURE)
    caption = f"{len(transcript) // 2}. {transcript[-2:]}"
    expect(picture).to_have_text(re.compile(f"{caption}$" if transcript else "to move$"))
    expect(area.locator("[aria-busy=true]")).to_have_count(0)
    assert_shows(parse(picture.evaluate("svg => svg.outerHTML")), board)


def click(area, square):
    """Click where the picture's own coordinates say that the square is."""
    # The picture is replaced as an analysis deepens, and its stage is not.
    x, y = area.locator(".roundel-stage").evaluate(
        """(stage, square) => {
            stage.scrollIntoView({ block: "center" });
            const svg = stage.querySelector("svg");
            const texts = [...svg.querySelectorAll(":scope > text")];
            const [col, row] = [square[0], square.slice(1)].map((part) =>
                texts.find((text) => text.textContent === part).getBoundingClientRect());
            return [col.x + col.width / 2, row.y + row.height / 2];
        }""",
        square,
    )
    area.page.mouse.click(x, y)


def button(area, name):
    return area.get_by_role("button", name=name, exact=True)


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


def start_cell(page, index):
    page.evaluate(
        """(index) => {
            jupyterapp.shell.currentWidget.content.activeCellIndex = index;
            jupyterapp.commands.execute("notebook:run-cell");
        }""",
        index,
    )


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


def test_a_reviews_graph_shows_without_trust(lab, page):
    html = review(SHORTEST_GAME, depth=2, progress=False)._repr_html_()
    saved = nbformat.v4.new_output("display_data", {"text/html": html})
    lab.open(page, "graph", [code(outputs=[saved])])
    graph = output(page, 0).get_by_alt_text("Black's lead after each move")
    expect(graph).to_have_js_property("naturalWidth", 620)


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


def test_a_picture_shows_without_trust(lab, page):
    bundle, _ = (
        pytest.importorskip("IPython.core.formatters")
        .DisplayFormatter()
        .format(svg.board(OthelloBoard()))
    )
    lab.open(page, "picture", [code(outputs=[nbformat.v4.new_output("display_data", bundle)])])
    expect(output(page, 0).get_by_alt_text("Black 2, White 2")).to_be_visible()
    assert "<svg" not in bundle["text/plain"]


def frame_in_window(area):
    """Which frame of a replay's film lies on its empty board."""
    board, film = (image.bounding_box() for image in area.locator("img").all())
    assert (film["y"], film["height"]) == (board["y"], board["height"])
    return (board["x"] - film["x"]) / board["width"]


def test_a_saved_replay_steps_without_trust_and_slides_with_it(lab, page):
    html = replay(SHORTEST_GAME)._repr_html_()
    saved = nbformat.v4.new_output("display_data", {"text/html": html})
    source = f"from roundel.notebook import replay\nreplay('{SHORTEST_GAME}')"
    lab.open(page, "saved", [code(source, outputs=[saved]), code(source)])
    untrusted = output(page, 0)
    expect(untrusted.locator("img")).to_have_count(2)
    page.wait_for_function("[...document.querySelectorAll('.roundel img')].every(i => i.complete)")
    seen = [frame_in_window(untrusted)]
    for label in ["Back"] * 10 + ["Forward"] * 20 + ["Back"] * 3:
        # The click lands on the invisible <summary> above the label.
        untrusted.get_by_text(label).click(force=True)
        seen.append(frame_in_window(untrusted))
    # The film has the game twice, and opens at the end of the first.
    assert seen == [*range(9, -1, -1), *range(20), 19, 18, 17, 16]

    trusted = run_cell(page, 1)
    wait_for(trusted, SHORTEST_GAME)
    button(trusted, "Start").click()
    for key in ("b", "ArrowRight"):
        page.keyboard.press(key)
    wait_for(trusted, "e6")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(2)
    expect(untrusted.locator(".roundel svg")).to_have_count(0)


def test_replays_in_an_exported_notebook_work_apart(page, tmp_path):
    nbconvert = pytest.importorskip("nbconvert")
    outputs = [
        nbformat.v4.new_output("display_data", {"text/html": replay(game)._repr_html_()})
        for game in (THIRTEEN_PASSES, SHORTEST_GAME)
    ]
    notebook = nbformat.v4.new_notebook(cells=[code(outputs=outputs)])
    exported, _ = nbconvert.HTMLExporter().from_notebook_node(notebook)
    page.route("**", lambda request: request.abort())
    page.set_content(exported)
    first, second = page.locator(".jp-RenderedHTML").all()

    first.get_by_role("slider").fill("20")
    wait_for(first, THIRTEEN_PASSES[:40])
    button(first, "Forward").click()
    wait_for(first, THIRTEEN_PASSES[:42])
    wait_for(second, SHORTEST_GAME)
    for name in ("Start", "Back", "Forward"):
        button(second, name).click()
    wait_for(second, "e6")
    page.keyboard.press("End")
    wait_for(second, SHORTEST_GAME)
    wait_for(first, THIRTEEN_PASSES[:42])


def test_the_standings_page_replays_its_games_and_loads_nothing_else(page, tmp_path):
    name, requests = "<img src=x> $games", []
    bots = {"a": GreedyBot(), "b": GreedyBot(), name: lambda board: {}["</pre><img src=y>"]}
    play(bots, openings=["f5d6"]).write_standings(path := tmp_path / "standings.html")
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    expect(page.get_by_role("cell", name=name)).to_have_count(2)
    expect(page.locator("img")).to_have_count(0)
    page.get_by_label("Find a bot").fill("IMG")
    expect(games := page.locator(".game:visible")).to_have_count(4)
    game = games.last
    game.locator("> summary").click()
    expect(game.locator("svg")).to_contain_text("forfeits")
    expect(game.locator("> p")).to_have_text("It raised KeyError.")
    game.get_by_role("button", name="Start").click()
    expect(game.locator("svg")).to_contain_text("Black to move")
    # Firefox reports only the requests that go to a server.
    own = [] if page.context.browser.browser_type.name == "firefox" else [path.as_uri()]
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == own
