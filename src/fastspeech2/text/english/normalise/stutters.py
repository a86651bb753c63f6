"""A stutter, whose first letters are a sound and not their names: W-what, so-o-o."""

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


def _drawn_out(match: Match) -> str | None:
    word = (match[1] + match[3]).lower()
    return word if len(word) > 1 and (look_up(word) or not match[3]) else None


RULES = [
    Rule(
        [WORD],
        r"(?=\w{1,9}-[a-z])([A-Za-z]{1,8}([a-z]))(?:(?:-\2){2,9}|(?<=[aeiou])-\2(?![\w-]))([a-z]{0,6})",
        _drawn_out,
        unless=r"[\w-]",
    ),
    Rule(
        [WORD],
        r"(?=\w{1,3}-)(?i:(?P<sound>[b-df-hj-np-tv-z]{1,3}|[aeiou]|wha|tha)-(?:(?P=sound)-|\w-){0,4}"
        r"(?=(?P=sound)))(?P<word>[A-Za-z]{2,20}(?:'[a-z]{1,2})?)(?!\w)",
        _stutter,
        unless=r"[\w-]",
    ),
]
