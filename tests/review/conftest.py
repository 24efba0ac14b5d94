import os
import shutil
import threading

import pytest

from studio.review.desk import Desk
from studio.review.server import ReviewServer
from studio.review.share import Share

_CHROMIUMS = ("chromium", "chromium-browser", "google-chrome")


def _unavailable(reason):
    (pytest.fail if os.environ.get("STUDIO_NEEDS_BROWSER") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def _own_cache(scratch_home, monkeypatch):
    monkeypatch.setenv("STUDIO_CACHE", str(scratch_home / "cache"))


@pytest.fixture(scope="module")
def browser():
    """Chromium, or the Firefox whose path is in STUDIO_FIREFOX. Playwright 1.58 drives Firefox 157; 1.66 cannot."""
    firefox = os.environ.get("STUDIO_FIREFOX")
    chromium = os.environ.get("STUDIO_CHROMIUM") or next(filter(None, map(shutil.which, _CHROMIUMS)), None)
    if not (firefox or chromium):
        _unavailable("the browser tests need chromium on PATH, or its path in STUDIO_CHROMIUM")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        _unavailable("the browser tests need playwright, which the dev extra installs")
    with sync_playwright() as playwright:
        if firefox:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            yield playwright.chromium.launch(executable_path=chromium)


class Launcher:
    """`studio review` on one folder, which a test can stop and start again."""

    def __init__(self, out):
        self._out, self._server = out, None

    def start(self):
        self._server = ReviewServer(Desk(self._out, "ana", Share(), hide_names=False))
        self.address = self._server.address
        self._thread = threading.Thread(target=self._server.serve)
        self._thread.start()

    def stop(self):
        self._server.stop()
        self._thread.join()


@pytest.fixture
def server(tmp_path):
    launcher = Launcher(tmp_path)
    launcher.start()
    yield launcher
    launcher.stop()


@pytest.fixture
def open_page(browser, server):
    """Opens the review page on the class in `tmp_path`. A script error, a policy breach or an outside request fails."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    own, faults = (server.address.rsplit("/", 2)[0] + "/", "data:"), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Security" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    page.on("dialog", lambda dialog: dialog.accept())

    def visit(path="", width=1366):
        page.set_viewport_size({"width": width, "height": 768})
        page.goto(server.address + path)
        page.wait_for_selector("main h1")
        return page

    yield visit
    page.context.close()
    assert faults == []
