#!/usr/bin/env python3
"""Points the README's relative links at the repository, since PyPI cannot follow them.

Run it in the project's folder before building a release. The address is `Repository` in
pyproject.toml, and the links lead to the tag of the version in Cargo.toml.
"""

import re
from pathlib import Path

import tomllib

RELATIVE = r"(?![a-z]+:|#)"


def settings(file: str) -> dict:
    """Return what a TOML file says."""
    return tomllib.loads(Path(file).read_text(encoding="utf-8"))


if address := settings("pyproject.toml")["project"]["urls"].get("Repository", "").rstrip("/"):
    tag = "v" + settings("Cargo.toml")["package"]["version"]
    text = Path("README.md").read_bytes().decode()
    text = re.sub(rf'(src="|!\[[^]]*\]\(){RELATIVE}', rf"\1{address}/raw/{tag}/", text)
    text = re.sub(rf"\]\({RELATIVE}", f"]({address}/blob/{tag}/", text)
    Path("README.md").write_bytes(text.encode())
else:
    print(
        "::warning::pyproject.toml has no Repository, so the README's links will not work on PyPI"
    )
