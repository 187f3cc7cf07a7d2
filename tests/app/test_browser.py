"""Each part of the app in a real browser. A test is a whole visit, as Pyodide is slow to start."""

import re

import pytest

from roundel.records import parse_games
from tests.support.app import GAME, pgn
from tests.support.browser import expect

NAME = "<img src=x onerror=alert(1)>"
FIRST_MOVE = "def bot(board):\n    return board.get_possible_moves()[0]\n"
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def part(page):
    return page.locator("section:not([hidden])")


def go(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title).click()
    expect(page).to_have_title(f"{title} · Roundel")


def button(page, name):
    return part(page).get_by_role("button", name=name, exact=True, disabled=False)


def square(page, name, holds="possible move"):
    return button(page, f"{name}, {holds}")


def start(page, **choices):
    form = part(page).locator("form", has=page.get_by_role("button", name="Start"))
    for name, value in choices.items():
        field = form.locator(f"[name={name}]")
        field.fill(value) if name == "player" else field.select_option(value)
    form.get_by_role("button", name="Start").click()


def give(page, event, *, text=None, file=None):
    """Paste a text or drop a file on the page."""
    page.evaluate(
        """([type, text, file]) => {
            const data = new DataTransfer();
            file ? data.items.add(new File([file[1]], file[0])) : data.setData("text/plain", text);
            const options = { bubbles: true, clipboardData: data, dataTransfer: data };
            const event = new (file ? DragEvent : ClipboardEvent)(type, options);
            document.activeElement.dispatchEvent(event);
        }""",
        [event, text, file],
    )


def test_a_game_is_played_by_touch_and_then_studied(host):
    page = host.open(**PHONE, color_scheme="dark")
    start(page, opponent="engine:1", side="white", size="4", rule="fewest", opening="balanced")
    expect(part(page).get_by_role("group", name="Squares").get_by_role("button")).to_have_count(16)
    turn = part(page).get_by_label("possible move").or_(button(page, "Pass"))
    end = part(page).get_by_text(re.compile("You won|You lost|A draw"))
    while turn.or_(end).first.wait_for() or not end.count():
        before = part(page).locator("svg").inner_html()
        turn.first.tap()
        page.wait_for_function("old => document.querySelector('svg').innerHTML != old", arg=before)
    button(page, "Study this game").tap()
    expect(part(page)).to_contain_text("Accuracy")
    expect(part(page).locator("svg").first).to_contain_text("Level 1")

    for title in ("Play", "Study", "Train", "Circle Markers", "Files"):
        go(page, title)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    root = page.locator("html")
    expect(root).to_have_css("background-color", "rgb(22, 25, 27)")
    page.get_by_label("Light or dark").tap()
    expect(root).to_have_css("background-color", "rgb(246, 245, 241)")


def test_a_pasted_game_shows_its_deciding_move_and_its_mistakes_are_practised(host):
    page = host.open()
    page.get_by_label("Game to study").focus()
    give(page, "paste", text=pgn(black=NAME))
    expect(part(page)).to_contain_text(re.compile(r"Move 38 decided the game"))
    expect(part(page).locator(".roundel-stage svg")).to_contain_text("38. White's d2 lost 16 discs")
    expect(part(page).locator(".roundel-stage svg")).to_contain_text(NAME[:10])
    expect(part(page).locator(".roundel-graph svg")).to_be_in_viewport(ratio=1)
    button(page, "Practise the mistakes").click()
    expect(part(page)).to_contain_text(f"{NAME} against Bo")
    button(page, "Show answer").click()
    expect(part(page)).to_contain_text("The answer")
    assert not page.locator("main img").count()

    give(page, "paste", text="f5 a1")
    expect(part(page).locator(".roundel-notice")).to_contain_text(re.compile("Sorry, .*a1"))
    give(page, "drop", file=["game.txt", "d3c5"])
    expect(square(page, "c5", "white")).to_be_visible()
    expect(square(page, "a1", "empty")).to_be_visible()


def test_the_folder_is_the_database_and_holds_what_to_study_and_practise(host):
    page = host.open()
    club = pgn() + pgn("f5f6e6f4", black="Cy", white=NAME)
    host.add(page, {"club.pgn": club, "lines & more.pgn": "d3 c3 c4 e3 *"})
    go(page, "Study")
    expect(part(page)).to_contain_text("3 games reached this position")
    button(page, "club.pgn").click()
    part(page).locator(".roundel-offered").get_by_role("button", name="Cy").click()
    square(page, "e3").click()
    expect(part(page).get_by_text("Not saved")).to_be_visible()
    part(page).locator(".roundel-details summary").click()
    part(page).get_by_label("Event").fill("Spring cup")
    button(page, "Save").click()
    notice = part(page).locator(".roundel-notice")
    expect(notice).to_contain_text("only kept in this browser" if host.is_site else "Saved to")
    expect(part(page).get_by_text("Not saved")).to_be_visible(visible=host.is_site)
    go(page, "Files")
    with page.expect_download() as download:
        button(page, "Download club.pgn").click()
    games = list(parse_games(download.value.path().read_bytes()))
    assert [game.event for game in games] == [None, "Spring cup"]
    assert [game.board().to_transcript() for game in games] == [GAME, "f5f6e6f4e3"]

    give(page, "drop", file=["photo.png", "x"])
    expect(page.locator("#error")).to_contain_text('"photo.png" is not named as a file of games')

    go(page, "Train")
    start(page, kind="file", name="lines & more.pgn")
    square(page, "d3").click()
    square(page, "c3", "white").wait_for()
    square(page, "c4").click()
    expect(part(page)).to_contain_text("2 of 2 right")
    start(page, kind="puzzles", name="club.pgn", player="Nobody")
    expect(part(page).locator(".roundel-error")).to_contain_text("Nobody")

    go(page, "Play")
    start(page, opponent="engine:1", opening="player", player=NAME)
    expect(part(page).locator("svg")).to_contain_text(NAME[:10])
    square(page, "f5").click()
    expect(square(page, "f6", "white")).to_be_visible()
    assert not page.locator("main img").count()


def test_a_bot_that_crashes_or_hangs_leaves_the_page_usable(host):
    page = host.open()
    crash, hang = "def bot(board): return 1 / 0", "def bot(board):\n    while True: pass"
    host.add(page, {"first.py": FIRST_MOVE, "crash.py": crash, "hang.py": hang})
    button(page, "Play first.py").click()
    expect(part(page).locator("svg")).to_contain_text("first.py")
    square(page, "f5").click()
    expect(square(page, "f4", "white")).to_be_visible()
    start(page, opponent="file:crash.py", side="white")
    expect(error := part(page).get_by_role("alert")).to_contain_text("ZeroDivisionError")
    expect(error).to_be_in_viewport(ratio=1)
    start(page, opponent="file:hang.py", side="black")
    expect(part(page).locator("svg")).to_contain_text("hang.py")
    square(page, "f5").click()
    stop = page.locator("#busy button") if host.is_site else button(page, "Stop")
    stop.click()
    expect(button(page, "Bot's move")).to_be_visible()
    start(page, opponent="person")
    square(page, "d3").click()
    expect(square(page, "d3", "black")).to_be_visible()


def test_work_by_keys_alone_survives_a_reload_a_second_tab_and_a_restart(host):
    page = host.open("circle")
    expect(part(page)).to_contain_text("Player 5 wins with 32 points.")

    def tab_to(target):
        target.wait_for()
        for _ in range(40):
            if target.evaluate("element => element.contains(document.activeElement)"):
                return
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {target}")

    tab_to(button(page, "Forward"))
    page.keyboard.press("ArrowRight")
    expect(part(page)).to_contain_text("Player 5 keeps marker 23 and takes 9")
    tab_to(page.get_by_label("Players"))
    page.keyboard.type("x\n")
    expect(page.locator("#error")).to_contain_text("not a whole number")
    page.keyboard.press("Backspace")
    page.keyboard.type("13")
    page.keyboard.press("Tab")
    page.keyboard.type("7,999\n")
    expect(part(page).get_by_role("row").nth(1)).to_have_text("12146,373")
    expect(page.locator("#error")).to_be_hidden()
    tab_to(page.get_by_role("link", name="Study", exact=True))
    page.keyboard.press("Enter")
    tab_to(part(page).get_by_role("group", name="Squares"))
    square(page, "f5").wait_for()
    page.keyboard.type("f5\n")
    expect(square(page, "f5", "black")).to_be_visible()

    other = host.open("study")
    square(other, "d3").click()
    expect(square(other, "d3", "black")).to_be_visible()
    page.reload()
    square(page, "f6").click()
    expect(square(page, "f6", "white")).to_be_visible()
    expect(square(other, "f6", "empty")).to_be_visible()

    host.restart()
    page = host.open("study")
    expect(square(page, "f6", "white")).to_be_visible()
    expect(part(page).get_by_text("Not saved")).to_be_visible()
    go(page, "Circle Markers")
    expect(page.get_by_label("Last marker")).to_have_value("7,999")


@pytest.mark.parametrize("host", ["site"], indirect=True)
def test_two_tabs_of_the_site_share_their_files(host):
    first, second = host.open("files"), host.open("files")
    host.add(first, {"a.pgn": pgn()})
    host.add(second, {"b.pgn": pgn("f5")})
    second.once("dialog", lambda dialog: dialog.accept())
    button(second, "Remove a.pgn").click()
    expect(part(second)).to_contain_text("has 1 game from")
    first.evaluate("dispatchEvent(new Event('focus'))")
    expect(first.get_by_role("listitem")).to_have_text([re.compile("b.pgn")])
