"""A page in headless Chromium that records what it fetched and what went wrong."""

import shutil
from contextlib import contextmanager

import pytest

# Without these, the browser itself calls out for updates and the like.
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


@contextmanager
def launched_browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, width=1280, height=900, **options):
    """A Playwright page. Its `errors` lists console errors and uncaught exceptions, and `requested` each URL."""
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.errors, page.requested = [], []
    page.on("console", lambda message: page.errors.append(message.text) if message.type == "error" else None)
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("request", lambda request: page.requested.append(request.url))
    return page


@contextmanager
def browser_page(width=1280, height=900):
    with launched_browser() as browser:
        yield new_page(browser, width, height)
