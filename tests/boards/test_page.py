"""The boards' scripts on a bare page, with a model behind them, as the app mounts them."""

import pytest

from roundel import Engine
from roundel._boards import page as assets
from roundel._boards.play import PlayModel
from roundel._boards.study import StudyModel
from roundel._boards.train import TrainModel
from roundel.records import GameTree
from tests.support.boards import open_at
from tests.support.browser import PATIENCE_SECONDS, chromium, expect
from tests.support.helpers import random_board
from tests.support.widgets import ENDING, PICTURE, button, click, wait_for

HOST = """
const mount = (kind) => {
    window.board?.unmount();
    const follow = (other, message) => mount(other).send(message);
    window.board = mountBoard(document.body, kind, { ask: (m) => handle(kind, m), follow });
    return board;
};
window.mount = mount;
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def mount(browser):
    engine, contexts = Engine(threads=1), []
    kinds = {"play": PlayModel, "study": StudyModel, "train": TrainModel}
    models = {name: kind(engine=engine) for name, kind in kinds.items()}

    def make(kind, message=None, **device):
        contexts.append(browser.new_context(**device))
        contexts[-1].set_default_timeout(1000 * PATIENCE_SECONDS)
        page = contexts[-1].new_page()
        page.expose_function("handle", lambda kind, message: models[kind].handle(message))
        page.set_content('<meta name="viewport" content="width=device-width">')
        page.add_style_tag(content=assets.styles())
        page.add_script_tag(content=assets.script() + HOST, type="module")
        page.wait_for_function("Boolean(window.mount)")
        page.evaluate("([kind, m]) => mount(kind).send(m)", [kind, message or {"action": "hello"}])
        return page.locator("body")

    yield make
    for each in (*contexts, *models.values()):
        each.close()


def test_a_game_is_tapped_on_a_turned_board_then_studied_and_practised(mount):
    start = {"action": "start", "opponent": "person", "position": ENDING[:-4]}
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    area = mount("play", start, **phone)
    button(area, "Turn").tap()
    expect(area.locator(".roundel-squares")).to_have_css("rotate", "180deg")
    click(area, "b4")
    button(area, "a1, possible move").tap()
    expect(area.locator(".roundel-status")).to_contain_text("Black won 38\u201326.")
    button(area, "Study this game").tap()
    expect(area.locator(PICTURE)).to_contain_text("c5 lost 14 discs")
    assert area.evaluate("() => document.documentElement.scrollWidth") == 360
    button(area, "Practise the mistakes").tap()
    button(area, "h1, possible move").tap()
    expect(area.get_by_role("alert")).to_have_text("Right: h1 is worth +6.")


def test_a_paste_shows_the_deciding_move_with_no_click(mount):
    area = mount("study")
    area.get_by_label("File name").fill(ENDING)
    for label, key in [("File name", "a"), ("File name", "x"), ("Game to open", "v")]:
        area.get_by_label(label).press(f"ControlOrMeta+{key}")
    expect(area.locator(PICTURE)).to_contain_text("c5 lost 14 discs")


def test_a_double_click_on_delete_removes_one_move(mount):
    area = mount("study", open_at("f5d6c3d3", 4))
    button(area, "Delete").dblclick()
    area.get_by_label("Comment").fill("Last")
    expect(area.locator(".roundel-comment")).to_have_text("Last")
    wait_for(area, "f5d6c3")


def test_the_move_list_shows_the_current_move(mount):
    area = mount("study", open_at(random_board(1, size=12), 130))
    current = area.locator(".roundel-move[aria-current=true]")
    expect(current).to_contain_text("130")
    expect(current).to_be_in_viewport(ratio=1)
    area.page.evaluate("board.root.focus()")
    area.page.keyboard.press("Home")
    expect(current).to_have_text("Start")
    expect(current).to_be_in_viewport(ratio=1)


def test_a_position_is_set_up_by_keys_alone_and_downloaded(mount):
    area = mount("study")
    keyboard = area.page.keyboard
    button(area, "Set up").press("Enter")
    expect(button(area, "Done")).to_be_visible()
    keyboard.type("b1")
    for key in ("ArrowLeft", "Enter"):
        keyboard.press(key)
    expect(button(area, "a1, black")).to_be_focused()
    button(area, "Done").press("Enter")
    expect(area.get_by_text("Not saved")).to_be_visible()
    keyboard.type("f5\n")
    expect(button(area, "f5, black")).to_be_focused()
    keyboard.press("Escape")
    expect(area).to_be_focused()
    with area.page.expect_download() as download:
        button(area, "Download").press("Enter")
    board = GameTree(download.value.path().read_text()).record().board()
    assert board.to_transcript() == f"X{'-' * 26}OX{'-' * 6}XO{'-' * 27} X;f5"
    expect(area.get_by_text("Not saved")).to_be_hidden()
