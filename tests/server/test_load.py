"""Limits, the queue, clients that leave or stall, and stopping. benchmarks/serving.py has times."""

import socket
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
import psutil
import pytest
from servers import Home, Socket, serve, serve_in_process, until
from websockets.exceptions import ConnectionClosed
from wyoming.tts import Synthesize, SynthesizeChunk, SynthesizeStart, SynthesizeStop

SPEECH = "/v1/audio/speech"
LONG = "This sentence goes on for a while. " * 1000
TOO_MUCH = {
    "text": ("a " * 25_001, "text_too_long"),
    "nesting": ("<speak>" + "<s>" * 65 + "Hi" + "</s>" * 65 + "</speak>", "invalid_input"),
    "breaks": ("<speak>" + '<s>Hi<break time="20s"/></s>' * 200 + "</speak>", "audio_too_long"),
    "rate": (f'<speak><prosody rate="25%">{LONG}</prosody></speak>', "audio_too_long"),
    "cue": ("1\n09:00:00,000 --> 09:00:01,000\nHi.", "audio_too_long"),
    "numbers": ("$777,777,777,777.77 " * 2000, "audio_too_long"),
}


def speech(text, format="pcm"):
    return {"model": "tts-1", "voice": "marin", "input": text, "response_format": format}


def codes(server, text):
    """What each protocol answers first."""
    found = [server.http.post(SPEECH, json=speech(text, "mp3"))]
    found += [server.http.post(path, json={"text": text}) for path in ("/v1/plan", "/v1/speak")]
    found = [response.json()["error"]["code"] for response in found]
    with Socket(server).ready() as ws, suppress(ConnectionClosed):
        ws.send("text", text)
        with suppress(ConnectionClosed):
            ws.send("flush")
        found.append(ws.next()["error"]["code"])
    with Home(server) as wyoming:
        wyoming.send(Synthesize(text))
        return [*found, wyoming.next().data["code"]]


@contextmanager
def stalled(server, text=LONG):
    """A request of which only the start is read."""
    with server.http.stream("POST", SPEECH, json=speech(text)) as response:
        assert response.status_code == 200
        yield response


def connections(server):
    found = psutil.Process(server.process.pid).net_connections()
    return sum(one.status != psutil.CONN_LISTEN for one in found)


@pytest.fixture(scope="module")
def small():
    with serve_in_process(
        "--max-requests", 2, "--max-seconds", 60, "--max-characters", 2000
    ) as server:
        yield server


@pytest.mark.parametrize("name", TOO_MUCH)
@pytest.mark.slow
def test_too_much_is_refused_before_any_audio_on_every_protocol(server, name):
    text, code = TOO_MUCH[name]
    assert codes(server, text) == [code] * 5


def test_the_limit_on_seconds_is_exact(small, voice):
    def text(seconds):
        return f'<speak>One. Two.<break time="{seconds}s"/>Three.</speak>'

    spare = 60 - (voice.speak(text(50)).duration - 50)
    assert codes(small, text(round(spare + 0.02, 2))) == ["audio_too_long"] * 5
    audio = small.http.post(SPEECH, json=speech(text(round(spare - 0.02, 2)))).content
    assert len(audio) / 48_000 == pytest.approx(60, abs=0.03)


def test_limits_count_all_the_fragments_of_a_text(small):
    for piece, code in [("- " * 400, "text_too_long"), (LONG[:350], "audio_too_long")]:
        with Home(small) as wyoming:
            wyoming.send(SynthesizeStart(), *[SynthesizeChunk(piece)] * 4)
            audio, _ = wyoming.read_to("error")
            assert wyoming.last.data["code"] == code
            assert len(audio) <= 60 * 48_000


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda sentence: sentence.update(start=80_000), "3,600 seconds"),
        (lambda sentence: sentence.update(delay=3600), "3,600 seconds"),
        (lambda sentence: sentence["lead"].update(duration=500), "more than 120 s"),
        (lambda sentence: sentence["lead"].update(duration=1e300), "600 s"),
    ],
)
def test_a_small_score_cannot_ask_for_hours(server, change, cause):
    score = server.http.post("/v1/plan", json={"text": "Hi."}).json()
    change(score["sentences"][0])
    assert cause in server.http.post("/v1/speak", json={"score": score}).json()["error"]["message"]


def test_a_large_body_is_refused_unread_and_an_endless_one_in_time(server):
    with socket.create_connection(("127.0.0.1", server.port), 60) as raw:
        raw.sendall(
            b"POST /v1/speak HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n"
        )
        assert raw.recv(99).startswith(b"HTTP/1.1 413")
    assert server.http.post(SPEECH, content=iter([b" " * 99_999] * 20)).status_code == 413
    with Socket(server).ready() as ws, pytest.raises(ConnectionClosed):  # noqa: PT012
        ws.send("text", "a" * 2_000_000)
        ws.next()


def test_a_full_queue_is_refused_on_every_protocol_until_a_client_leaves(small):
    with stalled(small, LONG[:800]):
        with stalled(small, LONG[:800]):
            assert codes(small, "Hi.") == ["queue_full"] * 5
            response = small.http.post(SPEECH, json=speech("Hi."))
            assert (response.status_code, response.headers["retry-after"]) == (429, "1")
        until(lambda: small.requests() == 1)
        assert small.http.post(SPEECH, json=speech("Hi.")).status_code == 200


def test_texts_in_fragments_take_no_place_but_are_limited_too(small):
    until(lambda: small.requests() == 0)
    with ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(Socket(small).ready()).send("text", "Half a ")
        until(lambda: small.http.post(SPEECH, json=speech("Hi.")).status_code == 200)
        with Socket(small) as ws:
            assert ws.next()["error"]["code"] == "queue_full"


@pytest.mark.slow
def test_clients_that_leave_are_forgotten(server):
    until(lambda: server.requests() == 0)
    with stalled(server), Socket(server).ready() as ws, Home(server) as wyoming:
        ws.send("text", LONG)
        wyoming.send(Synthesize(LONG))
        until(lambda: server.requests() == 3)
        ws.vanish()
    until(lambda: server.requests() == 0)


@pytest.mark.slow
def test_clients_that_stall_are_dropped_and_know_it():
    halves = [
        b"",
        b"POST /v1/pl",
        b"POST /v1/plan HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ]
    with serve(timeout_seconds=0.5) as server, ExitStack() as stack:
        response = stack.enter_context(stalled(server))
        stack.enter_context(Home(server)).send(Synthesize(LONG))
        ws = stack.enter_context(Socket(server, max_queue=1).ready())
        ws.send("text", LONG)
        for half in halves:
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(half)
        until(lambda: connections(server) == 0)
        assert server.requests() == 0
        with pytest.raises(httpx.TransportError):
            response.read()
        ws.vanish()


@pytest.mark.slow
def test_a_client_that_is_still_playing_gets_the_end_of_its_audio(voice):
    """Each length leaves another share of the answer in the server, when the client pauses."""
    texts = ["And go on. " * n for n in range(3, 16)]
    with serve(timeout_seconds=0.2) as server, ExitStack() as stack:
        responses = [stack.enter_context(stalled(server, text)) for text in texts]
        time.sleep(1.5)  # many times the timeout, and less than what they have to play
        server.process.terminate()
        time.sleep(0.5)
        sizes = [len(response.read()) for response in responses]
        assert sizes == [2 * len(voice.speak(text).samples) for text in texts]
        assert server.process.wait(60) == 0


@pytest.mark.slow
def test_sigterm_lets_every_protocol_finish(voice):
    text = LONG[:700]
    said = voice.speak(text).encode("pcm")
    with serve() as server, stalled(server, text) as response, Home(server) as wyoming:
        queued = Socket(server, max_queue=1).ready()
        with queued, Socket(server).ready() as ws, Socket(server).ready() as idle:
            ws.send("text", text[:50])
            wyoming.send(SynthesizeStart(), SynthesizeChunk(text[:50]))
            for kind, piece in [("text", text), ("flush", None)] * 3:
                queued.send(kind, piece)
            until(lambda: server.requests() == 4)
            server.process.terminate()
            until(lambda: "Finishing 4 requests" in server.log)
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.1", server.port))
            idle.send("text", "Too late.")
            assert idle.next()["error"]["code"] == "shutting_down"

            assert response.read() == said
            assert [queued.read_to("flushed")[0] for _ in range(3)] == [said] * 3
            wyoming.send(SynthesizeChunk(text[50:]), SynthesizeStop())
            assert wyoming.read_to("synthesize-stopped")[0] == said
            ws.send("text", text[50:])
            ws.send("flush")
            assert ws.read_to("flushed")[0] == said
        assert server.process.wait(60) == 0
        assert "Traceback" not in server.log
