"""Warnings and errors may quote a client's text, so they go to that client and never to the log."""

import fixed
import pytest
from servers import Home, Socket, serve
from wyoming.tts import Synthesize

from fastspeech2.server.errors import api_error_for

# A text that draws a warning from each package, and a part of that warning.
WARNED = {
    "text": ("Quokka 你", "skipped '你'"),
    "text.markup": ("<speak><quokka/>Hi</speak>", "<quokka> has no effect"),
    "score": (
        "1\n00:00:01,000 --> 00:00:01,100\nQuokka does not fit this cue.",
        "does not fit its",
    ),
    "speech": ('<speak><voice name="quokka">Hi</voice></speak>', "speaks for 'quokka'"),
}
REFUSED = "<speak>Hi</quokka>"


def warnings_of(server, **body):
    return " ".join(server.http.post("/v1/speak?quokka", json=body).json()["warnings"])


@pytest.mark.slow
def test_no_text_reaches_the_log(tmp_path):
    import toys  # it imports onnx

    toys.voice_file(pitch="none", generator="wavenet").save(tmp_path / "flat.voice")
    with serve("--unreadable", "skip", "--voice", fixed.VOICE, tmp_path / "flat.voice") as server:
        for text, warning in WARNED.values():
            assert warning in warnings_of(server, text=text)
        from_inference = warnings_of(server, text="Quokka", voice="flat", pitch=3)
        assert "without pitch" in from_inference
        for text in [REFUSED, *(text for text, _ in WARNED.values())]:
            server.http.post("/v1/speak?quokka", json={"text": text})
            server.http.post("/v1/plan", json={"text": text, "unreadable": "error"})
            with Socket(server).ready() as ws:
                ws.send("text", text)
                ws.send("flush")
                ws.read_to("flushed")
            with Home(server) as wyoming:
                wyoming.send(Synthesize(text))
                wyoming.read_to("audio-stop", "error")
        server.http.get("/quokka")
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert "spoken with 1 warnings" in server.log
        secrets = "quokka", "你", "without pitch", "traceback"
        assert not any(secret in server.log.lower() for secret in secrets)


def test_a_crash_is_logged_without_its_message(caplog):
    secret = "quokka"
    with pytest.raises(KeyError) as caught:
        {}[secret]
    api_error = api_error_for(caught.value)
    assert (api_error.status, "KeyError" in caplog.text) == (500, True)
    assert secret not in caplog.text + api_error.message
