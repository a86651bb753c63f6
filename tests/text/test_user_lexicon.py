"""The user's lexicon, and its files."""

import pytest
from reading import said, sounds

from fastspeech2 import InputError, Lexicon

TOMATO = "T AH0 M AA1 T OW0"


def test_a_lexicon_changes_its_words_and_no_others():
    entries = {
        "Nguyen": "wɪn",
        "C++": "S IY1",
        "US": "Y UW1",
        "new york": "N UW1",
        "don": "D OW1 N",
    }
    lexicon = Lexicon(entries | {"Polish": "P OW1", "polish": "P AA1", "zorb": "K AH1 B"})
    text = "Dr. NGUYEN's C++ helps us in the US, New\nYork; don't polish Polish zorbs"
    found, usual = sounds(text, lexicon), sounds(text)
    assert {word: found[word] for word in found if found[word] != usual.get(word)} == {
        "NGUYEN's": "W IH1 N Z",
        "C++": "S IY1",
        "US": "Y UW1",
        "New\nYork": "N UW1",
        "polish": "P AA1",
        "Polish": "P OW1",
        "zorbs": "K AH1 B Z",
    }
    assert said("Mail nguyen@example.com", lexicon) == "mail nguyen at example dot com"
    assert sounds("[don](/D IY1/)", lexicon) == {"don": "D IY1"}


@pytest.mark.parametrize(
    "content",
    [
        f"tomato {TOMATO}\ncafé K AE1 F\n",
        f";;; mine\nTOMATO  {TOMATO}\nTOMATO(2)  T AA1\n\nCAFÉ  K AE1 F",
        f'My words\r\n\r\n"Word","Pronunciation"\r\n"tomato","{TOMATO}"\r\n,\r\ncafé,K AE1 F,\r\n',
        f"# mine\ntomato\t{TOMATO}  # British\ncafé\tk ae1 f",
        f"tomato; {TOMATO}\ncafe\u0301 = kæf",
        f'Notes;IPA;Word\n"a; b";{TOMATO};tomato\n;kæf;café',
        f"word   ipa\ntomato {TOMATO}\ncafé /kæf/",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lexicon_files(tmp_path, content, encoding):
    (tmp_path / "words").write_bytes(content.encode(encoding))
    found = sounds("Tomato café", Lexicon.load(tmp_path / "words"))
    assert found == {"Tomato": TOMATO, "café": "K AE1 F"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a EY1\nb B XX", "line 2.*'XX'"),
        ("van der vændɚ", "line 1.*two spaces"),
        ("lonely", "line 1.*needs"),
        ("a EY1\na AH0", "line 2.*already"),
    ],
)
def test_a_bad_lexicon_names_the_line(tmp_path, content, cause):
    (tmp_path / "words").write_text(content, "utf-8")
    with pytest.raises(InputError, match=cause):
        Lexicon.load(tmp_path / "words")
