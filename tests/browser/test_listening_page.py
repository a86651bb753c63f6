"""The page on which a rater takes a listening test."""

import csv

import numpy as np
import pytest

from fastspeech2.audio import files

pytestmark = pytest.mark.slow


@pytest.fixture
def url(browser, tmp_path):
    from fastspeech2.evaluation import page
    from fastspeech2.evaluation.listening_key import SCALES

    sound = page.embed(files.encode(np.zeros(800, np.float32), 16_000, "wav"), "audio/wav")
    test = {"name": tmp_path.name + browser.name, "trials": [*map(list, "abcd")], "letters": "bcdf"}
    values = {"test": test, "audio": dict.fromkeys("abcd", sound), "scale": SCALES["mos"]}
    (path := tmp_path / "test.html").write_bytes(page.render("test.html", kind="mos", **values))
    browser.resize(1280, 760)
    browser.goto(path.as_uri())
    return path.as_uri()


def rate(browser, rating, clicks=1):
    browser.press("p")
    button = f"#scale [value='{rating}']:enabled"
    browser.pointer(browser.centre(button), *["down", "up"] * clicks)


def ratings(browser):
    browser.press("d")
    with browser.downloaded().open(newline="") as file:
        return [row["rating"] for row in csv.DictReader(file)]


def test_a_double_click_rates_one_trial(browser, url):
    for rating in (1, 2, 3, 4):
        rate(browser, rating)
    browser.press("Left", "Left", "Left")
    browser.shows("#place", "1 of 4")
    rate(browser, 5, clicks=2)
    assert ratings(browser) == ["5", "2", "3", "4"]


def test_a_second_tab_adds_to_the_ratings(browser, url):
    first = browser.new_tab()
    browser.goto(url)
    rate(browser, 1)
    rate(browser, 2)
    second = browser.switch_to(first)
    browser.expect("$('progress').value", 2)
    browser.press("Right", "Right")
    rate(browser, 3)
    browser.switch_to(second, close=True)
    browser.expect("$('progress').value", 3)
    browser.goto(url)
    assert ratings(browser) == ["1", "2", "3"]
