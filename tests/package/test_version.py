"""A release has one version: in the package, in the changelog and as its tag."""

import os
import re
import subprocess
from pathlib import Path

import pytest

import roundel

ROOT = Path(__file__).parents[2]


def test_the_changelog_begins_with_this_version():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.findall(r"^## (.*)", changelog, re.MULTILINE)[0] == roundel.__version__


@pytest.mark.skipif(os.name != "posix", reason="the check is a shell script")
@pytest.mark.parametrize(("tag", "status"), [("v{}", 0), ("v0.1.0", 1), ("v{}1", 1)])
def test_ci_fails_for_a_tag_of_another_version(tag, status):
    command = ["bash", ROOT / ".ci" / "check-tag", tag.format(roundel.__version__)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, roundel.__version__ in done.stderr) == (status, bool(status))
