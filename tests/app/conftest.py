"""A browser, and the app in it: once on its server, and once as the static site."""

import re
from contextlib import ExitStack

import pytest

from tests.support.app import built_site, served, served_site

# To a browser, plain HTTP under any name but localhost is insecure: it allows no service worker.
SCHOOL = "school.test"


@pytest.fixture(scope="module")
def browser():
    from tests.support.browser import chromium

    with chromium(f"--host-resolver-rules=MAP {SCHOOL} 127.0.0.1") as browser:
        yield browser


class Host:
    """Where the app runs. Its pages may fail no script, and ask no other host."""

    def __init__(self, kind, browser, folder, stack):
        self.is_site, self.folder = kind == "site", folder
        self._browser, self._stack, self._running = browser, stack, stack.enter_context(ExitStack())
        self._context, self.faults = None, []
        if self.is_site:
            address = stack.enter_context(served_site(built_site()))
            self.address = address.replace("127.0.0.1", SCHOOL)
        self.restart()

    def restart(self):
        """Close all tabs, and start the server anew if there is one."""
        for page in self._context.pages if self._context else []:
            page.close()
        if not self.is_site:
            self._running.close()
            self.address = self._running.enter_context(served(self.folder))

    def open(self, part="", **device):
        """Open a tab. The first one's options say what device the browser is on."""
        from tests.support.browser import PATIENCE_SECONDS

        if self._context is None:
            self._context = self._stack.enter_context(self._browser.new_context(**device))
            self._context.set_default_timeout(1000 * PATIENCE_SECONDS)
            self._context.on("weberror", lambda error: self.faults.append(error.error))
            elsewhere = re.compile(rf"^https?://(?!(127\.0\.0\.1|{SCHOOL}):)")
            self._context.route(elsewhere, lambda to: (self.faults.append(to.request), to.abort()))
        page = self._context.new_page()
        page.goto(f"{self.address}#{part}")
        page.locator("section").wait_for()
        return page

    def add(self, page, files):
        """Give the user these files, in the way that a user would."""
        if not self.is_site:
            for name, text in files.items():
                (self.folder / name).write_text(text, encoding="utf-8")
        page.get_by_role("link", name="Files").click()
        if self.is_site:
            with page.expect_file_chooser() as chooser:
                page.get_by_role("button", name="Add files").click()
            chooser.value.set_files(
                [{"name": n, "mimeType": "", "buffer": text.encode()} for n, text in files.items()]
            )
        for name in files:
            page.get_by_role("listitem").filter(has_text=name).wait_for()


@pytest.fixture(params=["server", "site"])
def host(request, browser, tmp_path):
    with ExitStack() as stack:
        yield (host := Host(request.param, browser, tmp_path, stack))
    assert not host.faults
