"""Several processes behind one port. benchmarks/workers.py measures what they gain."""

import shutil
import signal
import socket
import sys
from contextlib import ExitStack, contextmanager

import fixed
import httpx
import psutil
import pytest
from servers import Home, Socket, metrics, serve, until
from wyoming.tts import Synthesize

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="no workers")]

LONG = "This sentence goes on for a while. " * 20


@pytest.fixture(scope="module")
def server():
    with serve("--workers", 2, "--max-requests", 2) as running:
        yield running


def workers(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def worker_of(server, port):
    """The worker that has the connection from this port."""
    for worker in workers(server):
        if any(one.raddr and one.raddr.port == port for one in worker.net_connections()):
            return worker
    return None


def have_ended(processes):
    try:
        return all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in processes)
    except psutil.NoSuchProcess:
        return False


@contextmanager
def stalled(server):
    """A request of which only the start is read, and the worker that serves it."""
    body = {"model": "tts-1", "voice": "af_heart", "input": LONG, "response_format": "pcm"}
    url = f"{server.url}/v1/audio/speech"
    with httpx.stream("POST", url, json=body, timeout=60, trust_env=False) as response:
        _, port = response.extensions["network_stream"].get_extra_info("client_addr")
        yield response.raise_for_status(), worker_of(server, port)


def test_every_worker_serves_every_protocol_and_the_metrics_are_summed(server, voice):
    said, before = voice.speak("Hi.").encode("pcm"), metrics(server)
    with ExitStack() as stack:
        for _ in range(4):
            ws = stack.enter_context(Socket(server).ready())
            ws.send("text", "Hi.")
            ws.send("flush")
            assert ws.read_to("flushed")[0] == said
        for _ in range(4):
            stack.enter_context(wyoming := Home(server)).send(Synthesize("Hi."))
            assert wyoming.read_to("audio-stop")[0] == said
        for worker in workers(server):
            ports = {one.laddr.port for one in worker.net_connections() if one.raddr}
            assert ports == {server.port, server.wyoming_port}
        after = metrics(server)
    for key in [("requests_total", "websocket"), ("requests_total", "wyoming")]:
        assert after[key] - before[key] == 4
    assert after["workers",] == 2


def test_the_limit_on_requests_holds_for_all_workers_together(server):
    with stalled(server) as (_, one), stalled(server) as (_, other):
        assert one != other
        assert server.requests() == 2
        assert server.http.post("/v1/plan", json={"text": "Hi."}).status_code == 429
        with Home(server) as wyoming:
            wyoming.send(Synthesize("Hi."))
            assert wyoming.next().data["code"] == "queue_full"
    until(lambda: server.requests() == 0)


def test_the_limit_on_unfinished_texts_holds_for_all_workers_together(server):
    with ExitStack() as stack:
        for count in range(1, 9):
            stack.enter_context(Socket(server).ready()).send("text", "Half a ")
            until(lambda: (server.requests(), metrics(server)["active_requests",]) == (count, 0))  # noqa: B023
        with Socket(server) as ws:
            assert ws.next()["error"]["code"] == "queue_full"
    until(lambda: server.requests() == 0)


def test_a_killed_worker_is_replaced_and_its_counts_stay_but_not_its_requests(server, voice):
    with stalled(server) as (lost, killed), stalled(server) as (kept, _):
        before = metrics(server)
        killed.kill()
        until(lambda: f"worker {killed.pid} ended" in server.log)
        assert server.requests() == 1
        assert kept.read() == voice.speak(LONG).encode("pcm")
        with pytest.raises(httpx.TransportError):
            lost.read()
    until(lambda: metrics(server)["workers",] == 2)
    after = metrics(server)
    assert after["requests_total", "http"] == before["requests_total", "http"]
    assert after["worker_restarts_total",] == 1
    with stalled(server) as (_, one), stalled(server) as (_, other):
        assert {one, other} == set(workers(server))
    until(lambda: server.requests() == 0)


def test_a_stop_finishes_the_requests_of_all_workers_and_leaves_none(server, voice):
    """This ends the module's server."""

    def is_refused():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.port))

    running = workers(server)
    with stalled(server) as (one, _), stalled(server) as (other, _):
        for process in [server.process, *running]:  # as systemd may do
            process.terminate()
        until(is_refused)
        assert [one.read(), other.read()] == [voice.speak(LONG).encode("pcm")] * 2
    assert server.process.wait(60) == 0
    assert not any(worker.is_running() for worker in running)
    assert server.log.count("Finishing 2 requests") == 1
    assert "Traceback" not in server.log


@pytest.mark.parametrize("signals", [["SIGKILL"], ["SIGINT", "SIGINT"]], ids=["killed", "hurried"])
def test_no_worker_outlives_an_abrupt_end(signals):
    with serve("--workers", 2, timeout_seconds=600) as server, stalled(server):
        running = workers(server)
        for name in signals:
            server.process.send_signal(getattr(signal, name))
            until(lambda: "Finishing" in server.log or server.process.poll())
        until(lambda: have_ended(running))
        assert "Traceback" not in server.log


def test_workers_that_cannot_be_replaced_end_the_server_only_when_none_is_left(tmp_path):
    file = tmp_path / "own.voice"
    shutil.copy(fixed.VOICE, file)
    with serve("--workers", 2, "--voice", file) as server:
        first, second = workers(server)
        file.unlink()
        first.kill()
        until(lambda: "will be tried again" in server.log)
        assert server.http.post("/v1/plan", json={"text": "Hi."}).status_code == 200
        second.kill()
        assert server.process.wait(60) == 1
        assert server.log.splitlines()[-1].startswith("fastspeech2: no voice")


def test_a_bad_voice_is_one_line(fails):
    assert "no voice" in fails("serve", "--port", 0, "--workers", 2, "--voice", "absent.voice")
    assert not [one for one in psutil.Process().children() if "worker" in str(one.cmdline())]
