"""Edits stay with their words while the text changes, and a pronunciation moves no other word."""

import json
import re
from random import Random

import numpy as np
import pytest

from fastspeech2 import Score

pytestmark = pytest.mark.slow

CARET = "[$('#text').selectionStart, $('#text').selectionEnd]"


def raise_words(studio, *indices):
    for index in indices:
        studio.choose(index)
        studio.press("Up")


def type_slowly(studio, *keys):
    """So that the text is planned after each key."""
    for key in keys:
        studio.press(key)
        studio.drawn()


def test_edits_stay_with_their_words_in_a_new_version(visit, voice):
    studio = visit("The cat saw the dog and the bird.")
    for index, key in [(3, "Shift+Up"), (6, "Shift+Down")]:
        studio.choose(index)
        studio.press(key)
    studio.write("Today the old cat saw the dog and a fish near it, too.")
    studio.pick(f"fixed:{voice.speakers[1]}")
    studio.drawn().reload().says(5, "the; Loudness +1 dB")
    assert studio.edited() == [5]
    assert json.loads(studio.download("Score JSON"))["speaker"] == voice.speakers[1]


def test_typing_slowly_beside_a_word_or_in_it_keeps_its_edit(visit):
    studio = visit("I never said.")
    raise_words(studio, 1)
    studio.select_text(2)
    type_slowly(studio, "a", " ")
    assert studio.edited() == [2]
    studio.select_text(9)
    type_slowly(studio, "b")
    studio.reload().select_text(9)  # while the word is "neverb"
    type_slowly(studio, " ")
    assert studio.edited() == [2]
    studio.select_text(5)
    type_slowly(studio, "Backspace", "N")
    assert studio.js("$('#text').value") == "I a Never b said."
    assert studio.edited() == [2]


def test_edits_stay_with_repeated_words_and_move_with_a_cut(visit):
    studio = visit("🙂 No no no. Then she left.")
    raise_words(studio, 0, 4)
    studio.select_text(3)
    studio.js("document.execCommand('insertText', false, 'No no no. ')")
    assert studio.edited() == [3, 7]
    studio.select_text(23, 29)
    studio.press(*"So. S")
    assert studio.edited() == [3, 7]

    studio.select_text(13, 23)
    studio.press("Control+x")
    assert studio.edited() == [4]
    studio.select_text(3)
    studio.press("Control+v")
    assert studio.reload().edited() == [0, 7]
    assert studio.write("Where is she now?").edited() == []


def test_edits_go_with_a_copy_whose_original_is_deleted(visit):
    studio = visit("We ate. It was hot. ")
    raise_words(studio, 1, 4)
    studio.select_text(0, 8)
    studio.press("Control+c", "End", "Control+v")
    assert studio.edited() == [1, 4, 6]
    studio.select_text(0, 8)
    studio.press("Delete")
    assert studio.edited() == [2, 4]


def test_typing_anywhere_else_leaves_a_span_on_its_word(studio):
    random, text, span, steps = Random(0), "no no no", (3, 5), []
    for _ in range(500):  # with so few letters, only the caret tells what has changed
        low, high = random.choice([(0, span[0]), (span[1], len(text))])
        start = random.randint(low, high)
        end, added = min(start + random.randint(0, 2), high), random.choice(["", "n", "o", " no"])
        if end > start and added:
            continue
        growth = (len(added) - end + start) * (start <= span[0])
        text, span = text[:start] + added + text[end:], (span[0] + growth, span[1] + growth)
        steps.append([text, start + len(added), [*span]])
    spans = """import("./studio/typing.js").then(({ typed }) => {
      let state = { text: "no no no", spans: [[3, 5]], detached: [] };
      return arguments[0].map(([text, caret]) => (state = typed(state, text, caret)).spans[0]);
    })"""
    assert studio.js(spans, steps) == [span for *_, span in steps]


def test_undo_and_redo_put_the_caret_where_the_typing_was(studio):
    studio.select_text(8)
    studio.press(*"so ", "Control+z")
    assert studio.js(CARET) == [8, 8]
    studio.press("Control+Shift+z")
    assert studio.js(CARET) == [11, 11]
    studio.select_text(2, 7)
    studio.press("x", "Control+z")
    assert studio.js(CARET) == [2, 7]


def test_a_pronunciation_is_for_one_word_and_is_undone_from_its_field(visit):
    studio = visit("A tomato, a tomato.")
    studio.choose(3)
    studio.press("s", *"toe mah toe", "Enter")
    studio.mentions("#word-sounds", "M AA")
    score = Score.from_json(studio.download("Score JSON").decode())
    assert ["EY1" in word.phonemes for word in score.words[1::2]] == [True, False]

    studio.find("#pronunciation").send_keys("s")
    studio.press("Control+z")  # which takes back only what is half typed
    assert studio.js("$('#pronunciation').value") == "toe mah toe"
    studio.press("Control+z")
    studio.says(3, "tomato.")
    studio.mentions("#word-sounds", "EY1")
    assert studio.js("$('#pronunciation').value") == ""
    studio.press("Control+Shift+z")
    studio.mentions("#word-sounds", "M AA")

    studio.find("#pronunciation-kind").send_keys("P")
    studio.fill("#pronunciation", "T QQ")
    studio.press("Enter")
    studio.mentions("#pronunciation-error", "QQ")
    studio.says(3, "tomato.; said as toe mah toe")
    studio.fill("#pronunciation", "T UW1")
    studio.shows("#pronunciation-error", "")
    studio.press("Enter")
    studio.shows("#word-sounds", "T UW1")

    studio.write("Take a tomato, a tomato.")
    studio.shows("#word-sounds", "T UW1")
    studio.says(4, "tomato.; said as T UW1")

    # As a voice in another language plans.
    in_ipa = """new Response((await (await send()).text()).replaceAll('"EY1"', '"e1"'))"""
    studio.js(f"void (next.plan = async (send) => {in_ipa})")
    studio.click("Undo")
    studio.says(3, "tomato.; said as T UW1")
    studio.choose(1)
    studio.find("#pronunciation-kind").send_keys("P")
    studio.expect("$('#pronunciation').value", re.compile("^T .* M ˈe T "))


def test_a_pronunciation_moves_no_other_word(visit, voice):
    text = "Did Saoirse call you this morning?"
    studio = visit(text)
    scores = [Score.from_json(voice.plan(text).to_json())]
    for index, alias in [(1, "seer shuh"), (5, "evening")]:
        studio.respell(index, alias)
        scores.append(Score.from_json(studio.download("Score JSON").decode()))
        before, after = (score.words for score in scores[-2:])
        assert [i for i in range(6) if before[i] != after[i]] == [index]
        assert after[index].spoken == alias

    def median_pitch(word):
        return np.median([hertz for one in word.segments for hertz in one.pitch if hertz])

    old, new = (median_pitch(score.words[1]) for score in scores[:2])
    assert abs(12 * np.log2(new / old)) < 3  # it still belongs in the sentence


def test_a_slow_pronunciation_reaches_its_word_and_the_download(studio):
    with studio.slowly("plan") as asked:
        studio.fill("#pronunciation", "always")
        studio.press("Enter")
        asked()
        studio.choose(4)
        studio.select_text(0)
        studio.press(*"So ")
        studio.ask_for("Score JSON")
    assert Score.load(studio.downloaded()).words[2].spoken == "always"
    studio.shows("#word-name", "stole")
