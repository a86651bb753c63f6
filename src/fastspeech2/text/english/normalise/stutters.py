"""A stutter, whose first letters are a sound and not their names: W-what."""

from fastspeech2.text.english.lexicon import look_up
from fastspeech2.text.english.normalise.rule import WORD, Match, Rule

# Words that begin with a letter's name, as in "t-test".
LETTERED = frozenset(
    """ball band bar beam boy cell cells clamp class corp day edition factor file files gauge level
    shape shaped series section spot suite tail test tests tube type value""".split()
)


def _stutter(match: Match) -> str | None:
    word = match["word"].lower()
    is_word = look_up(word) or word.endswith("'s") or match["word"].istitle()
    return word if is_word and word not in LETTERED else None


RULES = [
    Rule(
        [WORD],
        r"(?=\w{1,3}-)(?i:(?P<sound>[b-df-hj-np-tv-z]{1,3}|[aeiou]|wha|tha)-(?:(?P=sound)-|\w-){0,4}"
        r"(?=(?P=sound)))(?P<word>[A-Za-z]{2,20}(?:'[a-z]{1,2})?)(?!\w)",
        _stutter,
        unless=r"[\w-]",
    ),
]
