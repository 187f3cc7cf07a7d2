"""Bytes as text."""

import pytest

from roundel._support.encodings import decode_lines
from roundel.records import RecordError, parse_games, read_games, read_problems
from tests.support.helpers import BLACK_MUST_PASS, run_roundel
from tests.support.reading import LONG, SHORT, read_with_warnings, transcripts

pytestmark = pytest.mark.filterwarnings("error")


def table(black, white="bot-b"):
    return f"black,white,moves\n{black},{white},{SHORT}\n"


@pytest.mark.parametrize(
    ("text", "encoding", "names"),
    [
        (table, "cp1251", ("Команда севера", "Команда юга")),
        (table, "cp1252", ("Équipe noire", "Weiße Bären")),
        (table, "cp1250", ("Koło Łowieckie Żubr", "Drużyna Świętokrzyska")),
        ("(;GM[Othello]PB[{}]PW[{}]B[d3]W[c3];)".format, "cp1252", ("Vénérables", "Mélèzes")),
        # The last byte of the second name is a backslash.
        ("(;GM[2]PB[{}]PW[{}];B[d3];W[c3])".format, "cp932", ("京都チーム", "北海道代表")),
    ],
)
def test_names_in_older_encodings(text, encoding, names):
    [game], warning = read_with_warnings(text(*names).encode(encoding))
    assert (game.black, game.white, transcripts([game])[0][:4]) == (*names, "d3c3")
    taken = encoding.replace("cp932", "Shift_JIS").replace("cp", "windows-")
    assert (f"is read as {taken};" in warning, warning.count("\n")) == (True, 0)


def test_each_game_in_sgf_has_its_own_character_set():
    names = {"latin1": "Bär", "windows-1251": "Лось", "UTF-8": "鹿", "Shift_JIS": "表"}
    data = b"".join(f"(;GM[2]CA[{ca}]PB[{name}];B[f5])".encode(ca) for ca, name in names.items())
    assert [game.black for game in parse_games(data)] == list(names.values())


def test_a_named_encoding_in_every_reader(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(table("Łódź").encode("cp1250"))
    assert next(read_games(path, encoding="cp1250")).black == "Łódź"
    assert next(parse_games(path.read_bytes(), encoding="cp1250")).black == "Łódź"
    run_roundel("convert", path, tmp_path / "a.pgn", "--encoding", "cp1250")
    assert '[Black "Łódź"]' in (tmp_path / "a.pgn").read_text(encoding="utf-8")
    path.write_bytes(BLACK_MUST_PASS.encode("cp037"))
    assert next(read_problems(path, encoding="cp037")).board.to_obf() == BLACK_MUST_PASS
    assert "Black" in run_roundel("solve", path, "--encoding", "cp037").stdout


@pytest.mark.parametrize("name", ["klingon", "zip", ""])
def test_an_unknown_encoding_fails_at_the_call(name):
    with pytest.raises(ValueError, match="encoding must be a name such as"):
        parse_games(b"f5", encoding=name)


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (table("Équipe").encode() + table("Soirée").encode("cp1252"), None),
        (table("Soirée").encode("cp1252"), "utf-8"),
        ((table("a") * 1000 + table("Команда")).encode("cp1251"), None),
    ],
    ids=["mixed", "misnamed", "late"],
)
def test_names_that_may_be_garbled_get_a_warning(data, encoding):
    games, warning = read_with_warnings(data, encoding=encoding)
    assert (set(transcripts(games)), "if its names look wrong" in warning) == ({SHORT}, True)


@pytest.mark.parametrize("wide", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("counts", [(1, 1), (1, 50), (2000, 1)])
@pytest.mark.parametrize("order", [1, -1])
def test_lines_appended_in_another_width_are_an_error(wide, counts, order):
    parts = [f"{SHORT}\n".encode() * counts[0], (f"{LONG}\n" * counts[1]).encode(wide)]
    with pytest.raises(RecordError, match="one encoding"):
        list(parse_games(b"".join(parts[::order])))


@pytest.mark.parametrize("text", ["BM cup\nf5d6", "ID3,moves\n1,f5d6", "f5d6\n\x1a"])
def test_text_that_begins_like_a_binary_file(text):
    assert transcripts(parse_games(text.encode())) == ["f5d6"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_line_comes_before_the_next_chunk_is_asked_for(encoding):
    data, asked = "né\r".encode(encoding), []

    def chunks():
        yield data
        asked.append(True)
        yield "né\r\nb\n\nc".encode(encoding)[len(data) :]

    lines = decode_lines(chunks())
    assert (next(lines), asked) == ("né", [])
    assert list(lines) == ["b", "", "c"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_later_line_is_not_bound_by_the_first(encoding):
    chunks = [b"f5\n", "save Soirée.pgn\nsave café\n".encode(encoding)]
    assert list(decode_lines(chunks)) == ["f5", "save Soirée.pgn", "save café"]
