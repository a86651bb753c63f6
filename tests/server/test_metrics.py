"""/metrics, read by Prometheus's own parser, and the counters that workers share."""

import mmap
import time

import pytest
from servers import Home, Socket, metrics, until
from wyoming.tts import Synthesize

from fastspeech2.server.counters import ROW_BYTES, Counters
from fastspeech2.server.errors import ApiError
from fastspeech2.server.limits import Limits
from fastspeech2.server.scheduler import Scheduler

TEXT = "The zebra has a secret."
BODY = {"model": "tts-1", "voice": "af_heart", "input": TEXT, "response_format": "pcm"}


def changes(server, before):
    until(lambda: server.requests() == 0)
    after = metrics(server)
    assert after.keys() == before.keys()  # so no request can add a label
    return {key: after[key] - before[key] for key in after if after[key] != before[key]}


@pytest.fixture
def pair():
    memory = mmap.mmap(-1, 2 * ROW_BYTES)
    return Counters(memory, 0), Counters(memory, 1)


def test_each_protocols_requests_and_audio_are_counted(server, voice):
    before = metrics(server)
    server.http.post("/v1/audio/speech", json=BODY | {"response_format": "mp3"})
    with Socket(server).ready() as ws, Home(server) as wyoming:
        ws.send("text", TEXT)
        ws.send("flush")
        ws.read_to("flushed")
        wyoming.send(Synthesize(TEXT))
        wyoming.read_to("audio-stop")
        assert metrics(server)["connections",] == 3
    changed, seconds = changes(server, before), voice.speak(TEXT).duration
    for protocol in ("http", "websocket", "wyoming"):
        assert changed["requests_total", protocol] == 1
        assert changed["audio_seconds_total", protocol] == pytest.approx(seconds)
    assert changed["first_audio_seconds_count",] == 3
    assert changed["first_audio_seconds_bucket", "+Inf"] == 3
    assert changed["synthesis_seconds_total",] > 0
    until(lambda: metrics(server)["connections",] == 1)


def test_errors_are_counted_and_nothing_of_a_request_appears(server):
    before = metrics(server)
    server.http.post("/v1/audio/speech", json=BODY | {"voice": "zebra"})
    server.http.get("/zebra")
    server.http.get("/studio/main.js", headers={"Range": "bytes=9999999-"})
    with Socket(server, "voice=zebra") as ws, Home(server) as wyoming:
        assert ws.next()["type"] == "error"
        wyoming.send(Synthesize("<speak>zebra</p>"))
        assert wyoming.next().type == "error"
    errors = {key[1:]: n for key, n in changes(server, before).items() if key[0] == "errors_total"}
    assert errors == {
        ("http", "400"): 2,
        ("http", "404"): 1,
        ("websocket", "400"): 1,
        ("wyoming", "400"): 1,
    }
    response = server.http.get("/metrics")
    assert response.headers["content-type"].startswith("text/plain; version=0.0.4")
    assert "zebra" not in response.text


def test_the_last_place_goes_to_one_worker_only(pair):
    first, second = (Scheduler(Limits(requests=1), 0, counters) for counters in pair)
    with first.job() as one, second.job() as other:  # both are admitted while there is room
        with first.working(one), pytest.raises(ApiError), second.working(other):
            pass
        with second.working(other):
            assert pair[0].total("working") == 1


def test_large_bodies_share_one_budget(pair):
    first, second = (Scheduler(Limits(), 0, counters) for counters in pair)
    with second.job() as other:
        other.size = 200_000
        with first.job() as one:
            one.size = 4 * Limits().score_bytes
            second.check_room(1000)
            with pytest.raises(ApiError):
                second.check_room(other.size)
        second.check_room(other.size)
    assert pair[0].total("large_body_bytes") == 0


def test_a_connection_is_left_only_to_a_worker_that_has_less_to_do_and_is_alive(pair):
    busy, other = pair
    busy.set("working", 1)
    other.set("connections", 3)
    for counters in pair:
        counters.set("heartbeat", time.monotonic() + 60)
    assert (busy.is_least_loaded(), other.is_least_loaded()) == (False, True)
    other.set("heartbeat", time.monotonic() - 1)
    assert busy.is_least_loaded()
