"""The report, the practice log and the pages to print, in a real browser."""

from roundel import svg
from roundel.records import parse_games
from tests.app.test_browser import NAME, PHONE, button, go, part, square, start
from tests.app.test_season import START
from tests.support.app import pgn
from tests.support.browser import expect

FEN = '[FEN "PPpppppp/pppppPpp/ppPPppPp/pp1PppPP/p1ppPpPP/pppppPpp/pppppppP/1pPPP1p1 w - - 0 1"]\n'
CLUB = 2 * (FEN + pgn("f1 h1 c5 b4 a1", black=NAME, white="Ada Bot"))


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")


def test_a_fault_of_a_report_is_studied_and_practised_and_stays_due(host):
    assert next(parse_games(CLUB)).board().root().to_obf() == START
    page = host.open(**PHONE)
    host.add(page, {"club.pgn": CLUB, "lines.txt": f"{START};h1"})
    go(page, "Report")
    start(page, player="bot", name="club.pgn", repertoire="lines.txt")
    expect(part(page).get_by_role("heading", name="Ada Bot: 2 games")).to_be_visible()
    expect(part(page).get_by_role("cell", name=NAME).first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    name, html = downloaded(page, "Page to print")
    assert (name, "Faults that come back" in html) == ("report.html", True)

    fault = part(page).locator("figure", has_text="White played c5 in 2 of 2 games")
    fault.get_by_role("img").tap()
    expect(page).to_have_title("Study · Roundel")
    square(page, "c5").wait_for()
    page.reload()
    go(page, "Report")
    expect(part(page).locator("[name=repertoire]")).to_have_value("lines.txt")
    fault.get_by_role("button", name="Practise").tap()
    square(page, "c5").tap()
    expect(part(page)).to_contain_text("1 position is due today.")

    host.restart()
    page = host.open("train")
    button(page, "Practise what is due").click()
    square(page, "a1").click()
    expect(part(page)).to_contain_text("Nothing is due today.")
    go(page, "Report")
    part(page).get_by_role("row", name=NAME).first.get_by_role("button", name="Practise").click()
    expect(part(page)).to_contain_text("Play your line.")


def test_a_diagram_a_review_and_a_sheet_of_clear_mistakes_are_saved(host):
    page = host.open()
    host.add(page, {"club.pgn": CLUB[: len(CLUB) // 2]})
    go(page, "Study")
    button(page, "club.pgn").click()
    expect(part(page)).to_contain_text("Accuracy")
    part(page).get_by_label("First move").fill("2")
    assert downloaded(page, "Diagram") == (
        "diagram.svg",
        svg.game(next(parse_games(CLUB)), first=2),
    )
    name, html = downloaded(page, "Review")
    assert (name, "Move 3. Blunder" in html, NAME in html) == ("review.html", True, False)

    go(page, "Train")
    start(page, kind="mistakes", name="club.pgn", player="Bot")
    expect(part(page)).to_contain_text("Find the only move that wins.")
    name, html = downloaded(page, "Sheet to print")
    assert (name, "a1 is worth +2" in html) == ("puzzles.html", True)
