"""OpenAI's speech API, through its official client."""

import base64
import io
import json
import re
from pathlib import Path

import av
import numpy as np
import openai
import pyloudnorm
import pytest
import soundfile

from fastspeech2.voices.catalog import ALIASES

TEXT = "The ferry leaves at nine. Bring a coat, since it is cold on deck! Are you coming?"
PADDING = {"mp3": 1105 + 576, "aac": 2 * 1024, "opus": 0, "flac": 0, "wav": 0}  # samples
TYPES = {"mp3": "mpeg", "opus": "ogg", "aac": "aac", "flac": "flac", "wav": "wav", "pcm": "pcm"}


@pytest.fixture(scope="module")
def client(server):
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key="unused", max_retries=0) as client:
        yield client


def create(client, **fields):
    usual = {"model": "tts-1", "voice": "marin", "input": TEXT, "response_format": "pcm"}
    return client.audio.speech.create(**usual | fields)


def decode(data):
    resampler = av.AudioResampler("flt", "mono", 24_000)
    with av.open(io.BytesIO(data)) as file:
        frames = [out for frame in [*file.decode(), None] for out in resampler.resample(frame)]
    return np.hstack([frame.to_ndarray()[0] for frame in frames])


@pytest.mark.parametrize(("format", "repeats"), [("wav", 1), ("mp3", 1), ("pcm", 9)])
def test_loudness(client, voice, format, repeats):
    text = " ".join([TEXT] * repeats)
    data = create(client, input=text, response_format=format, extra_body={"loudness": -16}).content
    samples = np.frombuffer(data, "<i2") / 32768 if format == "pcm" else decode(data)
    assert 0 <= len(samples) - len(voice.speak(text).samples) <= PADDING.get(format, 0)
    assert pyloudnorm.Meter(24_000).integrated_loudness(samples) == pytest.approx(-16, abs=0.5)


def test_bitrate(client):
    data = create(client, response_format="mp3", extra_body={"bitrate": 48}).content
    assert len(data) * 8 / (len(decode(data)) / 24) == pytest.approx(48, rel=0.02)
    with pytest.raises(openai.BadRequestError, match="takes no bitrate") as caught:
        create(client, extra_body={"bitrate": 48})
    assert caught.value.param == "bitrate"


def test_pcm_is_what_the_library_speaks(client, voice):
    assert create(client).content == voice.speak(TEXT).encode("pcm")


@pytest.mark.parametrize("format", PADDING)
@pytest.mark.parametrize("text", [TEXT, "A", '<speak><break time="11s"/>Oh.</speak>'])
def test_every_format_holds_the_same_sound(client, voice, format, text):
    response = create(client, response_format=format, input=text)
    assert response.response.headers["content-type"] == f"audio/{TYPES[format]}"
    heard, said = decode(response.content), voice.speak(text).samples
    assert 0 <= len(heard) - len(said) <= PADDING[format]
    delay = {"mp3": 1105, "aac": 1024}.get(format, 0)
    assert np.corrcoef(heard[delay:][: len(said)], said)[0, 1] > 0.95


def test_wav_and_flac_say_their_length_though_they_are_streamed(client, voice):
    speech = voice.speak(TEXT)
    assert create(client, response_format="wav").content == speech.encode("wav")
    flac, _ = soundfile.read(
        io.BytesIO(create(client, response_format="flac").content), dtype="<i2"
    )
    assert flac.tobytes() == speech.encode("pcm")


@pytest.mark.parametrize("format", PADDING)
@pytest.mark.parametrize("text", [" ", "---", "👍"])
def test_a_piece_of_a_reply_without_words_is_a_short_silence(client, format, text):
    heard = decode(create(client, response_format=format, input=text).content)
    assert 0 <= len(heard) - 4800 <= PADDING[format]
    assert np.abs(heard).max() < 1e-3


def test_mp3_is_the_default(client):
    data = client.audio.speech.create(model="any", voice="nova", input="Hi.").content
    assert soundfile.info(io.BytesIO(data)).format == "MP3"


@pytest.mark.parametrize("format", TYPES)
def test_audio_begins_while_the_request_is_still_running(client, server, format):
    with client.audio.speech.with_streaming_response.create(
        model="tts-1", voice="marin", input=f"{TEXT} " * 40, response_format=format
    ) as response:
        assert response.headers["transfer-encoding"] == "chunked"
        pieces = response.iter_bytes()
        assert next(pieces)
        assert server.requests() >= 1


@pytest.mark.parametrize("format", ["pcm", "wav", "opus"])
def test_events_hold_the_same_file_and_then_the_usage(client, voice, format):
    response = create(client, response_format=format, stream_format="sse")
    assert response.response.headers["content-type"].startswith("text/event-stream")
    blocks = response.text.removesuffix("\n\n").split("\n\n")
    *deltas, done = (json.loads(block.removeprefix("data: ")) for block in blocks)
    assert {delta["type"] for delta in deltas} == {"speech.audio.delta"}
    pieces = [base64.b64decode(delta["audio"]) for delta in deltas]
    assert b"".join(pieces) == create(client, response_format=format).content
    assert format == "opus" or not any(len(piece) % 2 for piece in pieces)
    out = round(1000 * voice.speak(TEXT).duration)
    usage = {"input_tokens": len(TEXT), "output_tokens": out, "total_tokens": len(TEXT) + out}
    assert done == {"type": "speech.audio.done", "usage": usage}


@pytest.mark.parametrize(
    "options",
    [{"speed": 0.25}, {"speed": 4}, {"pitch": 3, "energy": -6}, {"variation": 1, "seed": 5}],
)
def test_speed_and_our_extensions_direct_the_voice(client, voice, options):
    assert create(client, extra_body=options).content == voice.speak(TEXT, **options).encode("pcm")


def test_ssml_is_spoken_and_what_it_ignores_is_reported(client, voice):
    text = '<speak>One <break time="1s"/><amazon:effect name="é">two</amazon:effect></speak>'
    response = create(client, input=text)
    assert response.content == voice.speak(text).encode("pcm")
    (warning,) = json.loads(response.response.headers["x-warnings"])
    assert "<amazon:effect> has no effect" in warning


def test_each_of_openais_names_has_a_voice(client, voice):
    names = "alloy ash ballad coral echo fable onyx nova sage shimmer verse marin cedar".split()
    assert sorted(names) == sorted(ALIASES)
    assert len({*ALIASES.values()}) == len(names)
    for alias, speaker in ALIASES.items():
        said = voice.speak("Hi.", speaker=speaker).encode("pcm")
        for name in (alias, speaker, speaker.upper(), {"id": speaker}, f"en:{speaker}"):
            assert create(client, voice=name, input="Hi.").content == said


def test_fields_of_other_servers_and_nulls_are_ignored(client, voice, tmp_path):
    others = {"stream": True, "speed": None, "like": str(tmp_path), "lexicon": str(tmp_path)}
    response = create(client, instructions="Whisper.", extra_body=others)
    assert response.content == voice.speak(TEXT).encode("pcm")


@pytest.mark.parametrize(
    ("fields", "param", "cause"),
    [
        ({"speed": 4.1}, "speed", "less than or equal to 4"),
        ({"response_format": "ogg"}, "response_format", "'opus'"),
        ({"stream_format": "lines"}, "stream_format", "'sse'"),
        ({"voice": "nobody"}, "voice", "the nearest names are"),
        ({"voice": 3}, "voice", "string"),
        ({"model": None}, "model", "required"),
        ({"input": ["a"]}, "input", "string"),
        ({"input": ""}, "input", "at least 1 character"),
        (
            {"input": f"{TEXT} 你好", "extra_body": {"unreadable": "error"}},
            None,
            "cannot read '你'",
        ),
        ({"input": "<speak>Hi</p>", "stream_format": "sse"}, None, "mismatched tag"),
    ],
)
def test_errors_have_openais_shape(client, fields, param, cause):
    with pytest.raises(openai.BadRequestError) as caught:
        create(client, **fields)
    error = caught.value
    assert set(error.body) == {"message", "type", "param", "code"}
    assert (error.type, error.param) == ("invalid_request_error", param)
    assert cause in error.body["message"]


@pytest.mark.parametrize(
    ("body", "kind", "status"),
    [
        (b"{", "application/json", 400),
        (b"[]", "application/json", 400),
        (b"", "application/json", 400),
        (b"\xff\xfe\xfd", "application/json", 400),
        (b"[" * 100_000, "application/json", 400),
        (b'{"model": "m", "voice": "ash", "input": "a", "speed": NaN}', "application/json", 400),
        (b'{"model": "m", "voice": "\\ud800", "input": "a"}', "application/json", 400),
        (b'{"model": "m", "voice": "ash", "input": "a"}', "text/plain", 415),
    ],
    ids=range(8),
)
def test_a_bad_body_gets_that_shape_too(server, body, kind, status):
    response = server.http.post("/v1/audio/speech", content=body, headers={"Content-Type": kind})
    assert response.status_code == status
    assert set(response.json()["error"]) == {"message", "type", "param", "code"}


def test_the_lists(client, server, voice):
    assert {"fastspeech2", "tts-1"} <= {model.id for model in client.models.list()}
    assert client.models.retrieve("tts-1").owned_by == "fastspeech2"
    voices = server.http.get("/v1/audio/voices").json()["voices"]
    listed = [(one["id"], one["name"]) for one in voices]
    assert listed[: len(voice.speakers)] == [(name, name) for name in voice.speakers]
    assert server.http.get("/v1/audio/models").json()["models"][0]["id"] == "fastspeech2"
    assert server.http.get("/health").json()["status"] == "ok"
    assert server.http.get("/v1/nothing").json()["error"]["code"] == "not_found"


def test_each_example_of_the_openapi_document_is_accepted(server):
    document = server.http.get("/openapi.json").json()
    posts = {path: ways["post"] for path, ways in document["paths"].items() if "post" in ways}
    assert set(posts) == {"/v1/audio/speech", "/v1/plan", "/v1/speak"}
    for path, post in posts.items():
        name = post["requestBody"]["content"]["application/json"]["schema"]["$ref"].split("/")[-1]
        (example,) = document["components"]["schemas"][name]["examples"]
        assert server.http.post(path, json=example).status_code == 200


@pytest.mark.parametrize("page", ["serving", "api"])
def test_the_examples_in_the_docs_run(server, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (Path(__file__).parents[2] / f"docs/{page}.md").read_text("utf-8")
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec("".join(blocks).replace(":8000", f":{server.port}"), {})
    sounds = list(tmp_path.iterdir())
    assert sounds
    assert all(sound.stat().st_size > 9000 for sound in sounds)


def test_our_own_route_also_has_ogg_vorbis(server, voice):
    spoken = server.http.post("/v1/speak", json={"text": TEXT, "format": "ogg"}).json()
    with soundfile.SoundFile(io.BytesIO(base64.b64decode(spoken["audio"]))) as file:
        assert file.subtype == "VORBIS"
        assert np.corrcoef(file.read(), voice.speak(TEXT).samples)[0, 1] > 0.95
