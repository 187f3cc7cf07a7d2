"""Serves the app to one person, on this machine alone."""

import secrets
import socket
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import Receive, Scope, Send

from roundel._app import App
from roundel._app.assets import page_files
from roundel._app.folder import LARGEST_FILE

# A file travels in base64, which is a third longer.
LARGEST_REQUEST = 3 * LARGEST_FILE // 2
_LOOPBACK = "127.0.0.1"
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    # The address holds the token.
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
]


class Server:
    """Listens from the start, and answers while it runs. Every path begins with the token.

    A cookie would not do for the token, as a browser sends that to every port of the host.
    """

    def __init__(self, app: App, port: int) -> None:
        self._app, self._files, self._token = app, page_files(), secrets.token_hex(16)
        self._socket = socket.create_server((_LOOPBACK, port))
        # Otherwise the body of each answer waits 40 ms for its headers to be acknowledged.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.address = f"http://{_LOOPBACK}:{self._socket.getsockname()[1]}/{self._token}/"
        routes = [Route("/ask", self._ask, methods=["POST"]), Route("/{name:path}", self._file)]
        self._routes = Starlette(
            routes=[Mount(f"/{self._token}", routes=routes)], max_body_size=LARGEST_REQUEST
        )

    def run(self) -> None:
        """Answer until Ctrl-C."""
        config = uvicorn.Config(
            self._guarded,
            interface="asgi3",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            headers=_HEADERS,
            log_level="warning",
            timeout_graceful_shutdown=1,
        )
        uvicorn.Server(config).run([self._socket])

    def close(self) -> None:
        """Stop listening."""
        self._socket.close()

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope["path"], Headers(scope=scope))
        await (PlainTextResponse(refusal, 403) if refusal else self._routes)(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> str | None:
        host = headers.get("host", "")
        # Another site can point a name of its own at this machine. A tunnel may change the port.
        if host.partition(":")[0] not in (_LOOPBACK, "localhost"):
            return f"Roundel answers only at {_LOOPBACK} and localhost."
        if headers.get("origin") not in (None, f"http://{host}"):
            return "Roundel answers only its own page."
        token = path.removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(token.encode(errors="replace"), self._token.encode()):
            return "Use the address that “roundel app” printed: it has a new one at each start."
        return None

    async def _file(self, request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        if name not in self._files:
            return PlainTextResponse("There is no such page.", 404)
        return Response(self._files[name], media_type=_TYPES[Path(name).suffix])

    async def _ask(self, request: Request) -> Response:
        answer = await run_in_threadpool(self._app.answer, await request.body())
        # The page need not wait for the disk.
        store = BackgroundTask(self._app.store)
        return Response(answer, media_type=JSONResponse.media_type, background=store)
