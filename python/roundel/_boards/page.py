"""The scripts and style sheets of the boards. The site's builder runs this file by itself."""

from pathlib import Path

WEB = Path(__file__).with_name("web")
_PARTS = ("board", "panels", "play", "study", "train")


def script() -> str:
    """Return one module, which exports `mountBoard`. A widget cannot import a second file."""
    return _joined(*(f"{part}.js" for part in _PARTS))


def styles() -> str:
    """Return one style sheet."""
    return _joined("controls.css", *(f"{part}.css" for part in _PARTS))


def _joined(*names: str) -> str:
    return "\n".join((WEB / name).read_text(encoding="utf-8") for name in names)
