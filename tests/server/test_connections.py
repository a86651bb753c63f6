"""More connections than there are descriptors, and what differs on Windows and macOS."""

import asyncio
import errno
import socket
import sys
from contextlib import ExitStack

import httpx
import pytest
from servers import Home, Socket, serve, serve_in_process, until
from wyoming.tts import Synthesize, SynthesizeChunk, SynthesizeStart, SynthesizeStop

from fastspeech2.server import lifecycle, listeners
from fastspeech2.server.connections import Connections
from fastspeech2.server.counters import Counters

FILES = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({}, {}))"
POST = (
    b"POST /v1/plan HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    b'Content-Length: 15\r\n\r\n{"text": "Hi."}'
)
UPGRADE = (
    b"GET /v1/stream HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
IDLE = {
    "silent": ("port", b""),
    "half a header": ("port", POST[:11]),
    "half a body": ("port", POST[:-5]),
    "kept alive": ("port", b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"),
    "websocket": ("port", UPGRADE),
    "silent wyoming": ("wyoming_port", b""),
    "half an event": ("wyoming_port", b'{"type": "synth'),
    "begun wyoming": ("wyoming_port", b'{"type": "synthesize-start"}\n'),
}
posix = pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on descriptors")


def connect(stack, port, data=b""):
    raw = stack.enter_context(socket.create_connection(("127.0.0.1", port), 60))
    raw.sendall(data)
    return raw


def check_every_protocol(server):
    url = f"{server.url}/v1/speak"
    assert httpx.post(url, json={"text": "Hi."}, timeout=60, trust_env=False).status_code == 200
    with Socket(server).ready() as ws:
        ws.send("text", "Hi.")
        ws.send("flush")
        assert ws.read_to("flushed")[0]
    with Home(server) as wyoming:
        wyoming.send(Synthesize("Hi."))
        assert wyoming.read_to("audio-stop")[0]


@posix
@pytest.mark.parametrize("kind", IDLE)
@pytest.mark.slow
def test_idle_connections_make_way_for_real_clients(kind, voice):
    (port, data), text = IDLE[kind], "And go on. " * 40
    body = {"model": "tts-1", "voice": "marin", "input": text, "response_format": "pcm"}
    # With this timeout_seconds, none is dropped for its silence alone.
    with serve(timeout_seconds=600, prelude=FILES.format(100, 100)) as server, ExitStack() as stack:
        playing = stack.enter_context(server.http.stream("POST", "/v1/audio/speech", json=body))
        halves = {}
        for name, cut in [("half a header", 11), ("half a body", -5)]:
            if name != kind:  # or else nothing tells it from the others
                halves[connect(stack, server.port, POST[:cut])] = POST[cut:]
        ws = stack.enter_context(Socket(server).ready())
        ws.send("text", "Half a ")
        until(lambda: server.requests() == 2 + (kind != "half a body"))

        for _ in range(120):
            connect(stack, getattr(server, port), data)
        until(lambda: "Too many connections" in server.log)
        check_every_protocol(server)

        for raw, rest in halves.items():
            raw.sendall(rest)
            assert raw.recv(99).startswith(b"HTTP/1.1 200")
        ws.send("text", "sentence.")
        ws.send("flush")
        assert ws.read_to("flushed")[0] == voice.speak("Half a sentence.").encode("pcm")
        assert playing.read() == voice.speak(text).encode("pcm")
        assert len(server.log.splitlines()) == 3


@pytest.mark.slow
def test_idle_websockets_and_wyoming_connections_keep_out_no_other():
    with serve_in_process("--max-requests", 1) as server, ExitStack() as stack:
        for _ in range(5):
            stack.enter_context(Socket(server).ready())
            stack.enter_context(Home(server))
            stack.enter_context(Home(server)).send(SynthesizeStart())
        until(lambda: server.requests() == 5)
        with Home(server) as wyoming:
            wyoming.send(SynthesizeStart(), SynthesizeChunk("Hi."), SynthesizeStop())
            assert wyoming.read_to("synthesize-stopped")[0]


@pytest.mark.slow
def test_refusals_do_not_flood_the_log():
    with serve_in_process() as server:
        for _ in range(20):
            with Home(server) as wyoming:
                wyoming.send(b"junk\n")
                assert wyoming.next().type == "error"
        assert server.log.count("refused") == 1


@posix
@pytest.mark.slow
def test_a_low_soft_limit_is_raised():
    with serve(prelude=FILES.format(64, 512)) as server, ExitStack() as stack:
        waiting = [connect(stack, server.port) for _ in range(100)]
        check_every_protocol(server)
        waiting[0].sendall(POST)
        assert waiting[0].recv(99).startswith(b"HTTP/1.1 200")
        assert "Too many" not in server.log


@pytest.mark.slow
def test_it_serves_without_the_resource_module_and_with_a_registry_of_wrong_types():
    windows = (
        "import mimetypes, sys; sys.modules['resource'] = None\n"
        "for suffix in '.js .css .html .svg'.split(): mimetypes.add_type('text/plain', suffix)"
    )
    with serve(prelude=windows) as server:
        check_every_protocol(server)
        for path in ["/", "/studio/main.js", "/studio/page.css", "/studio/icon.svg"]:
            assert "plain" not in server.http.get(path).raise_for_status().headers["content-type"]


def test_accepting_goes_on_after_it_fails(caplog):
    async def run():
        loop, accepted = asyncio.get_running_loop(), asyncio.Queue()
        failures = [ConnectionResetError(), *[OSError(errno.EMFILE, "Too many open files")] * 9]

        async def accept(listener, real=loop.sock_accept):
            if failures:
                raise failures.pop()
            return await real(listener)

        class Protocol(asyncio.Protocol):
            connection_made = accepted.put_nowait

        loop.sock_accept, listener = accept, listeners.bind("127.0.0.1", 0)
        task = asyncio.create_task(Connections(8, Counters()).accept(listener, Protocol))
        with socket.create_connection(listener.getsockname()):
            (await asyncio.wait_for(accepted.get(), 60)).close()
        task.cancel()
        await asyncio.wait([task])
        assert listener.fileno() == -1

    asyncio.run(run())
    assert len(caplog.records) == 1


def test_a_reset_connection_is_not_logged_but_other_failures_are(caplog):
    def fail(error):
        raise error

    class Left(OSError):
        winerror = 64

    async def run():
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(lifecycle._report)
        for error in (ConnectionResetError(), Left(), KeyError()):
            loop.call_soon(fail, error)
        await asyncio.sleep(0)

    asyncio.run(run())
    assert [record.exc_info[0] for record in caplog.records] == [KeyError]


@pytest.mark.parametrize("has_dual_stack", [True, False])
def test_dual_stack_is_asked_for_only_where_there_is_one(monkeypatch, has_dual_stack):
    def create_server(address, dualstack_ipv6, **options):
        assert dualstack_ipv6 == has_dual_stack
        return socket.socket()

    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: has_dual_stack)
    monkeypatch.setattr(socket, "create_server", create_server)
    listeners.bind("::", 0).close()


@pytest.mark.parametrize(
    ("first", "again"),
    [(b"\x01\x80\0\0\0\0", b"\x00\x80\0\0\0\0"), (b"", b"\x89\xfd\0\0\0\0" + bytes(125))],
    ids=["a message of empty frames", "pings whose answers are not read"],
)
@pytest.mark.slow
def test_a_websocket_cannot_fill_the_servers_buffers(server, first, again):
    with ExitStack() as stack:
        raw = connect(stack, server.port, UPGRADE)
        assert raw.recv(999).startswith(b"HTTP/1.1 101")
        with pytest.raises(ConnectionError):
            raw.sendall(first + again * (40_000_000 // len(again)))
    assert "socket.send" not in server.log
