import base64
import json
import os
import re
import signal
import subprocess
import sys
import tracemalloc
import zipfile
from contextlib import suppress
from dataclasses import replace

import pytest

np = pytest.importorskip("numpy")

from roundel.batch import Samples, read_samples, self_play, to_board, write_samples  # noqa: E402
from tests.support.models import opinionated  # noqa: E402

FIRST_FILE = base64.b64decode(
    "UEsDBBQAAAAIANEbmV0bictGygAAAHYBAAAFAAAAMC5ucHmb7BfqGxDJyGDGWK2eklqcXKRupRCtoZ6fVJxaVJZYkpmf"
    "V6yuo6BeU2oIpDQMzXQ0NYG0ek5qemJOfG5icTaSrCVUMje/LBWsyybTQh2svCi1uDSnBCKWZgIRy00sSs+EmG4DEyvI"
    "SaxMLYLYmGkIUZeemItmWnFyPtBAkMVgjbFARlp+UUlRYl58flFKKsgLbok5xalA8eKMxIJUIF/DUAfokFoFagMuBgYG"
    "AQ4gAQQcAhCKRQHE0AFzQETDfgaGAwcY4XyGA/YAUEsDBBQAAAAIANEbmV0EfVhbygAAAHYBAAAFAAAAMS5ucHmb7Bfq"
    "GxDJyGDGWK2eklqcXKRupRCtoZ6fVJxaVJZYkpmfV6yuo6BeU2oIpDQMzXQ0NYG0ek5qemJOfG5icTaSrCVUMje/LBWs"
    "yybTQh2svCi1uDSnBCKWZgIRy00sSs+EmG4DEyvISaxMLYLYmGkIUZeemItmWnFyPtBAkMVgjbFARlp+UUlRYl58flFK"
    "KsgLbok5xalA8eKMxIJUIF/DUAfokFoFagMuBgYGDiAGAQEJATCtwKABpHXBbBDRYM/AcMDhP5wP5AEAUEsDBBQAAAAI"
    "ANEbmV1u4tuhGwAAABsAAAAMAAAAcm91bmRlbC5qc29uq1YqSy0qzszPU7JSMNRRUErKyU/OLgZyjGoBUEsBAhQDFAAA"
    "AAgA0RuZXRuJy0bKAAAAdgEAAAUAAAAAAAAAAAAAAIABAAAAADAubnB5UEsBAhQDFAAAAAgA0RuZXQR9WFvKAAAAdgEA"
    "AAUAAAAAAAAAAAAAAIAB7QAAADEubnB5UEsBAhQDFAAAAAgA0RuZXW7i26EbAAAAGwAAAAwAAAAAAAAAAAAAAIAB2gEA"
    "AHJvdW5kZWwuanNvblBLBQYAAAAAAwADAKAAAAAfAgAAAAA="
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "samples.npz"


@pytest.fixture(scope="module")
def samples():
    return Samples.concatenate(self_play(5, seed=1))


def load(path):
    return Samples.concatenate(read_samples(path))


def test_chunks_come_back_as_they_were(path):
    chunks = list(self_play(25, seed=1, chunk_size=10))
    assert write_samples(str(path), iter(chunks)) == sum(map(len, chunks))
    assert list(read_samples(str(path))) == chunks
    assert list(path.parent.iterdir()) == [path]


def test_changed_rows_come_back_too(path, samples):
    rng = np.random.default_rng(1)
    many = samples[rng.integers(len(samples), size=70_000)].transformed(3)
    scores = rng.random(len(many), np.float32)
    for changed in (
        replace(many, results=many.results / 3, scores=scores),
        samples[::-2],
        many[:0],
    ):
        write_samples(path, changed)
        assert load(path) == changed


def test_the_first_files_still_open(path):
    path.write_bytes(FIRST_FILE)
    data = load(path)
    assert to_board(data.observations[1], data.players[1]).to_obf() == (
        f"{'-' * 27}OX------XX-------X{'-' * 19} O"
    )
    assert np.argwhere(data.legal_mask)[:, 1].tolist() == [19, 26, 37, 44, 29, 43, 45]
    numbers = (data.moves, data.results, data.margins, data.players, data.games, data.scores)
    assert np.array(numbers).tolist() == [[44, 45], [-1, 1], [-6, 6], [1, -1], [0, 0], [1.5, -2]]


def test_runs_stay_apart_in_one_file_or_in_several(path, samples):
    other = Samples.concatenate(self_play(2, seed=2))
    write_samples(path, [samples[:100], other, samples[100:]])
    assert load(path).games.tolist() == [
        *samples.games[:100],
        *other.games + 5,
        *samples.games[100:],
    ]
    path.write_bytes(FIRST_FILE)
    assert Samples.concatenate([*read_samples(path), *read_samples(path)]).games.tolist() == [
        0,
        0,
        1,
        1,
    ]


def test_numpy_alone_reads_a_file(path, samples):
    write_samples(path, samples)
    with np.load(path) as archive:
        bits = np.unpackbits(archive["0"]["observations"], bitorder="little")
    assert np.array_equal(bits.reshape(-1, 2, 8, 8), samples.observations)


def test_damage_is_never_misread(path):
    path.write_bytes(FIRST_FILE)
    right = load(path)
    for at, byte in list(enumerate(FIRST_FILE))[::3]:
        for damaged in (bytes([byte ^ 0x44]) + FIRST_FILE[at + 1 :], b""):
            path.write_bytes(FIRST_FILE[:at] + damaged)
            # Some bytes, such as those of a date, do not matter.
            with suppress(ValueError):
                assert load(path) == right


@pytest.mark.parametrize(
    ("blocks", "shape"), [(0, b"(2,)"), (-1, b"(2,)"), (1, b"(999999999999,)"), (1, b"((2,)")]
)
def test_impossible_sizes_are_refused(path, blocks, shape):
    path.write_bytes(FIRST_FILE)
    with zipfile.ZipFile(path) as archive:
        block = archive.read("0.npy")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("roundel.json", json.dumps({"version": 1, "blocks": blocks}))
        archive.writestr("0.npy", re.sub(rb"\(\d,\), } {16}", (shape + b"}").ljust(23), block))
    with pytest.raises(ValueError, match="is damaged"):
        load(path)


def test_other_files_are_refused_at_once(path):
    with pytest.raises(FileNotFoundError):
        read_samples(path)
    for write in (lambda: path.write_text("f5d6"), lambda: np.savez(path, x=[1])):
        write()
        with pytest.raises(
            ValueError, match=r"samples\.npz is damaged, or is not a file of samples"
        ):
            read_samples(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("roundel.json", json.dumps({"version": 4}))
    with pytest.raises(ValueError, match="version 4: it needs a newer roundel"):
        read_samples(path)


def test_an_interrupted_write_loses_nothing(path, samples):
    def interrupted():
        yield samples[:100]
        raise KeyboardInterrupt

    write_samples(path, samples)
    with pytest.warns(UserWarning, match="first 100 positions"), pytest.raises(KeyboardInterrupt):
        write_samples(path, interrupted())
    (partial,) = path.parent.glob("*.partial")
    assert load(path) == samples
    assert load(partial) == samples[:100]


KILLED = """
import os, sys
from concurrent.futures import ProcessPoolExecutor
from roundel.batch import self_play, write_samples

def chunks(executor):
    for number, chunk in enumerate(self_play(10**9, seed=1, chunk_size=5, executor=executor)):
        if number == 2:
            os.killpg(0, int(sys.argv[2]))
        yield chunk

if __name__ == "__main__":
    try:
        write_samples(sys.argv[1], chunks({executor}))
    except BaseException:
        print("the job went on")
"""


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals")
@pytest.mark.parametrize("executor", ["None", "ProcessPoolExecutor(1)"])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_job_that_is_ended_keeps_its_chunks_and_ends_by_the_signal(path, name, executor):
    number, script = getattr(signal, name), KILLED.format(executor=executor)
    # A scheduler signals every process of a job, which here has a session to itself. A worker that
    # lived on would keep the pipes open.
    done = subprocess.run(
        [sys.executable, "-c", script, path, str(int(number))],
        capture_output=True,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
        timeout=100,
    )
    (partial,) = path.parent.iterdir()
    assert (done.returncode, done.stdout) == (-number, "")
    assert f"positions are in {partial}" in done.stderr
    assert load(partial) == Samples.concatenate(self_play(10, seed=1))


@pytest.mark.parametrize("name", ["s.parquet", "s.CSV", "s.h5", "s.npz.gz"])
def test_the_name_of_another_format_is_refused_before_any_play(tmp_path, name):
    with pytest.raises(ValueError, match=r"name the file \.npz, or .*to_dict"):
        write_samples(tmp_path / name, self_play(10**9))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["run", "depth-0.5", "run.samples"])
def test_any_other_name_will_do(tmp_path, samples, name):
    write_samples(tmp_path / name, samples)
    assert load(tmp_path / name) == samples


@pytest.mark.parametrize("size", [8, 6, (4, 6)], ids=str)
def test_flat_columns_say_what_the_boards_do(size):
    (data,) = self_play(6, size=size, seed=1, model=opinionated, simulations=2, score_depth=1)
    columns = data.to_dict()
    assert {column.shape for column in columns.values()} == {(len(data),)}
    for row, board in enumerate(map(to_board, data.observations, data.players)):
        mover = board.current_player
        sets = board.discs(mover), board.discs(mover.opponent), board.legal_squares(mover)
        for name, squares in zip(("mover", "opponent", "legal_mask"), sets, strict=True):
            assert columns[name].dtype == np.uint64
            assert int(columns[name][row]) == sum(1 << (board.cols * r + c) for r, c in squares)
    for name in ("moves", "results", "margins", "players", "games", "scores", "random_plies"):
        assert np.array_equal(columns[name], getattr(data, name))
    policies = [columns[f"policy_{action}"] for action in range(data.policies.shape[1])]
    assert np.array_equal(np.transpose(policies), data.policies)


def test_flat_columns_leave_out_what_the_samples_lack(samples):
    names = "mover opponent legal_mask moves results margins players games random_plies"
    assert " ".join(samples.to_dict()) == " ".join(samples[:0].to_dict()) == names


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX permissions")
def test_a_replaced_file_keeps_its_mode(path, samples):
    path.touch(0o600)
    write_samples(path, samples)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_refused_write_keeps_the_old_file(path, samples):
    write_samples(path, samples)
    for chunks, error, message in [
        (iter([]), ValueError, "no chunks"),
        ([samples.observations], TypeError, "must be Samples"),
        (replace(samples, observations=-samples.observations), ValueError, "only 0 and 1"),
    ]:
        with pytest.raises(error, match=message):
            write_samples(path, chunks)
    assert load(path) == samples
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("name", [".", "missing/samples.npz"])
def test_a_bad_path_is_refused_before_any_play(tmp_path, name):
    with pytest.raises(OSError, match="cannot write samples"):
        write_samples(tmp_path / name, self_play(10**9))


def test_a_file_can_be_rewritten_from_itself(path, samples):
    write_samples(path, samples)
    write_samples(path, (chunk[chunk.players == 1] for chunk in read_samples(path)))
    assert load(path) == samples[samples.players == 1]


def test_memory_stays_flat_from_play_to_disk_and_back(path):
    tracemalloc.start()
    try:
        written = write_samples(path, self_play(3000, seed=1, chunk_size=30, workers=1))
        assert sum(len(chunk) for chunk in read_samples(path)) == written
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    # A position takes over 200 bytes.
    assert peak < 50 * written


@pytest.mark.parametrize("room", range(20, 30))
def test_a_full_disk_leaves_the_old_file_and_no_unreadable_one(path, samples, recwarn, room):
    resource = pytest.importorskip("resource", reason="needs a limit on the size of files")
    write_samples(path, samples)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room * path.stat().st_size // 10, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            write_samples(path, [samples] * 100)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert load(path) == samples
    partials = list(path.parent.glob("*.partial"))
    assert [str(warning.message) for warning in recwarn] == [
        f"the first {len(load(partial)):,} positions are in {partial}" for partial in partials
    ]
