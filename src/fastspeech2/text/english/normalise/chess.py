"""The moves of a game of chess."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.letters import spell
from fastspeech2.text.english.normalise.rule import DIGIT, Match, Rule, table

SIGNS = table("K king, Q queen, R rook, B bishop, N knight, x takes, + check")
CASTLINGS = table("O-O castles, O-O-O castles long")
MOVE = r"((?:[KQRBN][a-h1-8]?x?|[a-h]x)?[a-h][1-8](?!\w)\+?|O-O(?:-O)?)"


def _move(written: str) -> str:
    said = (SIGNS.get(sign) or spell(sign) or numbers.digits(sign) for sign in written)
    return CASTLINGS.get(written) or " ".join(said)


def _turn(match: Match) -> str:
    """A move's number, the move, and any reply."""
    return " , ".join([numbers.number(match[1]), *map(_move, filter(None, match.groups()[1:]))])


RULES = [Rule([DIGIT], rf"(\d{{1,3}})\.(?:\.\.)?{MOVE}(?: {MOVE})?", _turn, unless=r"[\w.]")]
