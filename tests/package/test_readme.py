"""The README as PyPI shows it, by PyPI's own renderer."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import roundel

pytest.importorskip("tomllib")
markdown = pytest.importorskip("readme_renderer.markdown", reason="`make docs` installs it")

ROOT = Path(__file__).parents[2]
ADDRESS = "https://example.org/owner/name"


def prepared(folder, urls):
    for file in ("README.md", "Cargo.toml"):
        shutil.copy(ROOT / file, folder)
    (folder / "pyproject.toml").write_text(f"[project.urls]\n{urls}")
    subprocess.run([sys.executable, ROOT / ".ci/readme_for_pypi.py"], cwd=folder, check=True)
    return (folder / "README.md").read_text(encoding="utf-8")


def test_every_link_and_picture_leads_to_a_file_of_the_release(tmp_path):
    html = markdown.render(prepared(tmp_path, f'Repository = "{ADDRESS}/"'))
    for attribute, view in (("href", "blob"), ("src", "raw")):
        addresses = re.findall(rf' {attribute}="([^"#]+)', html)
        ours = [each for each in addresses if not re.match(r"https://(?!example\.org)", each)]
        assert ours
        for address in ours:
            before, _, path = address.partition(f"/{view}/v{roundel.__version__}/")
            assert (before, (ROOT / path).is_file()) == (ADDRESS, True), address


def test_without_an_address_none_is_made_up(tmp_path, capfd):
    assert prepared(tmp_path, "") == (ROOT / "README.md").read_text(encoding="utf-8")
    assert "no Repository" in capfd.readouterr().out
