"""The text box, errors and warnings."""

import re

import pytest

pytestmark = pytest.mark.slow

CUES = "1\n00:00:00,200 --> 00:00:01,200\nGood day.\n\n2\n00:00:01,300 --> 00:00:02,300\nI am.\n"


def test_the_text_box_shows_a_page_beside_the_timeline(visit):
    paragraph = "It was late, and the rain had not let up since the morning. " * 6
    studio = visit("\n\n".join([paragraph] * 3))
    assert studio.js("$('#page').scrollHeight <= $('#page').clientHeight")
    for css in ("#page", "#timeline", "#inspector"):
        assert studio.box(css)["bottom"] <= 760


def test_text_stays_text_and_is_not_logged(visit, server):
    hostile = "<img src=x onerror=alert(1)>"
    studio = visit(f"Zanzibar said {hostile} and <b>left</b>.")
    studio.mentions("#copy", hostile)
    studio.click("Project")
    studio.mentions("#recent", hostile)
    studio.press("Escape")
    escaped = hostile.replace("<", "&lt;")
    studio.write(f'<speak>Zanzibar <sub alias="this">{escaped}</sub></speak>').choose(1)
    studio.mentions("#word-1", "img src=x")
    assert studio.js("$$('main img, #recent img, .word b, #copy b').length") == 0
    assert "zanzibar" not in server.log.lower()

    studio.write("🙂 🙂 One two three.")  # each is one character to the server, and two here
    studio.find("[aria-label=two] .label").click()
    assert studio.marked("selected") == ["two"]


def test_errors_are_shown_and_lose_nothing(studio):
    studio.drag(1, "energy", up=-10)
    edited = studio.label(1)
    studio.fill("#text", "I never said שלום.")
    studio.mentions("#warnings", "Said \"Hebrew text\" for 'שלום' in line 1")
    studio.mentions("#word-3", "שלום")
    assert studio.marked("warning") == ["שלום."]
    studio.fill("#text", "<speak>I never said</p>")
    studio.mentions("#error", "mismatched tag")
    studio.shows("#warnings", "")
    assert (studio.marked("warning"), studio.marked("error")) == ([], ["</p>"])
    studio.fill("#text", "")
    studio.find(".invitation")
    studio.shows("#error", "")

    studio.js("void (next.plan = () => Promise.reject(new TypeError()))")
    studio.fill("#text", "<speak>I never said <unknown>it</unknown>.</speak>")
    studio.mentions("#error", "The server cannot be reached")
    studio.click("Try again")
    studio.says(1, edited)
    studio.shows("#error", "")
    studio.mentions("#warnings", "unknown")
    assert studio.js("document.activeElement.id") == "timeline"

    busy = "Response.json({ error: { message: 'the queue is full' } }, { status: 429 })"
    studio.wait("$$('.word').every((one) => one.matches('.painted'))")
    studio.js(f"void (next.speak = async () => {busy})")
    studio.ask_for("Audio WAV")
    studio.mentions("#error", "The queue is full")
    studio.click("Try again")
    assert studio.downloaded().suffix == ".wav"


def test_an_error_is_shown_at_its_place(studio):
    tag = '<break time="soon"/>'
    text = "<speak>" + "One line.\n" * 60 + f"🙂 Wait {tag} here.\n" + "More.\n" * 60 + "</speak>"
    studio.fill("#text", text)
    studio.mentions("#error", "line 61")
    assert studio.marked("error") == [tag]
    studio.click("Show")
    field = "$('#text')"
    assert studio.js(f"{field}.value.slice({field}.selectionStart, {field}.selectionEnd)") == tag
    top = studio.js("[...CSS.highlights.get('error')][0].getBoundingClientRect().top")
    assert studio.box("#page")["top"] <= top < studio.box("#page")["bottom"]
    studio.press("Delete")
    assert (studio.marked("error"), studio.js("$('#error').hidden")) == ([], True)


def test_the_servers_checks_are_put_in_plain_words(studio):
    studio.fill("#pronunciation", "la " * 40)
    studio.press("Enter")
    studio.shows("#pronunciation-error", "a respelling may have 100 characters at most")
    studio.fill("#text", "a" * 50_001)
    studio.shows("#error-message", re.compile("^The text is longer .* several projects$"))


def test_an_edit_that_makes_a_cue_late_is_reported_until_it_is_undone(visit):
    studio = visit(CUES)
    studio.shows("#warnings", "")
    studio.choose(0)
    studio.press(*"p" * 9)
    late = r"cue at 0:00.2 ends 0.\d+ s late[\s\S]*cue at 0:01.3 starts (0.\d+) s late"
    studio.shows("#warnings", re.compile(late))
    assert studio.marked("warning") == ["Good day", "I am"]
    said = float(re.search(late, studio.js("$('#warnings').innerText"))[1])
    start = re.findall(r"00:00:([\d,]+) -->", studio.download("Captions SRT").decode())[-1]
    assert float(start.replace(",", ".")) - 1.3 == pytest.approx(said, abs=0.05)
    studio.click("Reset all")
    studio.shows("#warnings", "")


def test_captions_have_none_of_a_tables_signs(visit):
    captions = visit("| Name | Age |\n|---|--:|\n| Ann | 30 |").download("Captions SRT").decode()
    assert re.search(r"Name\W+Age", captions)
    assert not re.search(r"\||--[-:]", captions)
