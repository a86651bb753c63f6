"""What the neighbouring words tell a rule."""

from fastspeech2.text.english.normalise.rule import CLOSERS, GOES_ON, Match, ahead, behind

DETERMINERS = frozenset("a an the this that my your his her its our their each every".split())
# Words that are neither names nor nouns.
FUNCTION_WORDS = DETERMINERS | frozenset(
    """about above according across after again against ago ahead all almost along already also
    although always am among and another any anyone anything apart apiece are around as at away
    back be because been before behind being below besides between both but by can could despite
    did does down during either even ever everyone everything few finally for from had has have he
    here how however i if in instead into is it just last later less let many maybe me meanwhile
    might more most much must near neither never next no nobody none nor not nothing now of off
    often oh okay on once one only onto or other otherwise out over per perhaps please plus several
    shall she should since so some someone something sometimes soon still such than thanks them
    then there therefore these they those though through thus to today together tomorrow tonight
    too toward towards two under unless until up upon us was we well were what when where whether
    which while who whose why with within without would yes yesterday yet you""".split()
)
COMMANDS = (
    "add ask bring call check click do don't get give go keep make see take tell try turn use"
)
SENTENCE_OPENERS = frozenset(word.capitalize() for word in [*FUNCTION_WORDS, *COMMANDS.split()])
# After one of these, a letter is a label: plan B.
LABELS = frozenset(
    """annex answer appendix avenue block building category choice class column company concourse
    drive exhibit factor figure flu gate gen generation grade group hepatitis influenza item letter
    level line list lot model option panel part phase plan planet platform point room row schedule
    section series side size step table team terminal tier track type unit variant version vitamin
    wing zone""".split()
)
# These follow a measure without being what it describes.
EXTENTS = frozenset(
    """available bigger deep east extra faster free high higher larger left long longer lower max
    north overnight remaining right shorter smaller south tall taller thick thicker total west
    wide wider worth""".split()
)
MONTHS = """january february march april may june july august september october november
december""".split()
COUNTS = "one two three four five six seven eight nine ten twelve several".split()
IRREGULAR_PLURALS = frozenset("people men women children feet cattle sheep staff personnel".split())


def word_before(match: Match) -> str:
    """The word before, if only a space lies between."""
    found = behind(match, r"(?<![\w'])'?([A-Za-z][A-Za-z']*+) ")
    return found[1] if found else ""


def word_after(match: Match) -> str:
    found = ahead(match, r" ([A-Za-z]{1,30}(?:'[A-Za-z]{1,2})?)")
    return found[1] if found else ""


def is_name(word: str) -> bool:
    """Whether a word's capital is not explained by its opening a sentence."""
    stem = word if word == "Don't" else word.partition("'")[0]
    return word[:1].isupper() and stem not in SENTENCE_OPENERS


def is_plural(word: str) -> bool:
    regular = word.islower() and word.endswith("s") and not word.endswith(("ss", "us", "is", "'s"))
    return word in IRREGULAR_PLURALS or (regular and word not in FUNCTION_WORDS)


def may_be_noun(word: str) -> bool:
    """Whether the word after a measure can be the thing that it describes."""
    is_other = word in FUNCTION_WORDS or word in EXTENTS or word.endswith(("ed", "ly"))
    return bool(word) and not is_other


def name_follows(match: Match) -> bool:
    return is_name(word_after(match)) or bool(ahead(match, r" [A-Z]\."))


def goes_on(match: Match) -> bool:
    """Whether the sentence continues after a full stop that is often followed by a name."""
    return bool(ahead(match, GOES_ON)) or name_follows(match)


def is_modifier(match: Match, amount: str = "") -> bool:
    """Whether a measure describes the noun after it, and so is singular: a 5 km run.

    `amount` is a pattern for what of the measure lies before the match.
    """
    noun = word_after(match).lower()
    if noun in EXTENTS:  # a 6 ft tall man
        return bool(behind(match, rf"\b[Aa]n? {amount}"))
    if noun in FUNCTION_WORDS or not (noun or ahead(match, "-[a-z]")):
        return False
    before = behind(match, rf"\b(?:([Aa]n?) )?([A-Za-z'-]+)(,?) {amount}")
    if not before:
        return False
    article, word, comma = before.groups()
    if article and word not in FUNCTION_WORDS:  # an adjective between: a new $5 bill
        return not is_plural(noun) and not noun.endswith(("ed", "ly"))
    if comma:
        return False
    if word.lower() in COUNTS or (word.endswith("'s") and is_name(word)):  # Acme's $5 fee
        return may_be_noun(noun)
    return word.lower() in DETERMINERS - {"her", "that"}


def ends_phrase(match: Match) -> bool:
    return bool(ahead(match, rf"{CLOSERS}(?:[.,;:?!)\]]|(?! )\s|\s*+\Z)"))
