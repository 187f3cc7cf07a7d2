"""Pictures, graphs and replays, which need no kernel, in a real browser."""

import pytest

from roundel import OthelloBoard, review, svg
from roundel.bots import GreedyBot
from roundel.notebook import replay
from tests.support.arena import play
from tests.support.browser import expect, nbformat, output, run_cell
from tests.support.helpers import THIRTEEN_PASSES
from tests.support.widgets import button, wait_for

code = nbformat.v4.new_code_cell

SHORTEST_GAME = "e6f4e3f6g5d6e7f5c5"


def test_a_reviews_graph_shows_without_trust(lab, page):
    html = review(SHORTEST_GAME, depth=2, progress=False)._repr_html_()
    saved = nbformat.v4.new_output("display_data", {"text/html": html})
    lab.open(page, "graph", [code(outputs=[saved])])
    graph = output(page, 0).get_by_alt_text("Black's lead after each move")
    expect(graph).to_have_js_property("naturalWidth", 620)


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
