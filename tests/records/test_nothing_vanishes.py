"""Text that could be a game is understood or reported."""

import json
import random
import re
from collections import Counter

import pytest

from roundel import OthelloBoard
from roundel.records import GameRecord, RecordError, parse_games, read_games, write_games
from roundel.records._formats import WRITERS
from tests.support.helpers import random_board
from tests.support.properties import given, settings, st
from tests.support.reading import (
    LONG,
    LONG_END,
    SHORT,
    read_with_warnings,
    score_sheet,
    squares,
    transcripts,
)

pytestmark = pytest.mark.filterwarnings("error")


def written(format):
    def write(game):
        record = GameRecord(OthelloBoard.from_transcript(game), black="bot-a", white="bot-b")
        return WRITERS[format].heading + WRITERS[format].write(record, Counter())

    return write


def quest(game):
    return json.dumps({"position": {"moves": [{"m": square} for square in squares(game)]}})


FORMS = {
    **{format: written(format) for format in WRITERS},
    "quest": quest,
    "sheet": score_sheet,
    "numbered": lambda game: "\n".join(f"{n}. {s}" for n, s in enumerate(squares(game), 1)),
    "commented": "# {}".format,
    "link": "https://example.org/?moves={}".format,
}


def reported(warnings):
    """Count the warnings about text that is not read. One about a game's notes is none of them."""
    return len(re.findall("^skipped |passed over|could be a game", warnings, re.M))


@pytest.mark.parametrize("first", FORMS)
@pytest.mark.parametrize("second", FORMS)
def test_no_game_vanishes_from_two_formats(first, second):
    for games in ([LONG, SHORT], [SHORT[:8], LONG], [SHORT, SHORT[:8]]):
        for gap in ("\n", "\n\n"):
            text = FORMS[first](games[0]) + gap + FORMS[second](games[1])
            found, warnings = read_with_warnings(text, on_error="skip")
            assert Counter(transcripts(found)) <= Counter(games), text
            assert (len(found) < len(games)) == bool(reported(warnings)), text
            if first == second != "commented":
                assert transcripts(found) == games, text


def corruptions(text, rng):
    """A text with one character lost, changed or added, anywhere."""
    for _ in range(20):
        at = rng.randrange(len(text))
        yield (
            text[:at] + rng.choice(["", *'a19x .,\n{}()[]";#%\\']) + text[at + rng.choice([0, 1]) :]
        )


@pytest.mark.parametrize("form", [form for form in FORMS if form not in ("commented", "link")])
@given(seed=st.integers(0, 10**9), plies=st.sampled_from([12, 31, 200]))
def test_a_corrupted_game_is_read_right_or_reported_and_never_shortened(form, seed, plies):
    game = random_board(seed, plies).to_transcript()
    for text in corruptions(FORMS[form](game), random.Random(seed)):
        found, warnings = read_with_warnings(text, on_error="skip")
        games = transcripts(found)
        # A wrong key can name another legal square, which no reader can know.
        lengths = [len(transcript.rpartition(";")[2]) for transcript in games]
        # It can put the last moves into a comment, or into a row of their own. A warning says so.
        is_told = re.search(
            "comments on single moves|as a comment|could be lost|the row|has no moves", warnings
        )
        if form in ("transcripts", "numbered", "sheet"):
            # In loose text it can also begin a second game, which is bad or else written just so.
            as_written = "\n".join(map(FORMS[form], games))
            is_told = is_told or "skipped" in warnings or as_written.split() == text.split()
        assert set(lengths) <= {len(game)} or is_told, text
        assert lengths or warnings, text


def test_a_move_number_carries_a_game_over_a_gap():
    for third in ("\n3. e6", "3.\ne6", "1; e6"):
        assert transcripts(parse_games(f"1. f5\n2. f6\n{third}\n4. f4")) == ["f5f6e6f4"]


def test_a_move_that_became_a_comment_is_reported():
    for text in ("1. f5\n#2. f6", "1. f5\n#2. f6\n3. d6"):
        assert "passed over as a comment" in read_with_warnings(text)[1]


@pytest.mark.parametrize("last", [" 0", " .", '"0', ".0"])
def test_a_sheet_whose_last_number_is_mistyped(last):
    with pytest.raises(RecordError, match="score sheet has"):
        list(parse_games(score_sheet("f5d6c3d3c4").replace(" 5", last)))


def test_a_comment_that_runs_on_into_the_last_move_is_reported():
    _, warnings = read_with_warnings("(;GM[2];B[f5]C[Usual;W[d6])")
    assert "a move could be lost" in warnings


@pytest.mark.parametrize(
    "text",
    [
        "1. f5 d6 2. 3 c4",
        "1. f5 d6 2.\n3 c4",
        "1. f5\n2. #6\n3. d3",
        "1. f5 d6 2. c3 [3",
        "f5 d6 %3",
    ],
)
def test_a_square_that_lost_its_letter_after_a_move_number(text):
    with pytest.raises(RecordError, match=r"game 1 .*is not a square"):
        list(parse_games(text))


@settings(max_examples=600)
@given(
    forms=st.lists(st.sampled_from(list(FORMS)), min_size=1, max_size=2),
    encodings=st.sampled_from([["utf-8"]] * 5 + [["utf-16"], ["utf-8", "utf-16-le"]]),
    seed=st.integers(0, 10**9),
    junk=st.sampled_from(["", "\n", "x" * 200, *'{}()[]";#%\\,\0']),
)
def test_no_game_vanishes_from_mixed_and_damaged_text(forms, encodings, seed, junk):
    rng = random.Random(seed)
    games = [
        random_board(rng.random(), rng.choice([12, 20, 200])).to_transcript() for _ in range(4)
    ]
    texts = [FORMS[rng.choice(forms)](game) + "\n" for game in games]
    hit = rng.randrange(len(games))
    at = rng.randrange(len(texts[hit]))
    texts[hit] = texts[hit][:at] + junk + texts[hit][at + rng.choice([0, 1, 9]) :] + "\n"
    data = b"".join(text.encode(rng.choice(encodings)) for text in texts)
    found, warnings = read_with_warnings(data, on_error="skip")
    # The damaged game may have become another legal one, but it is still counted.
    assert warnings or len(found) >= len(games), data
    whole = games[:hit] + games[hit + 1 :]
    assert reported(warnings) or Counter(transcripts(found)) >= Counter(whole), data


def test_a_game_in_another_format_is_an_error_and_can_be_skipped():
    text = f"{LONG}\n{SHORT}\n{FORMS['ggf']('f5')}"
    with pytest.raises(RecordError, match=r"line 1.*could be a game"):
        list(parse_games(text))
    games, warnings = read_with_warnings(text, on_error="skip")
    assert (transcripts(games), warnings.count("skipped")) == (["f5"], 2)


def test_an_opening_in_a_title_is_only_a_warning():
    games, warnings = read_with_warnings("Games with f5d6\n(;GM[2];B[f5])")
    assert (len(games), "passed over as a title" in warnings) == (1, True)


def test_games_in_comments_get_a_warning_but_not_thousands():
    games, warnings = read_with_warnings("".join(f"#{n} {SHORT}\n" for n in range(1000)))
    assert (games, warnings.count("passed over as a comment")) == ([], 10)
    assert "990 more warnings" in warnings


@pytest.mark.parametrize("name", ["a.ggf", "a.sgf", "a.pgn", "a.csv", "a.wtb"])
def test_a_result_that_the_moves_do_not_give(tmp_path, name):
    right = GameRecord(OthelloBoard.from_transcript(LONG), result=LONG_END.margin)
    write_games(tmp_path / name, [right, right.replace(result=-LONG_END.margin)])
    discs = f"Black {LONG_END.black}, White {LONG_END.white}"
    with pytest.warns(UserWarning, match=f"game 2: its result is stored as .*{discs}") as caught:
        results = [game.result for game in read_games(tmp_path / name)]
    assert (results, len(caught)) == ([LONG_END.margin, -LONG_END.margin], 1)


@pytest.mark.parametrize("tags", ["RE[13]", "RE[+64]", "KM[-0.5]RE[64.5]", "RE[-64:t]"])
def test_results_that_the_moves_explain(tags):
    moves = "".join(f"{'BW'[ply % 2]}[{square}]" for ply, square in enumerate(squares(SHORT)))
    assert transcripts(parse_games(f"(;GM[Othello]{tags}{moves};)")) == [SHORT]


@pytest.mark.parametrize(
    ("dates", "headers"),
    [
        (["2024.??.??", "0.0.0"], {}),
        (["?", "2024.??.??"], {}),
        (["2024.??.??", "2023"], {"Date": "2023"}),
    ],
)
def test_a_detail_that_is_given_twice_is_not_joined(dates, headers):
    [game] = parse_games("".join(f'[Date "{date}"]\n' for date in dates) + "1. f5")
    assert (game.date, game.headers) == ("2024.??.??", headers)


def test_a_position_in_a_tag_that_we_do_not_read():
    _, warnings = read_with_warnings(f'[Position "{random_board(1, 9).to_obf()}"]\n1. f5')
    assert "not taken for the start" in warnings


def test_a_large_sgf_file_with_parentheses_before_the_name_of_the_game():
    text = "(;EV[Open (round 1); table 2]GM[2];B[f5];W[d6])\n" * 25_000
    assert Counter(transcripts(parse_games(text))) == {"f5d6": 25_000}
