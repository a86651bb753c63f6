"""Web and mail addresses, file names and hashes: text in which every character counts."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.lexicon import look_up
from fastspeech2.text.english.normalise import words
from fastspeech2.text.english.normalise.letters import spell
from fastspeech2.text.english.normalise.rule import Match, Rule, compiled, table

MARKS = table(
    r""". dot, / slash, \ backslash, : colon, - dash, _ underscore, @ at, ? question mark,
    = equals, & and, # hash, % percent, + plus, ~ tilde"""
)
ENDINGS = """com org net edu gov mil info biz io ai app dev co uk ca de fr au eu tv fm ly txt md pdf
docx? xlsx? pptx? csv json ya?ml toml xml html? css js ts py rs cpp sh exe zip tar gz png jpe?g gif
svg mp[34] wav log ini cfg conf""".split()
SPELLED = frozenset("ai api au ca de edu eu id io ini ly os py ui uk url usr".split())
RUN = r"[A-Za-z\d./\\:_@?=&#%+~-]"
MAX_RUN_CHARACTERS = 150  # seen on each side. A longer run is not prose, whatever it holds.
ADDRESS = (
    rf"://|\bwww\.|\w@[\w-]+\.[A-Za-z]|\w\.(?:{'|'.join(ENDINGS)}|AI|COM|IO|JS|ORG)\b|[^\W_]_[^\W_]"
    r"|^[~.]{0,2}/[\w.-]+/[\w.]|^~/|^[A-Z]:\\|localhost:|^\d+\.\d+\.\d+\.\d+[:/]"
    r"|^(?i:doi:)?10\.\d{4,5}/\w|^(?:\d+\.){3}x"
)
# Letters and digits that take turns too often to be words and numbers.
HASH = (
    r"#[\da-fA-F]{6}\W*$|"
    r"(?:^|[#:=])(?![Ss]\d\d?[Ee]\d)(?:0x[\da-fA-F]{2}|0[ob]\d\d|(?=[\da-f-]{6,}\W*$|[A-Z\d-]{6,}\W*$|\w{16})(?!\d+-\d+-\d+T)"
    r"[A-Za-z\d-]*?(?:\d[A-Za-z]+\d+[A-Za-z]|[A-Za-z]\d+[A-Za-z]+\d|\d[A-Za-z]+\d{3}))"
)


def _run_around(text: str, position: int) -> tuple[str, str]:
    run = compiled(f"{RUN}+")
    before = run.match(text[max(position - MAX_RUN_CHARACTERS, 0) : position][::-1])
    after = run.match(text, position, position + MAX_RUN_CHARACTERS)
    return before[0][::-1] if before else "", after[0] if after else ""


def rules_at(text: str, position: int) -> list[Rule]:
    """The rules that come before all others at this place: none in prose."""
    before, after = _run_around(text, position)
    run = before + after
    is_prose = run.strip(".?:").replace("-", "").isalpha() and len(run) < MAX_RUN_CHARACTERS
    if len(run) < 3 or not after or is_prose:
        return []
    if compiled(ADDRESS).search(run):
        return ADDRESS_RULES
    if not run.isdecimal() and compiled(r"\d[A-Za-z]").search(run) and compiled(HASH).search(run):
        return HASH_RULES
    return ADDRESS_RULES if len(before) == MAX_RUN_CHARACTERS else []


def _word(match: Match) -> str | None:
    word = match[1].lower()
    is_spelled = word in SPELLED or (len(word) < 4 and not look_up(word))
    if word in ("docx", "xlsx") or is_spelled or len(word) == 1:
        return spell(word) + (match[2] or "")
    said = words.IRREGULAR.get(word) or words.say_word(word)
    return said + (match[2] or "") if said.count(" ") < words.MAX_SPELLED_LETTERS else None


def _number(match: Match) -> str:
    is_short = len(match[0]) < 3 or (len(match[0]) == 4 and match[0][:2] in ("19", "20"))
    return numbers.label(match[0]) if is_short else numbers.digits(match[0])


SHORT_LINK = r"\b(?:t\.co|pic\.twitter\.com|youtu\.be|goo\.gl)/[A-Za-z\d]*"  # whose path is random
ADDRESS_RULES = [
    Rule((), r"[A-Za-z]{1,10}", lambda m: spell(m[0]), SHORT_LINK),
    Rule((), r"([A-Za-z][a-z]{1,39}|[a-z]|(?<=\.)[A-Z]{2,4}\b)('s\b)?", _word),
    Rule((), r"\d{1,6}\.\d{1,9}(?!\.?\w)", lambda m: numbers.number(m[0]), "="),
    Rule((), r"\d{1,10}", _number),
    # A mark at the end belongs to the sentence.
    Rule(
        (),
        rf"(?!\.\.\.)(?<!\.\.)(?=[^\w\s]|_)(?={RUN}{{1,4}}?[A-Za-z\d]|/).",
        lambda m: MARKS[m[0]],
    ),
    *words.RULES,
]
HASH_RULES = [
    Rule((), r"[A-Za-z]{1,10}", lambda m: spell(m[0])),
    Rule((), r"\d{1,10}", lambda m: numbers.digits(m[0])),
    Rule((), r"-(?=\w)", "dash"),
]
