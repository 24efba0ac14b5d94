import os
import shutil
import threading

import pytest

from studio.review.desk import Desk
from studio.review.server import ReviewServer
from studio.review.share import Share

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def _unavailable(reason):
    (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(reason)


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("STUDIO_CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    if not program:
        _unavailable("the browser tests need chromium on PATH, or its path in STUDIO_CHROMIUM")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        _unavailable("the browser tests need playwright, which the dev extra installs")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens the review page on the class in `tmp_path`. A script error, a policy breach or an outside request fails."""
    server = ReviewServer(Desk(tmp_path, "ana", Share(), hide_names=False))
    thread = threading.Thread(target=server.serve)
    thread.start()
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(server.address) or faults.append(request.url))

    def visit(path=""):
        page.goto(server.address + path)
        page.wait_for_selector("main h1")
        return page

    yield visit
    page.context.close()
    server.stop()
    thread.join()
    assert faults == []
