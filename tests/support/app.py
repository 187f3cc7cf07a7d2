"""The app's two hosts: `roundel app`, and a plain web server for the built site."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

# White's d2, the 38th move, turns a proven win into a loss.
GAME = (
    "f5d6c3d3c4f4f3e3f6g6c6f7e6b5c5f2h6b3f8c7e7d7g5g4c2h5a3c1h4g3d1e8d8c8b1g8h3d2b6a5"
    "a6b2a4a2e1g1a1b4e2g2h1b7f1g7a8h2a7b8h8h7"
)


def pgn(moves=GAME, black="Ann", white="Bo"):
    return f'[Black "{black}"]\n[White "{white}"]\n\n{moves}\n\n'


@contextmanager
def served(folder, *options):
    """Run `roundel app`, and yield the address that it prints."""
    pytest.importorskip("uvicorn", reason="the app extra is not installed")
    command = [sys.executable, "-m", "roundel", "app", str(folder), "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def built_site():
    if not os.environ.get("ROUNDEL_SITE"):
        pytest.skip("ROUNDEL_SITE does not name a built site", allow_module_level=True)
    return Path(os.environ["ROUNDEL_SITE"]).resolve()


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served_site(site):
    """Yield the site's address. It is in a subfolder, as among a teacher's other pages."""
    handler = partial(_QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


class Tab:
    """What a page does, without a browser."""

    def __init__(self, app, wanted=None, taken=()):
        self.app = app
        self.id = self.request(arrive=wanted, taken=list(taken))["result"]["tab"]

    def request(self, **request):
        answer = json.loads(self.app.answer(json.dumps(request)))
        self.app.store()
        return answer

    def ask(self, part, action="hello", **message):
        """Return the whole answer to one message."""
        return self.request(tab=self.id, part=part, message={"action": action, **message})

    def scene(self, part, action="hello", **message):
        """Return the scene once the work that a message began is done."""
        scene = self.ask(part, action, **message)["result"]
        while scene.get("working"):
            time.sleep(0.005)
            scene = self.ask(part, "news")["result"]
        return scene
