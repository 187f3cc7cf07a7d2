"""`roundel app`: play, study and train in a browser."""

import argparse
import os
import threading
import webbrowser
from contextlib import closing
from pathlib import Path

from roundel._app import App
from roundel._app.folder import UserFolder
from roundel._cli._arguments import whole_number
from roundel._support.checks import needs_packages
from roundel._support.terminal import report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command's arguments."""
    parser.add_argument(
        "folder",
        nargs="?",
        default=".",
        type=os.path.expanduser,
        help="holds your games and bots, and keeps your work (default: the working folder)",
    )
    parser.add_argument(
        "--port",
        type=whole_number(0, 65_535),
        default=0,
        metavar="N",
        help="the port on 127.0.0.1 (default: any that is free)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.description = (
        "Play, study and train in a browser. The app reads and writes only inside the folder, "
        "wherever a link leads. It lists the nearest 5,000 entries of the folder and its "
        "subfolders, without hidden files, links and virtual environments, and tells games by "
        "their suffix. The page can add files of games of up to 32 MB, but no program: copy "
        "anything else into the folder yourself."
    )
    parser.epilog = (
        "The server listens on 127.0.0.1 only; from another machine, use an SSH tunnel. Every "
        "request needs the token in the printed address, which is new at each start. It refuses "
        "a Host other than 127.0.0.1 or localhost, an Origin other than its own, and a request of "
        "over 48 MB. On a machine that others use too, give --no-browser, as they could see the "
        "address in the browser's command line."
    )


def run(arguments: argparse.Namespace) -> None:
    """Serve the app until Ctrl-C."""
    with needs_packages("starlette", "uvicorn"):
        from roundel._app.server import Server

    folder = UserFolder(Path(arguments.folder))
    with closing(App(folder)) as app, closing(Server(app, arguments.port)) as server:
        print(server.address, flush=True)
        report(f"the app uses {folder.root}. Press Ctrl-C to stop it.")
        if not arguments.no_browser:
            # With some browsers, this returns only once they are closed.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.run()
