"""Who may use the server."""

import socket
import sys

import pytest
from servers import Socket, serve_in_process
from websockets.exceptions import InvalidStatus

from fastspeech2.server.access import Access

PLAN = {"text": "Hi."}
CHAT = "https://chat.example.org"


@pytest.fixture(scope="module")
def locked():
    with serve_in_process(
        "--allow-origin", f"{CHAT.upper()}/", env={"FASTSPEECH2_API_KEY": "s3/cret"}
    ) as one:
        yield one


def handshake(server, query="", **headers):
    try:
        with Socket(server, query, headers).ready():
            return 101
    except InvalidStatus as error:
        return error.response.status_code


def test_it_listens_on_loopback_alone(server):
    assert f"http://127.0.0.1:{server.port}" in server.log
    assert f"tcp://127.0.0.1:{server.wyoming_port}" in server.log


def test_a_key_covers_every_route_of_the_api(locked):
    paths = locked.http.get("/openapi.json").json()["paths"]
    for path in set(paths) - {"/health"}:
        for key in ("", "Bearer", "Bearer s3", "Basic s3/cret", "Bearer é".encode()):
            for method in paths[path]:
                headers = {"Authorization": key}
                response = locked.http.request(method, f"{path}?api_key=s3/cret", headers=headers)
                assert response.status_code == 401
                assert response.json()["error"]["code"] == "invalid_api_key"
    headers = {"Authorization": "bearer s3/cret"}
    assert locked.http.post("/v1/plan", json=PLAN, headers=headers).status_code == 200
    assert [locked.http.get(path).status_code for path in ("/", "/health", "/docs")] == [200] * 3
    for path in ("/studio/%2e%2e/v1/models", "/studio/%2e%2e/app.py", "/docs/%2e%2e/v1/models"):
        assert locked.http.get(path).status_code == 404


def test_a_key_covers_the_websocket(locked):
    assert [handshake(locked), handshake(locked, "api_key=s3")] == [401, 401]
    assert handshake(locked, Authorization="Bearer s3/cret") == 101
    assert handshake(locked, "api_key=s3/cret") == 101
    assert "s3" not in locked.log


@pytest.mark.parametrize("origin", [CHAT, "null", "http://127.0.0.1:1", "http://localhost"])
def test_pages_of_other_sites_are_refused(server, origin):
    response = server.http.post("/v1/plan", json=PLAN, headers={"Origin": origin})
    assert response.status_code == 403
    assert "access-control-allow-origin" not in response.headers
    assert handshake(server, Origin=origin) == 403
    assert handshake(server, Origin=server.url) == 101


def test_other_sites_may_link_to_the_studio_but_not_embed_it(server):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    page = server.http.get("/", headers=link)
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert page.status_code == 200
    script = link | {"Sec-Fetch-Mode": "no-cors"}
    assert server.http.get("/v1/audio/voices", headers=script).status_code == 403


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("rebound.example:8000", 403),
        ("localhost.rebound.example", 403),
        ("127.0.0.1.rebound.example", 403),
        ("printer", 403),
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("host.docker.internal:8000", 200),
    ],
)
def test_a_name_that_a_stranger_points_here_is_refused(server, host, status):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert server.http.post("/v1/plan", json=PLAN, headers=headers).status_code == status


def test_on_a_network_its_private_names_are_ours():
    access = Access(origins=(CHAT,), is_loopback=False)
    assert all(map(access.allows_host, ["tts:8000", "pi.local", "10.0.0.2:80", "chat.example.org"]))
    assert not any(map(access.allows_host, ["example.org", "local.example.org"]))


def test_an_allowed_site_is_answered_even_when_its_key_is_wrong(locked):
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    assert locked.http.options("/v1/plan", headers={"Origin": CHAT} | asking).status_code == 200
    for key, status in [("s3/cret", 200), ("no", 401)]:
        headers = {"Origin": CHAT, "Authorization": f"Bearer {key}"}
        response = locked.http.post("/v1/plan", json=PLAN, headers=headers)
        assert response.status_code == status
        assert response.headers["access-control-allow-origin"] == CHAT
    assert handshake(locked, "api_key=s3/cret", Origin=CHAT) == 101
    assert handshake(locked, "api_key=s3/cret", Origin="https://other.example") == 403


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--host 0.0.0.0", "--allow-unauthenticated"),
        ("--host ::", "--allow-unauthenticated"),
        pytest.param(
            "--host 0",
            "--allow-unauthenticated",
            marks=pytest.mark.skipif(sys.platform == "win32", reason="it takes 0 for a name"),
        ),
        ("--host 0.0.0.0 --api-key k --wyoming-port 0", "Wyoming has no keys"),
        ("--wyoming-host 0.0.0.0 --wyoming-port 0", "Wyoming has no keys"),
        ("--wyoming-host localhost", "needs --wyoming-port"),
        ("--api-key=", "one or more"),
        ("--allow-origin *", "no origin"),
        ("--port 70000", "a port is"),
        ("--max-seconds 0", "limit on seconds"),
        ("--voice absent.voice --port 0", "no voice"),
        ("--workers 0", "number of workers"),
        ("--threads 0", "threads"),
    ],
)
def test_an_unsafe_or_wrong_start_is_refused(fails, monkeypatch, arguments, cause):
    monkeypatch.delenv("FASTSPEECH2_API_KEY", raising=False)
    assert cause in fails("serve", *arguments.split())


def test_a_port_in_use_is_named(fails):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        cause = "" if sys.platform == "win32" else "Address already in use"  # the system's words
        assert f"port {port}: {cause}" in fails("serve", "--port", port)


def test_without_the_extra_it_is_named(fails, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "fastspeech2.server.lifecycle", raising=False)
    monkeypatch.delattr("fastspeech2.server.lifecycle", raising=False)
    assert "[serve]" in fails("serve", "--port", 0)
