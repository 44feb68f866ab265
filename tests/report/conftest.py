"""A real browser for the report's tests."""

import shutil

import pytest

BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def playwright():
    return pytest.importorskip("playwright.sync_api", reason="playwright is not installed")


@pytest.fixture(scope="module")
def expect(playwright):
    return playwright.expect


@pytest.fixture(scope="module")
def tab(playwright):
    executable = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if executable is None:
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=executable, args=BROWSER_FLAGS)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def browse(tab, tmp_path):
    """Open a report, and fail the test if it logs anything, throws, or asks for any other resource."""
    path = tmp_path / "report.html"
    problems, requests = [], []
    listeners = {
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(error),
        "request": lambda request: requests.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_report(html, *, at="", viewport=None):
        path.write_text(html, encoding="utf-8")
        tab.set_viewport_size(viewport or {"width": 1200, "height": 700})
        tab.goto("about:blank")  # or a change of address alone would keep the old page
        tab.goto(path.as_uri() + at)
        return tab

    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []
    assert {url.partition("#")[0] for url in requests} == {path.as_uri()}
