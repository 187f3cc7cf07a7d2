"""Runs the Python examples of each page, top to bottom, as a script in an empty folder."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLE = re.compile(r"^```(?:python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = {
    path.name: examples
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if (examples := EXAMPLE.findall(path.read_text(encoding="utf-8")))
}
DOCTEST = """
import doctest as _doctest
_test = _doctest.DocTestParser().get_doctest({example!r}, globals(), {page!r}, None, 0)
_runner = _doctest.DocTestRunner(optionflags=_doctest.ELLIPSIS | _doctest.NORMALIZE_WHITESPACE)
assert not _runner.run(_test, clear_globs=False).failed
globals().update(_test.globs)
"""


@pytest.mark.parametrize("page", PAGES)
def test_examples_run(page, tmp_path):
    script = tmp_path / "examples.py"
    blocks = (
        DOCTEST.format(example=example, page=page) if example.startswith(">>>") else example
        for example in PAGES[page]
    )
    script.write_text("\n".join(blocks), encoding="utf-8")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
