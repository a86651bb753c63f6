"""Each test runs in both browsers, and also fails on an error in a script or a blocked request."""

import fixed
import pytest
from servers import serve


@pytest.fixture(scope="session")
def server():
    with serve("--voice", fixed.VOICE) as running:
        yield running


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def shared_browser(request, tmp_path_factory):
    from browsing import Studio  # the quick tests do not install Selenium

    browser = Studio(request.param, tmp_path_factory.mktemp(request.param))
    yield browser
    browser.quit()


@pytest.fixture
def browser(shared_browser):
    yield shared_browser
    shared_browser.driver.execute("clearActionState")
    while len(tabs := shared_browser.driver.window_handles) > 1:
        shared_browser.switch_to(tabs[-1])
        shared_browser.switch_to(tabs[0], close=True)
    shared_browser.collect_faults()
    faults, shared_browser.faults = shared_browser.faults, []
    assert not faults


@pytest.fixture
def visit(browser, server):
    return lambda *text, **more: browser.open(server.url, *text, **more).drawn()


@pytest.fixture
def studio(visit):
    return visit()


@pytest.fixture
def voice(fixed_voice):
    return fixed_voice
