"""One browser and one Jupyter. The imports are late because they skip without Playwright."""

import pytest


@pytest.fixture(scope="package")
def browser():
    from tests.support.browser import chromium

    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def lab(browser, tmp_path_factory):
    from tests.support.browser import Lab

    pytest.importorskip("anywidget", reason="the notebook extra is not installed")
    pytest.importorskip("jupyterlab", reason="JupyterLab is not installed")
    with Lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def page(browser):
    from tests.support.browser import PATIENCE_SECONDS

    with browser.new_context(viewport={"width": 1000, "height": 900}) as context:
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        yield context.new_page()
