import random
import re
from pathlib import Path

import pytest

from fastspeech2.corpus.transcript import words_of
from fastspeech2.errors import InputError
from fastspeech2.recorder.prompts import NAME, bundled, read_prompts
from fastspeech2.text.languages import BRITISH, code_for_training
from fastspeech2.text.symbols import GAPS

LINES = ["The kettle is on", "would you like some tea?", "Yes, I would."]
WRAPPED = """It was late, and the rain fell on the roofs of the town where
the baker lived with Dr. Hale, who had never liked the wet. Was the
door locked? Nobody could remember locking it."""


@pytest.fixture
def texts(tmp_path):
    def read(text, language="en", encoding="utf-8"):
        (path := tmp_path / "own.txt").write_bytes(text.encode(encoding))
        return [prompt.text for prompt in read_prompts(path, language)]

    return read


def sounds(prompts):
    return {re.sub(r"\d", "", symbol) for one in prompts for symbol in one.symbols} - {*GAPS}


@pytest.mark.parametrize("language", ["en", BRITISH, "de", "nl", "es", "fr", "it", "pt", "hi"])
def test_the_first_five_have_every_sound_a_question_and_a_short_reply(language):
    code = code_for_training(language)
    prompts = read_prompts(bundled(code), code)
    assert [one.text for one in prompts] == bundled(code).read_text("utf-8").splitlines()
    assert sounds(prompts[:5]) == sounds(prompts)
    assert prompts[1].text.endswith("?")
    assert len(prompts[2].text.split()) <= 3
    assert [one.text for one in prompts if one.spoken] == []


def test_the_first_two_in_english_have_all_of_its_phonemes():
    assert len(sounds(read_prompts(bundled("en"), "en")[:2])) == 39  # as ARPAbet has


def test_no_sentence_is_a_benchmarks():
    def plain(*paths):
        lines = (line for path in paths for line in path.read_text("utf-8").splitlines())
        return {re.sub(r"\W", "", line.lower()) for line in lines}

    benchmarks = plain(*(Path(__file__).parents[2] / "benchmarks").glob("*.txt"))
    assert benchmarks
    assert plain(bundled("en")) & benchmarks == set()


@pytest.mark.parametrize("label", ["", "{}. ", "{}) ", "- ", "  • ", "{:03}\t", "clip_{}|"])
@pytest.mark.parametrize(("end", "encoding"), [("\n", "utf-8"), (" \r\n\r\n", "utf-16")])
def test_a_list_as_people_type_it(texts, label, end, encoding):
    written = [label.format(number) + line for number, line in enumerate([*LINES, LINES[0]], 1)]
    assert texts(end.join(["---", *written]), encoding=encoding) == LINES


def test_prose_is_shown_a_sentence_at_a_time(texts):
    first, *rest = texts(WRAPPED)
    assert first == WRAPPED.replace("\n", " ").partition(" Was")[0]
    assert rest == ["Was the door locked?", "Nobody could remember locking it."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n...\n", "has no sentences"),
        ("Hi.\n\nHi, 你好.", r"line 3: cannot read \S+ \(.*\): only"),
    ],
)
def test_a_file_that_cannot_be_read_aloud_is_refused(texts, text, message):
    with pytest.raises(InputError, match=message):
        texts(text)


def test_any_text_gives_transcripts_with_safe_and_distinct_names(tmp_path):
    rng = random.Random(0)
    parts = "../a CON Yes yes. no? <b> </b> $5 [x](y) é - | \t \n \n # * ` \\ 1. ' \"".split(" ")
    (path := tmp_path / "own.txt").write_text(" ".join(rng.choices(parts, k=2000)), "utf-8")
    prompts = read_prompts(path, "en")
    assert len({one.name for one in prompts}) == len(prompts) > 50
    assert all(NAME.fullmatch(one.name) and words_of((one.text,), "en") for one in prompts)
