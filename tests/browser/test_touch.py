"""A phone's screen, and a finger."""

import pytest

pytestmark = pytest.mark.slow

IS_STILL = "new Promise((done) => setTimeout((was) => done(was == scrollY), 80, scrollY))"


@pytest.fixture
def phone(visit):
    return visit(size=(360, 740))


def test_a_finger_drags_each_handle_of_the_selected_word(phone):
    phone.tap(*phone.centre("#word-2 .label"))
    phone.shows("#word-name", "said")
    phone.swipe(*phone.centre("#word-2 .handle.pitch"), up=40)
    phone.swipe(*phone.centre("#word-2 .handle.energy"), up=-24)
    phone.swipe(*phone.centre("#word-2 .handle.length"), right=40)
    phone.swipe(*phone.centre("#word-2 .handle.pause"), right=40)
    phone.expect("$('#word-2').dataset.edits", "pitch energy length pause")
    assert phone.js("scrollY") == 0
    phone.tap(*phone.centre("#reset-all"))
    phone.says(2, "said")


def test_a_scroll_edits_nothing_wherever_it_starts(phone):
    for css, right, up in [
        ("#word-2 .handle.pitch", 0, 0),  # the dot of a word that is not selected
        ("#word-1 .handle.pitch", -19, 19),  # just outside a handle
        ("#word-1 .handle.length", 0, 0),  # across a handle's axis
        ("#word-1 .handle.pause", 0, 0),
        ("#energy", -60, 0),
        ("#pitch", 0, 0),
    ]:
        before = phone.js(f"scrollTo(0, {100 if 'word' in css else 400}), scrollY")
        x, y = phone.centre(css)
        phone.swipe(x + right, y - up, right=12, up=60)
        if phone.name == "chromium":
            phone.wait(f"scrollY > {before}")
        assert phone.edited() == [], css
        phone.shows("#word-name", "never")
        phone.wait(IS_STILL)


def test_a_finger_slides_and_taps_a_slider(phone):
    phone.js("$('#energy').scrollIntoView({ block: 'center' })")
    phone.tap(*phone.centre("#energy"))
    phone.says(1, "never; Loudness −17 dB")
    phone.swipe(*phone.centre("#pitch"), right=(phone.box("#pitch")["width"] - 20) / 4, up=10)
    phone.expect("$('#pitch').value", "6")
    phone.js("$('#undo').click()")
    phone.says(1, "never; Loudness −17 dB")


def test_all_fits_a_finger_and_no_handle_covers_a_label(phone):
    controls = "$$('a, button, select, input, .handle, .word').filter((one) => one.offsetWidth)"
    assert min(phone.js(f"{controls}.flatMap((one) => [one.offsetWidth, one.offsetHeight])")) >= 44
    phone.js("$('#timeline').focus()")
    phone.press(*["Up"] * 24)
    label = phone.box("#word-2 .label")
    for control in ("pause", "pitch"):
        assert phone.box(f"#word-1 .handle.{control}")["top"] >= label["bottom"]
    phone.tap(label["left"] + 2, label["bottom"] - 2)
    phone.shows("#word-name", "said")

    for width in (360, 320):
        phone.resize(width, 640)
        assert phone.js("document.documentElement.scrollWidth") <= width
        for first, last in [("#voice", "#download"), ("#restart", "#redo")]:
            assert phone.box(first)["y"] == phone.box(last)["y"]
