import re

import pytest

from fastspeech2.text.english import lexicon
from fastspeech2.text.english.pronounce import is_guess, pronounce
from fastspeech2.text.reader import read


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Please ~re-enter it.", "R IY"),
        ("Tap to ~resend it.", "R IY S EH N D"),
        ("The ~gpu is hot.", "JH IY P IY Y UW"),
        ("Both ~gpus are hot.", "JH IY P IY Y UW Z"),
        ("Install the ~cli first.", "S IY EH L AY"),
        ("Open the ~xdga file.", "EH K S D IY JH IY EY"),
        ("Set the ~dtype first.", "D IY T AY P"),
        ("He was ~takin' it.", "T EY K IH N"),
        ("Stop ~focussing.", "F OW K AH S IH NG"),
        ("Ask ~Lundh.", "L AH N D"),
        ("~Use social media to reach them.", "Y UW Z"),
        ("A chicken ~quesadilla.", "K EY S AH D IY Y AH"),
        ("A neat ~segue.", "S EH G W EY"),
        ("His ~fiancée flies.", "F IY AA N S EY"),
        ("A week in ~Oaxaca.", "W AH HH AA K AH"),
        ("Two ~cyclones came.", "S AY K L OW N Z"),
        ("He ~bailed out.", "B EY L D"),
        ("They ~read maps daily.", "R IY D"),
        ("He ~read maps daily.", "R EH D"),
    ],
)
def test_a_word_is_pronounced(sentence, expected):
    words = read(sentence.replace("~", ""))
    word = next(word for word in words if word.span[0] == sentence.index("~"))
    assert re.sub(r"\d", "", " ".join(word.symbols[:-1])).split(" _")[0] == expected


@pytest.mark.parametrize(
    "pair",
    """nooo=no gooo=go goood=good pleeease=please okaaay=okay yess=yes heyyy=hey hellooo=hello
    seee=see reeeallly=really dont=don't youre=you're ive=i've""".split(),
)
def test_a_hasty_spelling_is_said_as_its_word(pair):
    typed, meant = pair.split("=")
    assert pronounce(typed) == pronounce(meant)


def test_guesses_are_told_from_known_words():
    assert all(map(is_guess, ["zorblat", "zorblat's", "zorblattin'", "xdga"]))
    assert not any(map(is_guess, ["cat", "dragonfruit's", "walkin'", "gpu", "sooo", "tom'll"]))


def test_the_initialisms_are_sorted_for_the_search():
    assert all(map(lexicon.is_initialism, lexicon.INITIALISMS.read_text().split()))
