"""/v1/plan and /v1/speak, and the voices and lexicon that a server is started with."""

import base64
import io
import json
from dataclasses import replace
from functools import partial

import fixed
import pytest
import soundfile
from servers import serve

from fastspeech2 import InputError, Score
from fastspeech2.server.scheduler import LARGE_BODY_BYTES
from fastspeech2.server.voices import VoiceRegistry
from fastspeech2.voices import catalog
from fastspeech2.voices.catalog import BUNDLED

pytestmark = pytest.mark.slow

TEXT = "I read it. You read it, for $38!"
SUBTITLES = (
    "1\n00:00:01,000 --> 00:00:02,000\nHello there.\n\n2\n00:00:14,000 --> 00:00:15,000\nGo."
)
SHAPED = '<speak><prosody duration="3s">One. Two <mark name="m"/>three.</prosody> Four.</speak>'


@pytest.fixture(scope="module")
def server():
    """Its default is the fixed voice."""
    with serve("--voice", fixed.VOICE) as running:
        yield running


def post(server, path, **body):
    response = server.http.post(f"/v1/{path}", json=body)
    assert response.status_code == 200, response.text
    return response


def error_message(server, path, **body):
    response = server.http.post(f"/v1/{path}", json=body)
    assert response.status_code == 400
    return response.json()["error"]["message"]


def audio(response):
    return base64.b64decode(response.json()["audio"], validate=True)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, file = tmp_path_factory.mktemp("voices"), fixed.voice_file()
    replace(file, speakers=[replace(file.speakers[0], name="me")]).save(folder / "Nova.voice")
    alto, bass = file.speakers  # one is named as a bundled speaker is
    replace(file, speakers=[alto, replace(bass, name="am_michael")]).save(folder / "pair.voice")
    (folder / "words.txt").write_text("zorblax\tK AE1 T\n")
    return folder


@pytest.mark.parametrize("text", [TEXT, SUBTITLES, SHAPED])
def test_a_plan_is_the_librarys_and_speaks_as_the_text_does(server, fixed_voice, text):
    options = {"speed": 1.2, "variation": 1}
    plan = post(server, "plan", text=text, voice="fixed:bass", **options)
    assert plan.text == fixed_voice.plan(text, speaker="bass", **options).to_json()
    said = fixed_voice.speak(text, speaker="bass", **options).encode("wav")
    assert audio(post(server, "speak", score=plan.json())) == said
    assert audio(post(server, "speak", text=text, voice="fixed:bass", **options)) == said


def test_a_large_score_is_read_as_a_small_one_is(server, fixed_voice):
    score = fixed_voice.plan("Hello there, my friend. " * 30)
    body = f'{{"score": {score.to_json()}}}'
    assert len(body) > LARGE_BODY_BYTES
    send = partial(server.http.post, "/v1/speak", headers={"Content-Type": "application/json"})
    assert audio(send(content=body)) == fixed_voice.speak(score).encode("wav")
    assert send(content=body[:-1]).json()["error"]["code"] == "invalid_json"


def test_an_edited_score_comes_back_with_the_timestamps_of_the_library(
    server, fixed_voice, tmp_path
):
    score = fixed_voice.plan(SHAPED)
    score.words[1].adjust(pitch=3, speed=0.7)
    score.words[1].pause = 0.5
    speech = fixed_voice.speak(score, energy=-3)
    for kind in ("json", "srt", "vtt"):
        speech.save_timestamps(tmp_path / f"a.{kind}")
    for kind in ("srt", "vtt"):
        response = post(
            server, "speak", score=json.loads(score.to_json()), captions=kind, energy=-3
        )
        assert response.json()["captions"] == (tmp_path / f"a.{kind}").read_text()
    assert response.json()["timestamps"] == json.loads((tmp_path / "a.json").read_text())
    assert audio(response) == speech.encode("wav")


@pytest.mark.parametrize("rate", [8000, 22_050, 44_100])
@pytest.mark.parametrize("format", ["wav", "flac", "opus", "mp3"])
def test_other_sample_rates(server, fixed_voice, format, rate):
    response = post(server, "speak", text=TEXT, format=format, sample_rate=rate)
    samples, heard = soundfile.read(io.BytesIO(audio(response)))
    assert response.json()["sample_rate"] == rate
    assert format == "opus" or heard == rate
    wanted = fixed_voice.speak(TEXT).duration * heard
    if format == "mp3":  # the encoder's delay, and then whole frames
        frame = 1152 if rate >= 32_000 else 576
        wanted = -(-(wanted + 1105) // frame) * frame
    assert abs(len(samples) - wanted) <= 2


def test_telephone_sound(server, fixed_voice):
    said = fixed_voice.speak(TEXT, sample_rate=8000).encode("ulaw")
    assert audio(post(server, "speak", text=TEXT, format="ulaw")) == said
    assert "8000" in error_message(server, "speak", text=TEXT, format="ulaw", sample_rate=16_000)


def test_a_pronunciation_changes_only_its_own_word(server, fixed_voice):
    overrides = [{"word": 4, "phonemes": "/ɹuːd/"}, {"word": 7, "alias": "2 bucks"}]
    score = Score.from_json(post(server, "plan", text=TEXT, pronunciations=overrides).text)
    plain = fixed_voice.plan(TEXT)
    assert [word.text for word in score.words] == [word.text for word in plain.words]
    assert score.words[1].phonemes == plain.words[1].phonemes
    assert score.words[4].phonemes == ["R", "UW1", "D"]
    assert score.words[7].spoken == "two bucks"
    assert score.words[7].phonemes == "T UW1 B AH1 K S".split()
    assert score.words[7].segments[-1].symbol == "!"


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ({"word": 8, "alias": "x"}, "there is no word 8"),
        ({"word": 0}, "give phonemes or an alias"),
        ({"word": 0, "alias": "…"}, "it has no words"),
        ({"word": 0, "alias": "777777777777 " * 7}, "more than 30 words"),
        ({"word": 0, "alias": "你"}, "cannot read"),
        ({"word": 0, "phonemes": "QQ1"}, "not an ARPAbet symbol"),
    ],
)
def test_a_bad_pronunciation_is_named(server, override, cause):
    assert cause in error_message(server, "plan", text=TEXT, pronunciations=[override])


def test_a_sentence_that_pronunciations_lengthen_is_divided(server):
    overrides = [{"word": i, "phonemes": "T AA1 " * 30} for i in range(1, 40)]
    score = Score.from_json(post(server, "plan", text="a " * 40, pronunciations=overrides).text)
    assert len(score.words) == 40
    assert max(len(sentence.segments) for sentence in score.sentences) <= 201


def test_only_the_first_of_many_faults_is_looked_for(server):
    for sentences in ([{}] * 999, [{"words": [{"segments": [{"pitch": ["x"] * 999}] * 9}] * 9}]):
        with pytest.raises(InputError) as caught:
            Score.from_json(json.dumps({"format": 1, "speaker": "x", "sentences": sentences}))
        assert caught.value.__cause__.error_count() < 20
    keys = dict.fromkeys(map(str, range(20_000)), 0)
    assert "more than 100 keys" in error_message(server, "speak", text="Hi.", **keys)


def test_bad_requests_name_their_cause(server):
    score = post(server, "plan", text="Hi.").json()
    assert "a text or a score" in error_message(server, "speak", text="Hi.", score=score)
    assert "plan for bass" in error_message(server, "speak", score=score, voice="fixed:bass")
    assert "not on this server" in error_message(server, "speak", score=score | {"speaker": "x"})
    assert "nothing to say" in error_message(server, "speak", score=score | {"sentences": []})
    assert "is not a score" in error_message(server, "speak", score={})
    score["sentences"][0]["words"][0]["segments"][0]["symbol"] = "QQ"
    assert "'QQ' is not a phoneme" in error_message(server, "speak", score=score)
    score["sentences"][0]["rest"]["pitch"] = [-5, 1e308]
    assert "pitch must be" in error_message(server, "speak", score=score, pitch_range=2)
    assert "Warning" not in server.log
    for name in ("like", "lexicon", "vocoder", "spead"):
        assert name in error_message(server, "plan", text="Hi.", **{name: "x"})


def test_what_is_skipped_on_request_is_reported(server):
    body = {"text": "Say 你好 to him.", "unreadable": "skip"}
    (warning,) = post(server, "speak", **body).json()["warnings"]
    assert "'你好' at offset 4" in warning
    assert json.loads(post(server, "plan", **body).headers["x-warnings"]) == [warning]
    many = post(server, "plan", text="Say 你 again. " * 100, unreadable="skip")
    *named, rest = json.loads(many.headers["x-warnings"])
    assert rest == f"and {100 - len(named)} more"


def test_named_voices_and_a_lexicon_are_served(files, voice):
    voices = ["--voice", files / "Nova.voice", files / "pair.voice"]
    with serve(*voices, "--lexicon", files / "words.txt") as server:
        names = [one["id"] for one in server.http.get("/v1/audio/voices").json()["voices"]]
        bundled = [one.name for name in catalog.names() for one in catalog.entry(name).speakers]
        assert names == ["Nova", "pair:alto", "pair:am_michael", *bundled]
        for name, speaker in [
            (None, "me"),
            ("nova", "me"),
            ("pair", "alto"),
            ("cedar", "am_michael"),
        ]:
            score = Score.from_json(post(server, "plan", text="Zorblax", voice=name).text)
            assert (score.speaker, score.words[0].phonemes) == (speaker, ["K", "AE1", "T"])
        score = json.loads(score.to_json())
        assert "could be pair:am_michael, am_michael" in error_message(server, "speak", score=score)
        assert audio(post(server, "speak", score=score, voice="pair:am_michael"))
        for path in (files / "Nova.voice", "Nova.voice", BUNDLED / "en.voice", "../voices/en"):
            assert "no voice" in error_message(server, "plan", text="Hi.", voice=str(path))


def test_two_voices_cannot_have_one_name(files, tmp_path):
    (tmp_path / "nova.voice").write_bytes((files / "Nova.voice").read_bytes())
    with pytest.raises(InputError, match="two voices would be named 'nova'"):
        VoiceRegistry([str(files / "Nova.voice"), str(tmp_path / "nova.voice")])
