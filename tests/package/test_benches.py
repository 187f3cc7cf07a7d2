import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in peer is a shell script")
def test_a_wrong_answer_fails_the_run(tmp_path):
    peer = tmp_path / "peer"
    peer.write_text("#!/bin/sh\necho 3168033674 0.001\n")
    peer.chmod(0o755)
    command = [sys.executable, "-m", "benches", "circle", "--voltara", peer]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 1
    assert "roundel gives 3168033673, Voltara gives 3168033674" in done.stderr


def test_a_match_counts_both_colours_for_the_first_player(tmp_path):
    (openings := tmp_path / "openings.txt").write_text("f5d6c3\nf5f6e6\nf5f4e3\n")

    def points(first, second):
        command = [sys.executable, "-m", "benches.match", first, second, "--games", "6"]
        report = subprocess.check_output(
            [*command, "--openings", openings], cwd=Path(__file__).parents[2], text=True
        )
        return re.search(r"points +(.*)", report)[1]

    assert points("engine:8", "greedy") == "100.0% +/- 0.0"
    assert points("greedy", "engine:8") == "0.0% +/- 0.0"
    assert points("greedy", "greedy") == "50.0% +/- 0.0"
