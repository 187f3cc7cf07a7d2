"""Builds the site, the app with JupyterLite behind it: build_site.py PYODIDE WHEELS SITE."""

import gzip
import hashlib
import json
import runpy
import shutil
import subprocess
import sys
import tempfile
import zipfile
from itertools import takewhile
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

ROOT = Path(__file__).resolve().parents[1]
# These hold only what the page needs, and nothing for Python.
PAGE_ONLY = ("jupyterlab_widgets", "widgetsnbextension")
WITH_AN_EXTENSION = ("anywidget", "jupyterlab_widgets")
STARTUP = "/lib/python3.14/site-packages/roundel_startup.py"
# JupyterLite's pages look for this in the front page.
LITE_SETTINGS = '<script id="jupyter-config-data" type="application/json">{}</script>'


def copy_notebooks(source: Path, target: Path) -> None:
    """Copy each notebook up to a cell tagged "not-in-browser", but for those "skip-in-browser"."""
    target.mkdir()
    for path in source.glob("*.ipynb"):
        notebook = json.loads(path.read_bytes())
        cells = takewhile(lambda cell: "not-in-browser" not in tags(cell), notebook["cells"])
        notebook["cells"] = [cell for cell in cells if "skip-in-browser" not in tags(cell)]
        if notebook["cells"]:
            (target / path.name).write_text(json.dumps(notebook))


def tags(cell: dict[str, dict[str, list[str]]]) -> list[str]:
    """Return a cell's tags."""
    return cell["metadata"].get("tags", [])


def pack_startup(folder: Path) -> Path:
    """Return a package of the file that each notebook runs first."""
    with zipfile.ZipFile(package := folder / "roundel_startup-1-any.zip", "w") as archive:
        archive.write(ROOT / "site" / "startup.py", Path(STARTUP).name)
    return package


def add_app(site: Path) -> None:
    """Make the app the front page, with a worker in place of the server."""
    boards = runpy.run_path(str(ROOT / "python/roundel/_boards/page.py"))
    shutil.copytree(ROOT / "python/roundel/_app/page", site / "app", dirs_exist_ok=True)
    (site / "app/boards.js").write_text(boards["script"](), encoding="utf-8")
    (site / "app/boards.css").write_text(boards["styles"](), encoding="utf-8")
    for script in ROOT.glob("site/*.js"):
        shutil.copy(script, site / "app")
    python = (site / "static/pyodide/pyodide.asm.wasm").read_bytes()
    (site / "app/python.packed").write_bytes(gzip.compress(python, mtime=0))
    shutil.copy(ROOT / "site/notebooks.html", site)
    front = (site / "app/index.html").replace(site / "index.html")
    front.write_bytes(front.read_bytes().replace(b"</head>", f"{LITE_SETTINGS}</head>".encode()))


def copy_pyodide(source: Path, target: Path, wheels: list[Path]) -> list[str]:
    """Copy Pyodide with these wheels as its own packages, and return their names.

    Its other packages, such as Matplotlib, come from its CDN when a notebook imports them.
    """
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("*.html", "*.map", "*.ts"))
    lock_file = target / "pyodide-lock.json"
    lock = json.loads(lock_file.read_bytes())
    for package in lock["packages"].values():
        package["file_name"] = f"{PYODIDE_CDN_URL}/{package['file_name']}"
    ours = {entry["name"]: entry for entry in map(lock_entry, wheels)}
    lock["packages"] |= ours
    lock_file.write_text(json.dumps(lock))
    for wheel in wheels:
        shutil.copy(wheel, target)
    return sorted(ours)


def lock_entry(wheel: Path) -> dict[str, object]:
    """Describe a wheel. All are loaded at the start, so none has to name its imports or needs."""
    name, version, *_ = wheel.name.split("-")
    return {
        "name": name.lower().replace("_", "-"),
        "version": version,
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "package_type": "package",
        "install_dir": "site",
        "imports": [],
        "depends": [],
    }


def build(pyodide: Path, wheel_folder: Path, site: Path, source: Path) -> None:
    """Lay out `source` as JupyterLite expects it, and have it build the site."""
    wheels = sorted(wheel_folder.glob("*.whl"))
    for_python = [wheel for wheel in wheels if not wheel.name.startswith(PAGE_ONLY)]
    for_python.append(pack_startup(source))
    copy_notebooks(ROOT / "notebooks", source / "files")
    packages = copy_pyodide(pyodide, source / "static" / "pyodide", for_python)
    kernel = {"loadPyodideOptions": {"packages": packages, "env": {"PYTHONSTARTUP": STARTUP}}}
    page = {
        "appName": "Roundel",
        "exposeAppInBrowser": True,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
    }
    (source / "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": page}))
    extensions = [str(wheel) for wheel in wheels if wheel.name.startswith(WITH_AN_EXTENSION)]
    settings = {"output_dir": str(site), "federated_extensions": extensions, "no_sourcemaps": True}
    (source / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": settings}))
    command = [sys.executable, "-W", "ignore", "-m", "jupyterlite_core", "build"]
    subprocess.run(command, cwd=source, check=True, stdout=subprocess.DEVNULL)
    add_app(site)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build(*(Path(argument).resolve() for argument in sys.argv[1:]), source=Path(scratch))
