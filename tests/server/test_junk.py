"""JSON that would take far more memory than its bytes. benchmarks/serving.py measures it."""

import gc
import json
import random
from types import SimpleNamespace

import pytest
from servers import Home, Socket

from fastspeech2.server import limits, score_shape
from fastspeech2.server.cleanup import IdleCleanup
from fastspeech2.server.client import Client
from fastspeech2.server.errors import ApiError
from fastspeech2.server.limits import Limits, check_values
from fastspeech2.server.protocols import scores
from fastspeech2.server.scheduler import Scheduler

JSON = {"Content-Type": "application/json"}
ITEMS = [b"[],", b"{},", b"0.1,", b'"ab",', b'{"a":[]},', b"[" * 50 + b"]" * 50 + b","]


def junk(item, size):
    return b"[%b0]" % (item * (size // len(item)))


@pytest.fixture
def uncollected():
    """As in the server."""
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("item", ITEMS, ids=range(len(ITEMS)))
def test_junk_is_refused_unparsed_on_every_protocol(server, item):
    body, errors = junk(item, 200_000), []
    for path, content in [("plan", body), ("audio/speech", body), ("speak", junk(item, 2_000_000))]:
        errors.append(
            server.http.post(f"/v1/{path}", content=content, headers=JSON).json()["error"]
        )
    for message in (body, body.decode()):
        with Socket(server).ready() as ws:
            ws.connection.send(message)
            errors.append(ws.next()["error"])
    for event in (body + b"\n", b'{"type": "ping", "data_length": %d}\n%b' % (len(body), body)):
        with Home(server) as wyoming:
            wyoming.send(event)
            errors.append({"message": wyoming.next().data["text"]})
    assert ["more values" in error["message"] for error in errors] == [True] * 7


def test_a_score_of_lists_is_refused_unparsed_and_the_densest_real_one_is_not(server, voice):
    body = b'{"score": {"sentences": %b}}' % junk(b"[],", 2_000_000)
    assert "more lists" in server.http.post("/v1/speak", content=body, headers=JSON).text

    score = json.loads(voice.plan("A. I. O. " * 20, speed=4).to_json())
    Limits(characters=1).check_brackets(json.dumps(score, separators=(",", ":")).encode())


def test_parsing_stops_at_objects_that_are_no_part_of_a_score(voice, monkeypatch):
    monkeypatch.setattr(score_shape, "MAX_OTHER_OBJECTS", 2)  # the request, and the Score itself
    score = voice.plan('<speak>One <mark name="a"/>two. Three.</speak>').to_json()
    assert scores._parse(b'{"score": %b}' % score.encode())["score"].to_json() == score
    unfinished = b'{"score": {"sentences": [' + b'{"a": "bc"},' * 3
    assert "only ['a']" in scores._parse(unfinished).message


def test_signs_within_strings_are_not_counted(monkeypatch):
    rng = random.Random(0)
    for count in range(1, 200):
        texts = ["".join(rng.choices('[{,"\\\né', k=rng.randrange(9))) for _ in range(count)]
        message = json.dumps(texts, ensure_ascii=count % 2).encode()
        monkeypatch.setattr(limits, "MAX_JSON_TOKENS", 2 * count)
        check_values(message)
        monkeypatch.setattr(limits, "MAX_JSON_TOKENS", 2 * count - 1)
        with pytest.raises(ApiError):
            check_values(message)


@pytest.mark.parametrize(
    "frame",
    [
        b"%b",
        b"[%b",
        b'{"text": %b}',
        b'{"other": %b}',
        b'{"score": {"format": 1, "speaker": "a", "sentences": %b}}',
        b"[%%b, %b]" % json.dumps(dict.fromkeys(range(101))).encode(),
    ],
    ids=range(6),
)
def test_a_refused_body_leaves_no_objects_to_collect(frame, uncollected):
    before = len(gc.get_objects())
    api_error = scores._parse(frame % junk(b"[],", 90_000))
    assert api_error.status == 400
    assert len(gc.get_objects()) - before < 1000


def test_finished_requests_are_collected_though_a_large_one_goes_on(monkeypatch, uncollected):
    scheduler, collections = Scheduler(Limits(), threads=1), []
    monkeypatch.setattr(Client, "received", 0)
    monkeypatch.setattr(gc, "collect", lambda: collections.append(Client.received // 1_000_000))
    cleanup = IdleCleanup(scheduler, SimpleNamespace(connections=[]))
    with scheduler.job() as job:
        job.size = Client.received = 8_000_000
        for _ in range(6):
            Client().record_received(bytes(1_000_000))
            cleanup.run()
    cleanup.run()
    assert collections == [11, 14, 14]
