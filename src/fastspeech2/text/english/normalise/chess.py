"""The moves of a game of chess."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.letters import spell
from fastspeech2.text.english.normalise.rule import DIGIT, WORD, Match, Rule, table

PIECES = table("K king, Q queen, R rook, B bishop, N knight, x takes")
MOVE = r"(?:[KQRBN][a-h1-8]?x?|[a-h]x)?[a-h][1-8](?!\w)"
# A move follows its number, or the other player's move.
BEFORE_MOVE = rf"(?<![\w.])\d{{1,3}}\.(?:\.\.)?(?:(?:{MOVE}|O-O(?:-O)?)[+!?]{{0,3}} )?"


def _move(match: Match) -> str:
    said = (PIECES.get(sign) or spell(sign) or numbers.digits(sign) for sign in match[1])
    return " ".join(said) + " check" * bool(match[2])


RULES = [
    Rule(
        [DIGIT],
        rf"(\d{{1,3}})\.(?:\.\.)?(?={MOVE}|O-O)",
        lambda m: numbers.number(m[1]),
        unless=r"[\w.]",
    ),
    Rule(["o"], r"O-O(?:-O)?", lambda m: "castles" + " long" * (len(m[0]) > 3), BEFORE_MOVE),
    Rule([WORD], rf"({MOVE})(\+)?", _move, BEFORE_MOVE),
]
