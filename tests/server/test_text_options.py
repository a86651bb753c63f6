"""The input format and unreadable text, on each protocol."""

import json

import pytest
from servers import Home, Socket
from wyoming.tts import Synthesize

TEXT = "Hello is 你好."
WARNING = "said \"Chinese text\" for '你好' at offset 9: only English can be spoken"


@pytest.mark.parametrize(
    ("name", "text"), [("text", "<speak> opens it."), ("ssml", 'Hi <break time="1s"/> there')]
)
def test_each_protocol_takes_a_format(server, voice, name, text):
    expected = voice.speak(text, input_format=name).encode("pcm")
    body = {"model": "a", "voice": "af_heart", "input": text, "response_format": "pcm"}
    response = server.http.post("/v1/audio/speech", json=body | {"input_format": name})
    assert response.content == expected
    assert server.http.post("/v1/plan", json={"text": text, "input_format": name}).is_success
    with Socket(server, f"input_format={name}").ready() as socket:
        socket.send("text", text)
        socket.send("flush")
        assert socket.read_to("flushed")[0] == expected
    with Home(server) as home:
        event = {"type": "synthesize", "data": {"text": text, "text_format": name}}
        home.send(json.dumps(event).encode() + b"\n")
        assert home.read_to("audio-stop")[0] == expected


def test_by_default_a_stray_tag_is_read_aloud_with_a_warning(server, voice):
    text = 'To pause, write <break time="1s"/> in your text.'
    body = {"model": "a", "voice": "af_heart", "input": text, "response_format": "pcm"}
    response = server.http.post("/v1/audio/speech", json=body)
    assert response.content == voice.speak(text, input_format="text").encode("pcm")
    assert "is SSML" in json.loads(response.headers["X-Warnings"])[0]


def test_by_default_each_protocol_describes_unreadable_text_and_warns(server, voice):
    expected = voice.speak(TEXT, unreadable="describe").encode("pcm")
    body = {"model": "a", "voice": "af_heart", "input": TEXT, "response_format": "pcm"}
    for stream_format in ("sse", "audio"):
        response = server.http.post(
            "/v1/audio/speech", json=body | {"stream_format": stream_format}
        )
        assert json.loads(response.headers["X-Warnings"]) == [WARNING]
    assert response.content == expected
    spoken = server.http.post("/v1/speak", json={"text": TEXT}).json()
    assert (spoken["warnings"], spoken["timestamps"]["words"][2]["span"]) == ([WARNING], [9, 11])
    with Socket(server).ready() as socket:
        socket.send("text", TEXT)
        socket.send("flush")
        audio, events = socket.read_to("flushed")
        assert (audio, events[0]) == (expected, {"type": "warning", "message": WARNING})
    with Home(server) as home:
        home.send(Synthesize(TEXT))
        audio, events = home.read_to("audio-stop")
        assert (audio, [event.type for event in events]) == (expected, ["audio-start"])
        assert home.last.data["warnings"] == [WARNING]
    assert "你好" not in server.log
