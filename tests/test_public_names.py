"""The names that users' programs rely on. Adding one is free, and removing one breaks them."""

import inspect
import re
from dataclasses import fields
from importlib.metadata import metadata
from unittest.mock import Mock

import pytest

import fastspeech2
from fastspeech2 import Lexicon, Voice
from fastspeech2.cli import main
from fastspeech2.server import app
from fastspeech2.server.access import Access
from fastspeech2.speech.options import Keywords, Options

OPTIONS = """speaker speed pitch pitch_range energy variation seed like duration sentence_pause
    lexicon unreadable input_format"""
TEXT_FLAGS = """-i --input --score --input-format --encoding --voice --speaker --lexicon
    --unreadable --speed --pitch --pitch-range --energy --variation --seed --like --duration
    --sentence-pause --cast -o --output"""
FLAGS = {
    "say": f"""{TEXT_FLAGS} --format --sample-rate --timestamps --mel --vocoder --split --threads
        --device --loudness --bitrate --chapters --dry-run""",
    "plan": f"{TEXT_FLAGS} --plot",
    "voices": "--help",
    "train": """--language --from -o --output --overwrite --preset --config --set --device
        --alignments --minutes --steps --about --licence --accent --sex --transcript
        --recogniser""",
    "record": "--language --sentences --encoding --port --no-browser",
    "cut": "--language --accent --from -o --output --transcript --recogniser --encoding",
    "check": "--language --accent --from",
    "align": "--language --from -o --output --against --overwrite",
    "evaluate": "-o --output --overwrite --clips --speaker --json --no-report --no-judges",
    "vocoder": "--config -o --output --overwrite",
    "listen": "-o --output --overwrite --clips --speaker --test --no-recordings",
    "ratings": "--json",
    "serve": """--host --port --wyoming-port --wyoming-host --voice --lexicon --unreadable --api-key
        --allow-unauthenticated --allow-origin --max-characters --max-seconds --max-requests
        --threads --workers --no-zeroconf""",
    "piper": """--model --output_file --output-file --output_dir --output-raw --speaker
        --length_scale --sentence_silence --volume --json-input""",
}


def missing(names, among):
    return set(names.split()) - set(among)


def parameters(function):
    return list(inspect.signature(function).parameters)


def test_the_exports():
    assert fastspeech2.__all__ == ["FLUSH", "InputError", "Lexicon", "Score", "Speech", "Voice"]
    assert not missing(" ".join(fastspeech2.__all__), dir(fastspeech2))


def test_voice_and_lexicon(fixed_voice):
    names = "speak stream astream plan speak_batch speakers symbols language sample_rate card"
    assert not missing(names, dir(fixed_voice))
    assert parameters(Voice.load)[:4] == ["voice", "threads", "device", "vocoder"]
    for method in (Voice.speak, Voice.stream, Voice.speak_batch):
        assert not missing("sample_rate mel sound", parameters(method))
    assert not missing(OPTIONS, Keywords.__annotations__)
    assert [field.name for field in fields(Options)] == list(Keywords.__annotations__)
    assert parameters(Lexicon)[:2] == ["entries", "language"]
    assert parameters(Lexicon.load)[:2] == ["path", "language"]


def test_speech(fixed_voice):
    speech = fixed_voice.speak('<speak>Hi <mark name="a"/> you.</speak>')
    assert not missing("samples sample_rate duration mel save encode save_timestamps", dir(speech))
    assert not missing("text span spoken phonemes start end phoneme_times", dir(speech.words[0]))
    assert speech.marks[0]._fields == ("name", "time")


def test_score(fixed_voice):
    score = fixed_voice.plan("Hi.")
    word = score.words[0]
    assert not missing("speaker accent sentences adjust save load to_json from_json", dir(score))
    assert not missing("lead words rest speaker accent delay start adjust", dir(score.sentences[0]))
    assert not missing("text span spoken phonemes caption pause marks adjust emphasize", dir(word))
    assert not missing("symbol duration pitch energy adjust", dir(word.segments[0]))
    assert not missing("speed pitch pitch_range energy", parameters(score.adjust))


def test_the_bundled_voice_and_its_speakers():
    assert not missing("af_heart am_michael af_bella bf_emma", Voice.load("en").speakers)


@pytest.mark.parametrize("command", FLAGS)
def test_commands_and_their_flags(capsys, command):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert not missing(FLAGS[command], re.findall(r"(?<!\S)--?[\w-]+", capsys.readouterr().out))


def test_the_extras():
    assert not missing(
        "books espeak evaluate livekit pipecat plot ray serve train",
        metadata("fastspeech2").get_all("Provides-Extra"),
    )


def test_the_routes():
    served = app.build(Mock(), Access())
    paths = served.openapi()["paths"]
    found = [f"{method}:{path}" for path in paths for method in paths[path]]
    assert not missing("post:/v1/audio/speech post:/v1/plan post:/v1/speak", found)
    assert not missing(
        "get:/v1/audio/voices get:/v1/audio/models get:/v1/models get:/health", found
    )
    assert served.url_path_for("stream") == "/v1/stream"
