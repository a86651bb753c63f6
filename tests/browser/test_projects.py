"""Work is kept in the browser, and moves through files."""

import json

import fixed
import numpy as np
import pytest
import soundfile

from fastspeech2 import Score
from fastspeech2.cli import main

pytestmark = pytest.mark.slow

TEXT = "$('#text').value"
TITLES = "$$('#recent b').map((one) => one.textContent).sort()"
IS_SAVED = """new Promise((done) => {
  indexedDB.open("fastspeech2").onsuccess = ({ target: { result } }) => {
    result.transaction("projects").objectStore("projects").count().onsuccess = () => done(true);
    result.close();
  };
})"""


def test_the_work_of_the_last_release_outlives_the_tab_and_the_browser(visit):
    edits = {"1": {"pitch": 2}, "2": {"pronunciation": {"alias": "yew"}}}
    words = {"words": ["I", "see", "you"], "places": [0, 2, 6]}
    studio = visit("I see you.", voice="fixed:bass", edits=edits, **words)
    assert studio.edited() == [1, 2]
    studio.choose(0)
    studio.press("Shift+Up")
    old = studio.new_tab()
    studio.switch_to(studio.switch_to(old), close=True)
    assert studio.reload().edited() == [0, 1, 2]

    studio.write("Now I see you.").js(IS_SAVED)
    studio.restart()
    assert studio.reload().edited() == [1, 2, 3]
    studio.says(3, "you.; said as yew")
    studio.shows("#voice b", "fixed:bass")


def test_two_tabs_do_not_overwrite_each_other(studio):
    studio.write("One.")
    first = studio.new_tab()
    assert studio.reload().js(TEXT) == "One."
    studio.write("Two.")
    second = studio.switch_to(first)
    assert studio.reload().js(TEXT) == "One."
    studio.write("One more.")
    studio.switch_to(second, close=True)
    assert studio.reload().js(TEXT) == "Two."

    studio.click("Project")
    studio.expect(TITLES, ["One more.", "Two."])  # and no copy for each reload
    studio.find("#recent li:has(.remove:not([hidden])) .choose").click()
    studio.says(1, "more.")
    studio.click("Project")
    studio.click("Delete Two.")
    studio.expect(TITLES, ["One more."])
    studio.click("New")
    studio.expect(TEXT, "")
    studio.click("Project")
    studio.expect(TITLES, ["One more."])


def test_a_browser_that_cannot_keep_the_work_says_so(studio):
    studio.js("void (IDBObjectStore.prototype.put = () => { throw new DOMException('full'); })")
    studio.write("Precious.")
    studio.mentions("#warnings", "not keeping your work")


def test_a_saved_project_is_opened_whole_and_spoken_by_say(visit, tmp_path):
    studio = visit("🙂 “Ask Saoirse.”\n\nI did.\n\nGood.")
    studio.choose(4)
    studio.pick("fixed:bass", "#paragraph-voice")
    studio.drawn()
    studio.respell(1, "seer shuh").choose(3)
    studio.press("Up", "Shift+Right", "Shift+Down", "p")
    studio.pick("fixed:bass", "#paragraph-voice")
    heard, labels = studio.audio()[0], [studio.label(i) for i in range(4)]
    path = studio.save()
    assert path.name == "ask-saoirse-i-did.project.json"

    for flag in ("-i", "--score"):
        output = tmp_path / f"{flag}.wav"
        assert main(["say", flag, str(path), "--voice", str(fixed.VOICE), "-o", str(output)]) == 0
        assert np.abs(soundfile.read(output)[0] - heard).max() < 2 / 32768

    visit().open_file(path)
    studio.says(3, labels[3])
    assert [studio.label(i) for i in range(4)] == labels
    assert np.array_equal(studio.audio()[0], heard)


def test_a_project_of_format_1_opens_even_if_its_text_was_changed_by_hand(studio, tmp_path):
    project = json.loads((fixed.DATA / "format-1.project.json").read_text("utf-8"))
    project["text"] = f"Well. {project['text']}"
    (path := tmp_path / "old.json").write_text(json.dumps(project), "utf-16")
    studio.open_file(path)
    studio.says(2, "Saoirse.”; said as seer shuh")
    assert studio.edited() == [2, 4]
    score = Score.from_json(studio.download("Score JSON").decode())
    assert [sentence.speaker for sentence in score.sentences] == [None, None, "bass"]


def test_work_that_cannot_be_spoken_can_still_be_saved(studio, fails):
    studio.js("$('#timeline').focus()")
    studio.press("Up")
    studio.select_text(0)
    studio.press(*"<speak></p>", "Control+s")
    path = studio.downloaded()
    assert json.loads(path.read_bytes())["edits"] == [
        {"span": [13, 18], "word": "never", "pitch": 0.5}
    ]
    assert "could not be spoken" in fails("say", "-i", path, "-o", path.with_suffix(".wav"))


def test_an_opened_score_keeps_its_delivery_where_the_text_is_unchanged(studio, voice, tmp_path):
    text = '<speak>It is $5. <voice name="bass">Is it?</voice> Yes <s>it is</s></speak>'
    score = voice.plan(text, variation=1, speed=1.3)
    score.save(path := tmp_path / "take.json")
    studio.open_file(path)
    studio.says(2, "$5.")
    assert np.abs(studio.reload().audio()[0] - voice.speak(score).samples).max() < 2 / 32768

    studio.select_text(5)
    studio.press(*" not")
    changed = Score.from_json(studio.download("Score JSON").decode())
    assert [word.text for word in changed.words[:4]] == ["It", "is", "not", "$5"]
    kept = [[one.segments for one in it.sentences[1:]] for it in (changed, Score.load(path))]
    assert kept[0] == kept[1]
    assert changed.sentences[1].speaker == "bass"


def test_a_text_opens_as_it_was_saved_and_a_bad_file_loses_nothing(studio, voice, tmp_path):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        (path := tmp_path / "text.txt").write_bytes(f"Café\r\n{encoding}".encode(encoding))
        studio.open_file(path)
        studio.expect(TEXT, f"Café\n{encoding}")

    project = {"fastspeech2_project": 1, "text": "Hi."}
    score = json.loads(voice.plan("Hi.").to_json())
    for content, cause in [
        ("Café".encode("cp1252"), "is not UTF-8 text"),
        (b'{"sentences": [', "is damaged"),
        ([1], "is neither a project nor a Score"),
        (project | {"fastspeech2_project": 2}, "is in project format 2: upgrade"),
        (project | {"edits": [{"word": "Hi", "span": [0, 2], "pitch": 99}]}, "gives “Hi” a pitch"),
        (score | {"speaker": "nobody"}, "has the speaker nobody"),
        (score | {"sentences": [{"words": [{}]}]}, "is damaged"),
    ]:
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        (path := tmp_path / "bad.json").write_bytes(data)
        studio.open_file(path)
        studio.mentions("#error", f"The file bad.json {cause}")
    assert studio.js(TEXT) == "Café\nutf-16"
