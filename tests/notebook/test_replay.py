import copy
import pickle
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest

from roundel import IllegalMoveError, OthelloBoard
from roundel.notebook import replay
from roundel.records import GameRecord
from tests.support.helpers import BLACK_MUST_PASS, THIRTEEN_PASSES, random_board
from tests.support.pictures import NASTY_TEXTS, assert_shows, parse, texts


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.images = [], []
        self.feed(shown._repr_html_())
        self.backdrop, (self.frames, _) = self.images

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "img":
            self.images.append(parse(unquote(dict(attributes)["src"].partition(",")[2])))


def test_there_is_a_frame_for_the_start_and_each_disc():
    page = Page(replay(THIRTEEN_PASSES))
    assert len(page.frames) == 56
    assert page.tags.count("details") == 56 + 55
    for discs, frame in enumerate(page.frames):
        assert_shows(frame, OthelloBoard.from_transcript(THIRTEEN_PASSES[: 2 * discs]))
    assert sum("passed" in " ".join(texts(frame)) for frame in page.frames) == 13
    assert "White wins" in texts(page.frames[-1])


def test_a_game_without_moves():
    (frame,) = Page(replay(OthelloBoard())).frames
    assert_shows(frame, OthelloBoard())


def test_a_set_up_game_starts_from_its_position():
    board = OthelloBoard.from_obf(BLACK_MUST_PASS)
    board.apply_move("pass")
    board.apply_move("h2")
    first, second = Page(replay(board)).frames
    assert_shows(first, OthelloBoard.from_obf(BLACK_MUST_PASS))
    assert "Black passed. White to move" in texts(first)
    assert_shows(second, board)


def test_a_replay_is_a_snapshot():
    board = random_board(1, 10)
    shown = replay(board)
    html = shown.to_html()
    board.undo_last_move()
    for same in (shown, copy.deepcopy(shown), pickle.loads(pickle.dumps(shown))):
        assert same.to_html() == html
    assert repr(shown) == "<Replay of 'Black' against 'White': Black to move>"


def test_a_whole_game_is_small_and_has_a_still_picture():
    board = random_board(1)
    assert len(replay(board).to_html()) < 90_000
    assert_shows(parse(replay(board)._repr_svg_()), board)


def test_a_page_has_a_title_a_viewport_and_the_opening():
    page = replay(GameRecord(OthelloBoard.from_transcript("f5f6"), black="<a>")).to_html()
    assert page.startswith("<!doctype html>")
    for part in (
        "<title>Othello game: &lt;a&gt; against White<",
        '"viewport"',
        "Opening: Diagonal",
    ):
        assert part in page


def test_bad_arguments():
    with pytest.raises(TypeError):
        replay(42)
    with pytest.raises(IllegalMoveError, match="d4"):
        replay("d3d4d5")
    with pytest.raises(ValueError, match="size"):
        replay("f5", size=0)


@pytest.mark.parametrize("name", NASTY_TEXTS)
def test_a_records_names_show_and_stay_text(name):
    board = random_board(1, 4)
    shown = replay(GameRecord(board, black=name, white="bot-b"))
    assert texts(Page(shown).backdrop)[:2] == [name, "bot-b"]
    assert Page(shown).tags == Page(replay(board)).tags
    assert shown.to_html().isascii()
