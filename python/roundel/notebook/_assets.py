"""The scripts and style sheets that ship beside this file."""

from importlib.resources import files


def read_asset(name: str) -> str:
    """Return the text of one of them."""
    return files("roundel.notebook").joinpath(name).read_text(encoding="utf-8")
