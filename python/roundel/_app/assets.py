"""The files of the app's page."""

from pathlib import Path

from roundel._boards import page


def page_files() -> dict[str, str]:
    """Return the text of each file by its address, which is relative to the front page."""
    folder = Path(__file__).with_name("page")
    files = {f"app/{path.name}": path.read_text(encoding="utf-8") for path in folder.iterdir()}
    files["index.html"] = files.pop("app/index.html")
    return files | {"app/boards.js": page.script(), "app/boards.css": page.styles()}
