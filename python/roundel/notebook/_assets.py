"""The scripts and style sheets that ship beside this file."""

from importlib.resources import files


def read_assets(*names: str) -> str:
    """Return the text of these, one after another."""
    folder = files("roundel.notebook")
    return "\n".join(folder.joinpath(name).read_text(encoding="utf-8") for name in names)
