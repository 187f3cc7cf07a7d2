"""How soon the app shows a board and answers a click, and how much its static site loads.

It needs Playwright and Chromium, and for the last row the site that `make site` builds.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from benches.harness import Options
from benches.table import Row, at_most, missing

SITE = Path(__file__).parents[1] / "dist" / "site"
BOARD = ".roundel-possible"
# No position of the walk below is in the book or near the end, so each sets off a long search.
MIDGAME = "f5d6c3d3c4f4f3e3f6g6c6f7e6b5c5f2h6b3f8c7e7d7g5g4c2h5a3c1h4g3"
# Clicks a button a while after each answer, and times how long the move list takes to follow.
CLICKS = """async (names) => {
    const current = () => document.querySelector(".roundel-move[aria-current=true]").textContent;
    const times = [];
    for (const name of names) {
        await new Promise((resolve) => setTimeout(resolve, 130));
        const [before, start] = [current(), performance.now()];
        await new Promise((resolve) => {
            const watcher = new MutationObserver(() => {
                if (current() !== before) watcher.disconnect(), resolve();
            });
            watcher.observe(document.body, { subtree: true, attributes: true });
            document.querySelector(`.roundel-study [value=${name}]`).click();
        });
        times.push((performance.now() - start) / 1000);
    }
    return times;
}"""


@contextmanager
def app() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "roundel", "app", folder, "--no-browser"]
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, text=True, **pipes) as server:
            try:
                assert server.stdout
                yield server.stdout.readline().strip()
            finally:
                server.terminate()


def time_to_first_board(browser: Browser) -> float:
    """The browser is running already, with nothing in its cache."""
    with browser.new_context() as context:
        page, start = context.new_page(), time.perf_counter()
        with app() as address:
            page.goto(address)
            page.wait_for_function("board => document.querySelector(board)", arg=BOARD)
            return time.perf_counter() - start


def click_times(browser: Browser) -> list[float]:
    with app() as address, browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        page.get_by_label("Game to study").fill(MIDGAME)
        page.keyboard.press("Enter")
        page.locator(".roundel-study [value=back][aria-disabled=false]").wait_for()
        times: list[float] = page.evaluate(CLICKS, (["back"] * 10 + ["forward"] * 10) * 3)
        return times


def bytes_before_first_board(browser: Browser) -> int:
    """The server compresses nothing."""
    sizes = []

    class Handler(SimpleHTTPRequestHandler):
        def send_header(self, keyword: str, value: str) -> None:
            sizes.append(int(value) if keyword == "Content-Length" else 0)
            super().send_header(keyword, value)

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=SITE))
    with server, browser.new_context() as context:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.locator(BOARD).first.wait_for(timeout=120_000)
        server.shutdown()
    return sum(sizes)


def run(options: Options) -> Iterator[Row]:
    if not (chromium := shutil.which("chromium")):
        yield missing("The app", "chromium on PATH")
        return
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        starts = [time_to_first_board(browser) for _ in range(5)]
        yield at_most("From roundel app to its first board, median", statistics.median(starts), 1.5)
        times = click_times(browser)
        work = "A click while the engine searches"
        yield at_most(f"{work}, median", statistics.median(times), 0.05)
        yield at_most(f"{work}, 95th percentile", statistics.quantiles(times, n=20)[-1], 0.05)
        work = "What the site loads before its first board"
        if SITE.is_dir():
            loaded = bytes_before_first_board(browser)
            yield at_most(work, loaded, 20e6, show=lambda size: f"{size / 1e6:.1f} MB")
        else:
            yield missing(work, "make site")
