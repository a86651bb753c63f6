"""The studio behind a key or a proxy, and the API's reference."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from servers import serve

pytestmark = pytest.mark.slow


@pytest.fixture(scope="session")
def locked():
    with serve("--api-key", "sesame") as running:
        yield running


@pytest.fixture
def prefixed(server):
    """The address of a proxy that takes /tts off each path, and serves nothing else."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.removeprefix("/tts") if self.path.startswith("/tts/") else "/none"
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {"Content-Type": "application/json"}
            answer = server.http.request(self.command, path, content=body, headers=headers)
            self.send_response(answer.status_code)
            self.send_header("Content-Type", answer.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(answer.content)

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{proxy.server_port}/tts"
        proxy.shutdown()


def test_it_asks_for_the_key_once(browser, locked):
    browser.open(locked.url).fill("#key", "wrong")
    browser.press("Enter")
    browser.mentions("#key-dialog", "refused that key")
    browser.fill("#key", "sesame")
    browser.press("Enter")
    browser.drawn().reload()
    assert "sesame" not in browser.js("JSON.stringify(localStorage)")


def test_it_works_under_a_path(browser, prefixed):
    browser.open(prefixed).drawn().says(1, "never")


def test_the_reference_needs_no_network_and_plays_what_it_is_sent(browser, server):
    browser.goto(f"{server.url}/docs")
    browser.find("[data-path='/v1/audio/speech']").click()
    browser.click("Try it out")
    browser.js("arguments[0].click()", browser.find(".execute"))
    browser.find("audio")
    browser.js("$('audio').play()")
    browser.wait("$('audio').currentTime > 0")
