"""Files as they are saved again, packed and damaged."""

import bz2
import contextlib
import gzip
import io
import lzma
import random
import tarfile
import warnings
import zipfile
from pathlib import Path

import pytest

from roundel.records import (
    GameRecord,
    RecordError,
    RecordWarning,
    _sources,
    parse_games,
    read_games,
    read_problems,
    write_games,
)
from tests.support.helpers import random_board

pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:.* are not kept", "ignore:.*is read as windows-1252"
)

GAMES = Path(__file__).parent / "games"
SAMPLES = [f"club.{suffix}" for suffix in ("ggf", "sgf", "pgn", "csv", "txt")]
ENCODINGS = ["utf-8-sig", "utf-16", "latin-1"]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


FORMS = {
    **{name: lambda text, name=name: text.encode(name) for name in ENCODINGS},
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: ("\n\n" + text.replace("\n", "\n\n")).encode(),
    "title": lambda text: f"Club games, round B2\nSaved 2020-02-03\n\n{text}".encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zip": lambda text: zipped(
        {"a/": "", "notes.txt": "Enjoy", "__MACOSX/._b": "f5", "a/b": text, "README": "f5d6"}
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", [*SAMPLES, "club.obf"])
def test_saved_again(tmp_path, name, form):
    read = read_problems if name.endswith("obf") else read_games
    path = tmp_path / "download"
    path.write_bytes(FORMS[form]((GAMES / name).read_text(encoding="utf-8")))
    assert list(read(path)) == list(read(GAMES / name)) != []


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", [*SAMPLES, "club.obf"])
def test_an_encoding_that_must_be_named(tmp_path, name, encoding):
    read = read_problems if name.endswith("obf") else read_games
    (tmp_path / name).write_bytes((GAMES / name).read_text(encoding="utf-8").encode(encoding))
    assert list(read(tmp_path / name, encoding=encoding)) == list(read(GAMES / name))
    with pytest.raises(RecordError, match="need encoding= or --encoding"):
        list(read(tmp_path))


@pytest.mark.parametrize("name", SAMPLES)
def test_games_across_the_edges_of_chunks(monkeypatch, name):
    text = (GAMES / name).read_text(encoding="utf-8")
    once = list(parse_games(text))
    monkeypatch.setattr(_sources, "CHUNK", 7)
    assert list(parse_games(3 * text.replace("\n", "\r\n"))) == 3 * once


def test_latin_1_far_into_a_file():
    text = '[Black "a"]\nf5' + " " * 70_000 + '[Black "é"]\nf5'
    assert [record.black for record in parse_games(text.encode("latin-1"))] == ["a", "é"]


@pytest.fixture
def wthor_files(tmp_path):
    record = GameRecord(random_board(0, 0), black="bot-a", event="Club", result=0)
    write_games(tmp_path / "WTHOR.wtb", [record] * 3)
    return record, {path.name: path.read_bytes() for path in tmp_path.iterdir()}


def test_wthor_names_inside_or_beside_a_zip(tmp_path, wthor_files):
    record, files = wthor_files
    assert list(parse_games(zipped(files))) == [record] * 3
    (tmp_path / "1999.zip").write_bytes(zipped({"WTH_1999.wtb": files["WTHOR.wtb"]}))
    assert list(read_games(tmp_path / "1999.zip")) == [record] * 3


def test_each_member_of_a_zip_stands_alone():
    data = zipped({"a.txt": "f5", "b.ggf": "no games", "c.gz": gzip.compress(b"c4")})
    with pytest.warns(RecordWarning, match="the bytes/b.ggf"):
        assert len(list(parse_games(data, on_error="skip"))) == 2


def test_a_download_cut_short_keeps_its_whole_games():
    games = [random_board(seed).to_transcript() for seed in range(400)]
    data = gzip.compress("\n".join(games).encode())
    for end in (len(data) // 2, len(data) - 100):
        with pytest.warns(RecordWarning, match="unpacked"):
            kept = [r.board().to_transcript() for r in parse_games(data[:end], on_error="skip")]
        assert len(kept) > 150
        assert kept == games[: len(kept)]


def tarred():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.add(GAMES / "club.txt", "club.txt")
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b'[Event "a"]\n{' + b"x" * 1_000_000 + b"}", "limit of 1,000,000"),
        (lambda: zipped({"a.zip": zipped({"a.txt": "f5"})}), "inside an archive"),
        (lambda: zipped({"notes.txt": "Enjoy"}), "holds no games"),
        (lambda: zipped({"WTHOR.JOU": "x"}), "holds no games"),
        (lambda: zipped({"a.txt": "f5"})[:-9], "cannot be read or unpacked"),
        (lambda: zipped({"a.txt": "f5"}, zipfile.ZIP_BZIP2), "other than deflate"),
        (tarred, "tar archive"),
    ],
)
def test_refused_files(make, cause):
    with pytest.raises(RecordError, match=cause):
        list(parse_games(make()))


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a": data})])
def test_the_limit_on_unpacking(monkeypatch, pack):
    monkeypatch.setattr(_sources, "_UNPACKED_BYTES", 1000)
    with pytest.raises(RecordError, match="unpacks to more than the limit"):
        list(parse_games(pack(b"f5d6\n" * 20_000)))


def test_the_limit_on_text(monkeypatch):
    monkeypatch.setattr(_sources, "_MAX_TEXT", 1 << 20)
    with pytest.raises(RecordError, match="larger than the limit of 1 MiB"):
        list(parse_games(b"f5d6\n" * 300_000))


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at, source = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        patch = rng.choice([b"", rng.randbytes(1), data[source : source + rng.randint(1, 9)]])
        data[at : at + rng.choice([0, 1, 1, 5, 999])] = patch
    return bytes(data)


@pytest.mark.parametrize("name", [*SAMPLES, "wtb", "zip", "gz"])
def test_damage_gives_games_or_a_record_error(wthor_files, name):
    warnings.simplefilter("ignore", RecordWarning)
    _, files = wthor_files
    packed = {
        "wtb": files["WTHOR.wtb"],
        "zip": zipped(files),
        "gz": gzip.compress(b"f5\nc4", mtime=0),
    }
    data, rng, errors = packed.get(name) or (GAMES / name).read_bytes(), random.Random(1), 0
    for _ in range(200):
        broken, strict = damaged(data, rng), []
        try:
            for record in parse_games(broken):
                strict.append(record)
        except RecordError:
            errors += 1
        assert list(parse_games(broken, on_error="skip"))[: len(strict)] == strict
    assert errors > 40


@pytest.mark.parametrize("name", ["club.ggf", "club.sgf"])
def test_a_lost_character_never_changes_the_moves(name):
    warnings.filterwarnings("ignore", ".*its result is stored as")
    text = (GAMES / name).read_text(encoding="utf-8")
    games = [record.board().to_transcript() for record in parse_games(text)]
    for at in range(len(text)):
        with contextlib.suppress(RecordError):
            shorter = text[:at] + text[at + 1 :]
            assert [r.board().to_transcript() for r in parse_games(shorter)] == games, shorter
