"""A real Jupyter on loopback, and a browser to look at it.

They are JupyterLab and Chromium, unless ROUNDEL_JUPYTER=notebook asks for Notebook 7, or
ROUNDEL_BROWSER names another program, which may be Firefox.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from tests.support.arena import IS_EMULATED

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
nbformat = pytest.importorskip("nbformat", reason="nbformat is not installed")

JUPYTER = os.environ.get("ROUNDEL_JUPYTER", "jupyterlab")
APP, ROUTE = {
    "jupyterlab": ("LabApp", "doc/tree"),
    "notebook": ("JupyterNotebookApp", "notebooks"),
}[JUPYTER]

# Every wait is for a condition, so this is only reached when something is wrong.
PATIENCE_SECONDS = 180
playwright.expect.set_options(timeout=1000 * PATIENCE_SECONDS)
expect = playwright.expect

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Otherwise cells that are out of sight are not on the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def chromium(*more_flags):
    if IS_EMULATED:
        pytest.skip("Playwright starts its Node outside QEMU, where it cannot run")
    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("ROUNDEL_BROWSER") or next(
        filter(None, map(shutil.which, names)), None
    )
    if not program:
        pytest.skip("Chromium is not on PATH, and ROUNDEL_BROWSER does not name it")
    with playwright.sync_playwright() as driver:
        path = shutil.which(program)
        assert path, f"{program} is not a program"
        if "firefox" in os.path.basename(path):
            # This channel drives an ordinary Firefox, and not Playwright's own build.
            yield driver.firefox.launch(executable_path=path, channel="moz-firefox")
        else:
            flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
            yield driver.chromium.launch(executable_path=path, args=[*flags, *more_flags])


class Lab:
    """A server whose notebooks, settings and state are all in `folder`."""

    def __init__(self, folder):
        self.folder, self.token = folder, secrets.token_hex()

    def __enter__(self):
        for name, values in SETTINGS.items():
            path = self.folder / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        with (self.folder / "server.log").open("w") as log:
            self.server = subprocess.Popen(
                self._command(), env=self._environment(), stdout=log, stderr=log
            )
        return self

    def __exit__(self, *_):
        self.server.terminate()
        try:
            self.server.wait(PATIENCE_SECONDS)
        finally:
            self.server.kill()

    def open(self, page, name, cells):
        """Save a notebook and open it. It is not signed, so its outputs are not trusted."""
        kernel = {"name": "python3", "display_name": "Python 3"}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.folder / f"{name}.ipynb")
        page.goto(f"{self._url()}{ROUTE}/{name}.ipynb?token={self.token}")
        wait_for_kernel(page)

    def _command(self):
        return [
            *(sys.executable, "-m", JUPYTER, "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={self.folder}"),
            f"--MappingKernelManager.kernel_info_timeout={PATIENCE_SECONDS}",
            f"--{APP}.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            "--LanguageServerManager.autodetect=False",
        ]

    def _environment(self):
        folders = {
            "IPYTHONDIR": "ipython",
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        }
        paths = {variable: str(self.folder / name) for variable, name in folders.items()}
        return {**os.environ, **paths, "JUPYTER_TOKEN": self.token}

    def _url(self):
        """Wait until the server has written down where it listens."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.server.poll() is None and time.monotonic() < deadline:
            for path in self.folder.glob("runtime/jpserver-*.json"):
                if (text := path.read_text()).rstrip().endswith("}"):
                    return json.loads(text)["url"]
            time.sleep(0.1)
        pytest.fail(f"{JUPYTER} did not start:\n{(self.folder / 'server.log').read_text()}")


def wait_for_kernel(page):
    page.wait_for_function(
        """() => {
            const panel = window.jupyterapp?.shell.currentWidget;
            const kernel = panel?.sessionContext?.session?.kernel;
            return kernel?.connectionStatus === "connected" && kernel.status === "idle";
        }"""
    )
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def run_cell(page, index):
    """Run a cell of the open notebook to its end, and return its output area."""
    page.evaluate(
        """async (index) => {
            jupyterapp.shell.currentWidget.content.activeCellIndex = index;
            await jupyterapp.commands.execute("notebook:run-cell");
        }""",
        index,
    )
    return output(page, index)


def start_cell(page, index):
    page.evaluate(
        """(index) => {
            jupyterapp.shell.currentWidget.content.activeCellIndex = index;
            jupyterapp.commands.execute("notebook:run-cell");
        }""",
        index,
    )


def output(page, index):
    return page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-OutputArea")
