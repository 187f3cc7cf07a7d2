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
