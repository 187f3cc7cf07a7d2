"""The pages of a review, a sheet and a report, in a parser and on Chromium's paper."""

import re
import shutil
from html.parser import HTMLParser

import pytest

from roundel import OthelloBoard, review
from roundel.records import GameRecord, GameTree, Problem, read_games, write_games, write_problems
from roundel.study import puzzle_sheet, puzzles, report
from tests.study.test_log import PINNED
from tests.support.helpers import random_board
from tests.support.pictures import NASTY_TEXTS
from tests.support.reference import othello as naive

START = "-XOOO-X-XXXXXXXOXXXXXOXXX-XXOXOOXX-OXXOOXXOOXXOXXXXXXOXXOOXXXXXX O"
GAME = GameRecord(OthelloBoard.from_transcript(f"{START};f1h1c5b4a1"), black="a", white="b")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.texts.append(data)


def pages(name):
    game = GAME.replace(black=name, white=f"{name} 2", event=name, date=name)
    found = report([game, game], player=game.white, repertoire=GameTree(f"{START};h1"))
    return review(game).to_html(), puzzle_sheet(puzzles(game)), found.to_html(), found._repr_html_()


@pytest.mark.parametrize("name", NASTY_TEXTS)
def test_names_stay_text(name):
    # A long name gets a tooltip in a diagram, so the harmless one is as long.
    for html, harmless in zip(pages(name), pages("x" * len(name)), strict=True):
        assert Page(html).tags == Page(harmless).tags
        assert name in "".join(Page(html).texts)


def test_a_review_draws_the_game_the_graph_and_each_serious_fault():
    html = review(GAME).to_html()
    assert html.count("<svg") == 3
    [figure] = re.findall("<figure>.*?</figure>", html)
    assert Page(figure).texts[-3:] == [
        "?",
        "!",
        "Move 3. Blunder: White's c5 lost 14 discs; a1 was best. This decided the game.",
    ]
    assert "no moves to review" in review("").to_html()


def test_a_sheet_keeps_the_answers_apart():
    html = puzzle_sheet([*puzzles(GAME), Problem(OthelloBoard.from_obf(START), {})])
    questions, answers = re.findall("<section>.*?</section>", html)
    assert "1. White to move. Find the only move that wins." in Page(questions).texts
    assert not re.search(r"[a-h][1-8]|[!?]", " ".join(Page(questions).texts))
    assert Page(answers).texts == [
        "Answers",
        "a1 is worth +2. The line: a1 c5 b4. The game had c5. Move 3, a against b.",
        "h1 is worth +6. The line: h1 f1 a1 c5 b4.",
    ]
    with pytest.raises(ValueError, match="no problems"):
        puzzle_sheet([])


@pytest.mark.filterwarnings("error")
def test_pages_problems_and_a_log_can_lie_beside_the_games(tmp_path):
    write_games(tmp_path / "club.pgn", GAME)
    write_problems(tmp_path / "set.obf", [Problem(GAME.board().root(), {}, GAME), *puzzles(GAME)])
    shutil.copy(PINNED, tmp_path)
    for number, html in enumerate(pages("a")[:3]):
        (tmp_path / f"{number}.html").write_text(html, encoding="utf-8")
    assert list(read_games(tmp_path)) == [GAME]


def test_on_paper_twelve_puzzles_fill_a_sheet_and_the_answers_have_their_own():
    from tests.support.browser import chromium

    [problem] = puzzles(GAME)
    sheets = [review(GAME).to_html(), *(puzzle_sheet([problem] * count) for count in (1, 12, 13))]
    with chromium() as browser:
        page, counts = browser.new_page(), []
        if browser.browser_type.name != "chromium":
            pytest.skip("only Chromium prints for Playwright")
        for html in sheets:
            page.set_content(html)
            counts.append(len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))))
    assert counts == [1, 2, 2, 3]


def test_a_sheet_lists_every_move_that_minimax_finds_best():
    boards = [random_board(seed, 7, size=4) for seed in range(40)]
    boards = [each for each in boards if len(each.get_possible_moves()) > 1]
    html = puzzle_sheet(Problem(each, {}) for each in boards)
    answers, ties = re.findall("<li>(.*?)</li>", html), 0
    for board, answer in zip(boards, answers, strict=True):
        position = naive.Position(board.to_rows(), int(board.current_player), False)
        moves, score = board.get_possible_moves(), position.minimax()
        best = {m.notation for m in moves if -position.after(m.position).minimax() == score}
        assert {answer[:2], *re.findall(r"[a-d]\d", answer.partition("Also right")[2])} == best
        ties += len(best) > 1
    assert ties


def test_a_puzzle_on_paper_says_if_the_fewest_discs_win():
    for rule in (False, True):
        html = puzzle_sheet(Problem(random_board(1, 2, size=4, fewest_wins=rule), {}))
        assert ("The fewest discs win" in Page(html).texts) == rule


@pytest.mark.parametrize(
    ("moves", "result", "sentence"),
    [
        ("f1h1c5b4a1", 12, "Black won: Black 38, White 26."),
        ("f1h1c5b4a1", -64, "Black won: Black 38, White 26. Recorded result: White wins by 64."),
        ("f1", 64, "The game is unfinished. Recorded result: Black wins by 64."),
    ],
)
def test_a_reviews_words_agree_with_its_diagram_on_the_result(moves, result, sentence):
    game = GameRecord(OthelloBoard.from_transcript(f"{START};{moves}"), result=result)
    assert sentence in Page(review(game).to_html()).texts
