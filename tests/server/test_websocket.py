import json
import random

import pytest
from servers import Socket, until
from websockets.exceptions import ConnectionClosed

TEXT = "Dr. Lee paid $3.50 on Jan. 5. Was it **enough**? It was, she said.\n\nThen she left."


@pytest.mark.parametrize("seed", range(3))
def test_fragments_give_the_audio_and_times_of_the_whole(server, voice, seed):
    cuts = sorted(random.Random(seed).sample(range(len(TEXT)), 25))
    speaker = voice.speakers[-1]
    speech = voice.speak(TEXT, speaker=speaker, variation=1, sample_rate=16_000)
    with Socket(server, f"voice={speaker}&variation=1&sample_rate=16000") as socket:
        sound = {"voice": speaker, "format": "pcm", "sample_rate": 16_000}
        assert socket.next() == {"type": "ready"} | sound
        for _ in range(2):  # times and spans count from the last flush
            for start, end in zip([0, *cuts], [*cuts, None], strict=True):
                socket.send("text", TEXT[start:end])
                server.requests()  # so that most fragments are read alone
            socket.send("flush")
            audio, events = socket.read_to("flushed")
            assert audio == speech.encode("pcm")
            assert 2 * sum(event["samples"] for event in events) == len(audio)
            words = [word for event in events for word in event["words"]]
            assert [(w["text"], tuple(w["span"]), w["start"], w["end"]) for w in words] == [
                (w.text, w.span, w.start, w.end) for w in speech.words
            ]


def test_loudness(server, voice):
    with Socket(server, "loudness=-16").ready() as socket:
        socket.send("text", "It was enough, she said.")
        socket.send("flush")
        audio, _ = socket.read_to("flushed")
    assert audio == voice.speak("It was enough, she said.").encode("pcm", loudness=-16)


def test_many_open_brackets_are_read_as_in_the_whole(voice):
    fragments = ["One. Two ", *["[a "] * 12, "] three. Four. ", "Five."]
    words = [word.text for chunk in voice.stream(fragments) for word in chunk.words]
    assert words == [word.text for word in voice.plan("".join(fragments)).words]


def test_a_sentence_is_spoken_before_the_text_ends_and_a_flush_speaks_the_rest(server):
    with Socket(server).ready() as socket:
        socket.send("text", "Let me see. It is ")
        assert [word["text"] for word in socket.next()["words"]] == ["Let", "me", "see"]
        socket.send("flush")
        _, (event,) = socket.read_to("flushed")
        assert [word["text"] for word in event["words"]] == ["It", "is"]
        socket.send("flush")
        assert socket.read_to("flushed") == (b"", [])


def test_an_interruption_drops_all_that_waits_and_nothing_after_it(server, voice):
    with Socket(server).ready() as socket:
        for _ in range(3):
            socket.send("text", "This goes on and on. " * 300)
            socket.send("flush")
        assert socket.next()["type"] == "audio"
        socket.send("interrupt")
        socket.send("text", "Yes?")
        socket.send("flush")
        _, events = socket.read_to("interrupted")
        assert {event["type"] for event in events} <= {"audio"}
        assert socket.read_to("flushed")[0] == voice.speak("Yes?").encode("pcm")
        socket.send("text", "Half a sent")
        socket.send("interrupt")
        assert socket.read_to("interrupted") == (b"", [])
        until(lambda: server.requests() == 0)


def test_ssml_gives_its_marks_in_telephone_sound(server, voice):
    text = '<speak>One. <mark name="here"/>Two. Three.</speak>'
    speech = voice.speak(text, sample_rate=8000)
    with Socket(server, "format=ulaw").ready() as socket:
        socket.send("text", text[:30])
        socket.send("text", text[30:])
        socket.send("flush")
        audio, events = socket.read_to("flushed")
    assert audio == speech.encode("ulaw")
    assert [mark for event in events for mark in event["marks"]] == [speech.marks[0]._asdict()]


def test_a_bad_text_ends_only_its_own_utterance(server, voice):
    with Socket(server, "unreadable=error").ready() as socket:
        socket.send("text", "Say 你. Then more ")
        assert "cannot read" in socket.next()["error"]["message"]
        for text in ("of the same.", "Fine."):
            socket.send("text", text)
            socket.send("flush")
        assert socket.read_to("flushed") == (b"", [])
        assert socket.read_to("flushed")[0] == voice.speak("Fine.").encode("pcm")


def test_what_is_skipped_on_request_is_reported(server):
    with Socket(server, "unreadable=skip").ready() as socket:
        socket.send("text", "你")
        socket.send("flush")
        audio, (event,) = socket.read_to("flushed")
    assert (audio, event["type"], "skipped '你'" in event["message"]) == (b"", "warning", True)


@pytest.mark.parametrize(
    ("query", "message", "cause"),
    [
        ("voice=/etc/hostname", None, "no voice"),
        ("speed=9", None, "speed"),
        ("speed=nan", None, "speed"),
        ("like=a.wav", None, "like"),
        ("sample_rate=1", None, "sample rate"),
        ("", "Hello", "not JSON"),
        ("", b"\xff", "not JSON"),
        ("", "[" * 9999, "not JSON"),
        ("", '{"type": "speak"}', "'flush'"),
        ("", '{"type": "flush", "text": "Hi"}', "takes no text"),
        ("", json.dumps({"type": "text", "text": "a " * 25_001}), "50,000 characters"),
    ],
    ids=range(11),
)
def test_a_broken_protocol_is_named_and_closed(server, query, message, cause):
    with Socket(server, query) as socket:
        if message:
            socket.ready().connection.send(message)
        assert cause in socket.next()["error"]["message"]
        with pytest.raises(ConnectionClosed, match="1008"):
            socket.next()
