import json

import fixed
import pytest

from fastspeech2 import InputError
from fastspeech2.score import project_file

TEXT = (fixed.DATA / "format-1.project.json").read_text("utf-8")  # as the studio saved it
PROJECT = json.loads(TEXT)


def test_format_1_gives_its_score_with_the_edits():
    score = project_file.read_score(TEXT, "it")
    assert [word.spoken for word in score.words] == ["ask", "seer shuh", "i", "did"]
    assert [one.speaker or score.speaker for one in score.sentences] == ["alto", "bass"]
    assert score.words[3].pause == PROJECT["edits"][1]["pause"]


def test_another_program_may_lay_it_out_again():
    again = json.dumps(PROJECT, indent=4, sort_keys=True).replace("\n", "\r\n")
    assert project_file.is_project(again)
    assert project_file.read_score(again, "it") == project_file.read_score(TEXT, "it")


@pytest.mark.parametrize("text", ['Call it "fastspeech2_project".', '{"sentences": []}', ""])
def test_a_text_or_a_score_is_no_project(text):
    assert not project_file.is_project(text)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"text": "Ask Sean."}, "has been changed since"),
        ({"edits": []}, "has been changed since"),
        ({"score": None}, "could not be spoken"),
        ({"score": PROJECT["score"] | {"speaker": 1}}, "speaker"),
        ({"fastspeech2_project": 2}, "format 2: upgrade"),
        ({"fastspeech2_project": "1"}, "damaged"),
    ],
)
def test_it_never_speaks_what_the_file_no_longer_says(change, cause):
    with pytest.raises(InputError, match=cause):
        project_file.read_score(json.dumps(PROJECT | change), "it")


@pytest.mark.parametrize("text", [TEXT[:500], f"```json\n{TEXT}```", f"// Take 2\n{TEXT}"])
def test_a_file_that_is_cut_short_or_added_to_is_refused(text):
    assert project_file.is_project(text)
    with pytest.raises(InputError, match="it is a damaged project"):
        project_file.read_score(text, "it")
