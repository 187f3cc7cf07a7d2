"""`roundel app`, and each guard of its server."""

import json
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

pytest.importorskip("uvicorn", reason="the app extra is not installed")

from roundel._app import App
from roundel._app.folder import UserFolder
from roundel._app.server import LARGEST_REQUEST, Server
from roundel._cli import main
from tests.support.app import pgn, served

LIST = json.dumps({"part": "files", "message": {}})


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("folder")
    (folder / "club.pgn").write_text(pgn())
    with served(folder) as address:
        yield urlsplit(address)


def fetch(address, path, body=None, **headers):
    with closing(HTTPConnection(address.netloc, timeout=60)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


def test_the_printed_address_has_the_page_and_its_answers(address):
    status, page, headers = fetch(address, address.path)
    assert (status, "<title>Roundel</title>" in page) == (200, True)
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "same-origin"
    status, answer, _ = fetch(address, f"{address.path}ask", LIST)
    assert (status, json.loads(answer)["result"]["games"]) == (200, ["club.pgn"])


def test_it_listens_on_loopback_with_a_new_token_each_time(tmp_path):
    app = App(UserFolder(tmp_path))
    with closing(Server(app, 0)) as first, closing(Server(app, 0)) as second:
        assert first._socket.getsockname()[0] == "127.0.0.1"
        assert urlsplit(first.address).path != urlsplit(second.address).path


def test_nothing_is_given_without_the_token(address):
    token = address.path.strip("/")
    for start in ("/", "//", f"/{token[:-1]}/", f"/{token}0/", f"/{'0' * len(token)}/", "/%C3%A9/"):
        for name, body in [("", None), ("app/app.js", None), ("ask", LIST)]:
            status, text, _ = fetch(address, start + name, body)
            assert (status, token in text) == (403, False)


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("club.test", 403), ("127.0.0.1.club.test", 403), ("", 403)],
)
def test_the_host_must_be_this_machine(address, host, status):
    assert fetch(address, address.path, Host=host)[0] == status


def test_only_its_own_page_may_ask(address):
    origins = [f"http://{address.netloc}", "http://127.0.0.1:1", "https://club.test", "null"]
    statuses = [fetch(address, f"{address.path}ask", LIST, Origin=each)[0] for each in origins]
    assert statuses == [200, 403, 403, 403]


@pytest.mark.parametrize("name", ["club.pgn", "app/../../server.py", "app/%2e%2e/%2e%2e/server.py"])
def test_no_file_but_the_pages_own_is_served(address, name):
    assert fetch(address, address.path + name)[0] == 404


def test_a_request_that_is_too_large_is_refused(address):
    declared = {"Content-Length": str(LARGEST_REQUEST + 1)}
    assert fetch(address, f"{address.path}ask", "", **declared)[0] == 413
    in_chunks = iter([b" " * LARGEST_REQUEST, b" "])
    assert fetch(address, f"{address.path}ask", in_chunks)[0] == 413


@pytest.mark.parametrize("body", ["", "[]", "{}", "[" * 100_000, b"\xff"], ids=range(5))
def test_a_bad_request_gets_a_sentence(address, body):
    _, answer, _ = fetch(address, f"{address.path}ask", body)
    assert json.loads(answer)["error"].startswith("Sorry, ")


def test_the_command_says_why_it_cannot_start(address, tmp_path, capsys, monkeypatch):
    assert main(["app", str(tmp_path / "none")]) == 1
    assert "there is no folder" in capsys.readouterr().err
    assert main(["app", str(tmp_path), "--port", str(address.port)]) == 1
    assert str(address.port) in capsys.readouterr().err
    monkeypatch.delitem(sys.modules, "roundel._app.server")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["app", str(tmp_path)]) == 1
    assert "pip install starlette uvicorn" in capsys.readouterr().err
