"""The site that `make site` builds, in Chromium, with no host but a local static server."""

import json
import re

import pytest

from roundel import OthelloBoard, Player
from roundel._othello.games import placements
from tests.support.app import built_site, served_site
from tests.support.browser import PATIENCE_SECONDS, chromium, expect, output, run_cell
from tests.support.widgets import PICTURE, click

SITE = built_site()
NOTEBOOKS = sorted(path.stem for path in SITE.glob("files/*.ipynb"))


@pytest.fixture(scope="module")
def address():
    with served_site(SITE) as address:
        yield address


@pytest.fixture
def page(address):
    elsewhere = []

    def refuse(route):
        elsewhere.append(route.request.url)
        route.abort()

    with chromium() as browser, browser.new_context(viewport={"width": 1200, "height": 900}) as tab:
        tab.set_default_timeout(1000 * PATIENCE_SECONDS)
        tab.route(re.compile(f"^(?!{re.escape(address)})https?:"), refuse)
        yield tab.new_page()
    assert not elsewhere


def open_notebook(page, address, name):
    """Open a notebook of the site, and return its cells' code by their index."""
    page.goto(f"{address}lab/index.html?path={name}.ipynb")
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.isReady")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    cells = enumerate(json.loads((SITE / "files" / f"{name}.ipynb").read_bytes())["cells"])
    return {index: "".join(cell["source"]) for index, cell in cells if cell["cell_type"] == "code"}


def run(page, index):
    """Run a cell, and return its text. An error or a warning fails the test."""
    run_cell(page, index)
    cell = page.evaluate(f"jupyterapp.shell.currentWidget.model.cells.get({index}).toJSON()")
    faults = [each for each in cell["outputs"] if "ename" in each or each.get("name") == "stderr"]
    assert (faults, bool(cell["execution_count"])) == ([], True)
    texts = (each.get("text") or each["data"].get("text/plain", "") for each in cell["outputs"])
    return "".join(map("".join, texts))


def run_notebook(page, address, name):
    return [run(page, index) for index in open_notebook(page, address, name)]


def test_the_site_has_the_notebooks_that_need_no_process():
    assert NOTEBOOKS == ["circle-markers", "othello", "play", "review", "train"]


def test_a_page_that_leads_to_each_notebook_is_one_link_away(page, address):
    page.goto(address)
    page.get_by_role("link", name="Notebooks").click()
    expect(page.get_by_role("main")).to_contain_text("Shift+Enter")
    links = page.locator("dt a").evaluate_all("links => links.map((link) => link.href)")
    assert sorted(links) == [f"{address}lab/index.html?path={name}.ipynb" for name in NOTEBOOKS]


def test_the_manual_is_one_link_away_and_its_search_finds_a_method(page, address):
    page.goto(address)
    page.get_by_role("link", name="Manual").click()
    page.get_by_role("button", name="Search").click()
    page.get_by_placeholder("Search").fill("stable_discs")
    page.get_by_role("option", name="roundel.OthelloBoard.stable_discs").click()
    expect(page).to_have_url(re.compile("manual/reference/othello.html.*#.*stable_discs"))


def test_circle_markers_gives_the_known_scores(page, address):
    assert "last marker 7999: " in (text := "".join(run_notebook(page, address, "circle-markers")))
    assert "146373" in text


def test_the_study_board_gets_its_scores_without_a_thread(page, address):
    cells = open_notebook(page, address, "review")
    (study,) = (index for index, code in cells.items() if "StudyWidget(" in code)
    for index in cells:
        run(page, index)
        if index == study:
            # The board opens at the end of the game, where there is no move to score.
            output(page, index).get_by_role("button", name="Back", exact=True).click()
            effort = page.locator(".roundel-game .roundel-heading")
            expect(effort).to_contain_text("proven")


@pytest.mark.parametrize("name", sorted({*NOTEBOOKS} - {"circle-markers", "review"}))
def test_a_notebook_runs(page, address, name):
    assert any(run_notebook(page, address, name))


def test_a_game_against_the_engine_is_clicked_to_its_end(page, address):
    imports, start, transcript, *_ = open_notebook(page, address, "play")
    run(page, imports)
    run(page, start)
    widget, clicked = output(page, start), []
    moves = widget.get_by_label(", possible move")
    must_pass = widget.get_by_role("button", name="Pass", disabled=False)
    over = widget.get_by_role("status").filter(has_text=re.compile("wins|draw", re.IGNORECASE))
    while True:
        expect(moves.or_(must_pass).or_(over).first).to_be_attached()
        if over.count():
            break
        before = widget.locator(PICTURE).text_content()
        if moves.count():
            clicked.append(moves.first.get_attribute("aria-label")[:2])
            click(widget, clicked[-1])
        else:
            must_pass.click()
        expect(widget.locator(PICTURE)).not_to_have_text(before)
    game = OthelloBoard.from_transcript(run(page, transcript).split()[0])
    assert game.outcome()
    blacks = [move for board, move in placements(game) if board.current_player is Player.BLACK]
    assert [move.notation for move in blacks] == clicked


def run_code(page, index, code):
    cell = f"jupyterapp.shell.currentWidget.model.cells.get({index}).sharedModel"
    page.evaluate(f"code => {cell}.setSource(code)", code)
    return run(page, index)


def test_installing_asks_no_other_host_and_an_upload_can_be_imported(page, address):
    first, *_ = open_notebook(page, address, "play")
    texts = "".join(path.read_text(encoding="utf-8") for path in SITE.glob("files/*.ipynb"))
    installs = ["%pip install roundel", *re.findall(r"%?pip install [\w ]+", texts)]
    code = "\n".join([*installs, "from roundel import batch", "batch.random_games(3).shape"])
    assert run_code(page, first, code) == "(3, 60)"
    upload = {"type": "file", "format": "text", "content": "def bot(board): return 'f5'"}
    page.evaluate("file => jupyterapp.serviceManager.contents.save('my_bot.py', file)", upload)
    assert run_code(page, first, "from my_bot import bot\nbot(None)") == "'f5'"
