"""The site that `make site` builds, in Chromium, with no host but a local static server."""

import json
import os
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

if not os.environ.get("ROUNDEL_SITE"):
    pytest.skip("ROUNDEL_SITE does not name a built site", allow_module_level=True)

from roundel import OthelloBoard, Player
from roundel._othello.games import placements
from tests.notebook.test_browser import PICTURE, click
from tests.support.browser import PATIENCE_SECONDS, chromium, expect, output, run_cell

SITE = Path(os.environ["ROUNDEL_SITE"]).resolve()
NOTEBOOKS = sorted(path.stem for path in SITE.glob("files/*.ipynb"))


class QuietHandler(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        pass


@pytest.fixture(scope="module")
def address():
    """The site is in a subfolder, as it would be among a teacher's other pages."""
    handler = partial(QuietHandler, directory=SITE.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{SITE.name}/"
        server.shutdown()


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
    """Run all but the plots, as Matplotlib would come from Pyodide's CDN."""
    cells = open_notebook(page, address, name)
    return [run(page, index) for index, code in cells.items() if "matplotlib" not in code]


def test_the_site_has_the_notebooks_that_need_no_process():
    assert NOTEBOOKS == ["circle-markers", "othello", "play", "review", "train"]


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


def test_installing_roundel_asks_no_other_host(page, address):
    first, *_ = open_notebook(page, address, "play")
    code = "%pip install roundel anywidget\nfrom roundel import batch\nbatch.random_games(3).shape"
    cell = f"jupyterapp.shell.currentWidget.model.cells.get({first}).sharedModel"
    page.evaluate(f"code => {cell}.setSource(code)", code)
    assert run(page, first) == "(3, 60)"
