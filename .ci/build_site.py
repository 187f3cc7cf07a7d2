"""Builds the JupyterLite site: build_site.py PYODIDE WHEELS NOTEBOOKS SITE."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from itertools import takewhile
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

# These hold only what the page needs, and nothing for Python.
PAGE_ONLY = ("jupyterlab_widgets", "widgetsnbextension")
WITH_AN_EXTENSION = ("anywidget", "jupyterlab_widgets")


def copy_notebooks(source: Path, target: Path) -> None:
    """Copy each notebook up to its first cell with the tag "not-in-browser"."""
    target.mkdir()
    for path in source.glob("*.ipynb"):
        notebook = json.loads(path.read_bytes())
        notebook["cells"] = list(takewhile(runs_in_browser, notebook["cells"]))
        if notebook["cells"]:
            (target / path.name).write_text(json.dumps(notebook))


def runs_in_browser(cell: dict[str, dict[str, list[str]]]) -> bool:
    """Return whether a cell lacks the tag."""
    return "not-in-browser" not in cell["metadata"].get("tags", [])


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


def build(pyodide: Path, wheel_folder: Path, notebooks: Path, site: Path, source: Path) -> None:
    """Lay out `source` as JupyterLite expects it, and have it build the site."""
    wheels = sorted(wheel_folder.glob("*.whl"))
    for_python = [wheel for wheel in wheels if not wheel.name.startswith(PAGE_ONLY)]
    copy_notebooks(notebooks, source / "files")
    packages = copy_pyodide(pyodide, source / "static" / "pyodide", for_python)
    kernel = {"loadPyodideOptions": {"packages": packages}}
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build(*(Path(argument).resolve() for argument in sys.argv[1:]), source=Path(scratch))
