"""Signs that are said. Punctuation, decoration and emoji are not."""

import unicodedata

from fastspeech2.text.english.characters import GREEK
from fastspeech2.text.english.lexicon import is_headword, look_up
from fastspeech2.text.english.normalise import money
from fastspeech2.text.english.normalise.rule import (
    LOOKBEHIND_CHARACTERS,
    SIGN,
    Match,
    Rule,
    ahead,
    behind,
    compiled,
    table,
)
from fastspeech2.text.markup.lookalikes import ABSOLUTE_VALUE, CURRENCY

SIGNS = (
    {sign: money.plural(name) for sign, name in money.NAMES.items() if len(sign) == 1}
    | GREEK
    | table(
        r"""% percent, ‰ per mille, & and, @ at, + plus, − minus, = equals, × times, ÷ divided by,
        ± plus or minus, ≈ approximately, ≠ not equal to, ≤ less than or equal to, ∞ infinity,
        ≥ greater than or equal to, √ square root of, ∑ sum of, ⁄ over, / slash, \ backslash,
        ¢ cents, ° degrees, § section, ¶ paragraph, © copyright, ♯ sharp, ♭ flat,
        ⩽ less than or equal to, ⩾ greater than or equal to, ∈ in, ∉ not in, ∓ minus or plus,
        ⨯ times"""
    )
)
# These may be decoration, and so are said only between operands.
OPERATORS = table(
    """⋅ times, ∙ times, ∗ times, ⋆ star, ⨉ times, ↑ up, ↓ down, ← left arrow, ↦ maps to,
    ↔ to and from, ⇔ if and only if, ⟺ if and only if, ⟹ implies, ¬ not"""
)
EMOJI = "↔⤴⤵"  # which Unicode also counts as mathematical
COMPARISONS = table(
    """< less than, > greater than, <= less than or equal to, >= greater than or equal to,
    != not equal to, !== not equal to, == equals, === equals, +/- plus or minus,
    <> not equal to, << much less than, >> much greater than"""
)
OPERAND = rf"(?:{CURRENCY}|[-−(.])?\d"
TERM = r"(?:\b[A-Za-z]|[\d)])"  # the end of one, in a formula
# <name>, List<int> and <p>Hi, but not a<b>c or a<b and c>d.
BRACKETS = (
    r"(?!(?<=\w)<[^<>]{0,40}\s[^<>]{0,40}>\w|(?:(?<=\b[A-Za-z])|(?<=[\d)]))<\w+>\w)"
    r"<+(?![\s=\d])(?:[^<>.?!\n]|\.(?=[a-z][a-z>])|<\w{1,30}>){1,78}(?<!\s)[.?!]{0,3}>+"
)
IN_FORMULA = r"(?:[=+^]|\b\d*[a-z\d] [-−<>*/]|\b[a-z]\(|\b(?:sin|cos|tan)\() ?-?[\d.]+"
MENU = (
    r"(?:\b(?i:go to|open|tap|click|select|choose|under|in|to) |> |\()(?:(?:[A-Z][\w-]+|&) ){1,3}"
)
TABLE_ROW = r"(?<!\S)\|(?!\|).*"
# A slash between two of these offers a choice.
CHOICE = (
    r"(?i:s?he|they|hi[sm]|hers?|them|theirs?|(?:him|her)self|sir|madam|mrs?|ms|yes|no|maybe"
    r"|on|off|true|false|pass|fail|up|down|left|right|buy|sell|to|from)"
)


def _times(match: Match) -> str:
    """A product, or the sides of something: 3 x 4 = 12, but 1920x1080."""
    is_product = ahead(match, r" ?[\d.,]{1,20}(?: ?[=?⁰¹²³⁴⁵⁶⁷⁸⁹⁻^]| (?:is|equals)\b)")
    return (
        "times"
        if is_product or ahead(match, f" ?{CURRENCY}") or behind(match, r"= \(?[\d.,]+ ?")
        else "by"
    )


def _comparison(match: Match) -> str | None:
    """Unless it is an angle bracket."""
    at = match.start()
    first = match.string.rfind("<", max(at - LOOKBEHIND_CHARACTERS, 0), at + 1)
    pair = compiled(BRACKETS).match(match.string, first) if first >= 0 else None
    is_tag = match[0] == "<" and ahead(match, r"[a-z]{1,20}(?:\s{1,9}[\w-]{1,30}){1,3}=[\"']")
    is_tag = is_tag or behind(match, r"""=["'][^<>]*""")
    return None if is_tag or (pair and pair.end() > at) else COMPARISONS[match[0]]


def _star(match: Match) -> str:
    """A product, unless it hides a letter or stresses part of a word: d*mn, un*believ*able."""
    before, after = behind(match, r"[A-Za-z*]*"), ahead(match, r"[A-Za-z*]{0,40}")
    word = f"{before and before[0]}*{after and after[0]}".lower()
    parts = word.split("*")
    if all(
        len(part) < 2 or part == "pi" or (len(part) > 2 and is_headword(part)) for part in parts
    ):
        return "times"
    is_word = any(look_up(word.replace("*", vowel)) for vowel in ("", *"aeiou"))
    return "" if is_word and all(parts) else "times"


def _sign(match: Match) -> str:
    sign = match[0]
    if sign in SIGNS:
        return SIGNS[sign]
    kind = unicodedata.category(sign)
    is_said = kind == "Sc" or ("\u2200" <= sign <= "\u22ff" and sign not in "∙⋅⋆⋮⋯∗")
    if kind == "Sm" and not (is_said or sign.isascii() or "\u25a0" <= sign <= "\u27bf"):
        is_between = behind(match, f"{TERM} ?" if sign in EMOJI else r"[\w)\]%:] ?")
        is_between = is_between and ahead(match, rf" ?(?:[\w(]|{OPERAND})")
        is_said = bool(is_between or ahead(match, rf" ?{OPERAND}|[A-Za-z]\b"))
    if not is_said:
        return ""
    name = unicodedata.name(sign).lower().removesuffix(" sign").replace("-", " ")
    return OPERATORS.get(sign, name)


RULES = [
    Rule("-=→⇒⟶", r"(?:--?>|==?>|[→⇒⟶])(?= ?[\w$])", "to", r"[\w%)] ?"),
    Rule("<", r"<-(?= \S)", "gets", r"[\w)\]] "),
    Rule("|", r"\|\|(?= ?[\w(!'\"])", "or", r"[\w)\]] ?", TABLE_ROW),
    Rule("|", r"\|(?= ?[\w\x20,=]{1,30}\))", "given", r"\b(?:P|Pr|p|E)\([^()|]{1,30}"),
    Rule("!", r"!(?= [=×÷/]|/[\w(])", "factorial", r"\b(?:\d{1,3}|[nkr])|[\dnkr]\)"),
    Rule("!", r"!(?= [a-z]{2})", "factorial", r"(?<![\w'-])n"),
    Rule("!", r"!(?= ?[a-z($])", "not", r"(?:&&|\|\||\bif|\bwhile|=) ?(?:\( ?)?", r"[a-z]"),
    Rule("*/", r"[*/](?== )", lambda m: "times" if m[0] == "*" else "divided by", r"[\w\])] "),
    Rule("%", r"%(?= (?:\d++|[a-z]) =| \w{1,30} [=!]=)", "modulo", r"[\w)\]] "),
    Rule("*", r"\*(?=[);])", "star", r"\w[(.]"),
    Rule(">", r">(?= [A-Z])", "then", MENU),
    Rule("<>!=+", r"(?:[<>]=?|!==?|===?)(?= \S)", lambda m: COMPARISONS[m[0]], r"[\w)%] "),
    Rule(  # a heart
        "<",
        r"<3(?![\w%]|[.,]\d| (?!(?:you|your|u|it|this|that|the|my|them|him|her)\b)[a-z])",
        "heart",
        r"(?:[^\w\s(=:]|\b(?i:I|we|you|u|ya|love|thanks|xo\w*)) ?",
    ),
    Rule("<>", r"(?:<<|>>|<>)(?= ?(?:[A-Za-z]\b|\d))", _comparison, f"{TERM} ?"),
    Rule(
        "<>!=+",
        rf"(?:[<>]=?|[!=]=|\+/-)(?= ?{OPERAND})",
        lambda m: COMPARISONS[m[0]],
        unless=r"[<>=-]",
    ),
    Rule("<>!=", r"(?:[<>]=|[!=]==?)(?![=>])", lambda m: COMPARISONS[m[0]], unless=r"[<>=!?-]"),
    Rule("<", r"<(?= ?[\w(√]|-\w)", _comparison, unless=r"[<>_.]"),
    Rule(">", r">(?= ?[\w(√]|-\w)", _comparison, r"[\w)\]%²³°] ?", r"_"),
    Rule("<>", r"[<>](?=[.,?](?!\S)|\)| (?:and|or)\b)", lambda m: COMPARISONS[m[0]], r"\w,? |\("),
    Rule("=+/\\$@%&", r"([=+/\\$@%&])\1{2,}|=>", ""),  # a rule or a border
    Rule("&", "&(?:amp;|&)", "and"),
    Rule("$", r"\$(?=[A-Za-z{(])", "dollar"),
    Rule("#", r"#(?= ?\d| of\b)", "number", unless=r"[#A-G]"),
    Rule("#", "#", "sharp", r"\b[A-G]"),
    Rule("#", r"#(?=[a-z]{2})", "hash", r"[a-z]{2}"),
    Rule("#", r"#(?=[A-Za-z])", "hashtag", unless=r"[\w#]"),
    Rule("*", r"\*(?![\w*(]| [A-Za-z\d]\b)", "star", r"(?<![\w*])[A-Z]"),  # A* search
    Rule("|", f"(?={ABSOLUTE_VALUE}).", "the absolute value of", r"(?<![^\s(=<>≤≥+*/−-])"),
    Rule("|", r"\|(?= [a-z]\b)", "such that", r"\{ ?[a-z](?: ∈ \w)? "),
    Rule("*", r"\*(?= [a-z]{3})", "star", r"(?<![^\s(])[1-5]"),
    Rule("~∼", rf"[~∼](?= ?{OPERAND})", "about", unless=r"[\d~]"),
    Rule("~", r"~(?=\d)", "to", r"\d"),
    Rule(
        "x×",
        rf"[x×](?= ?{OPERAND})",
        _times,
        r"""(?<![A-Za-z\d])(?!0x)[\dx.]*\d(?<!\b0)(?: ?[a-z]{2}\.?|["'”m])? ?""",
    ),
    Rule("x", rf"x(?= {OPERAND})", "times", r"[\d%] [a-z]{3,} "),  # 3 boxes x 12
    Rule("x", r"x(?![A-Za-z\d^²³]| ?[-+=<>≤≥*/])", "times", r"\d", IN_FORMULA),
    Rule(
        "x", r"x(?=(?:[2-9]|10)(?:[,.:)]|\s*+\Z|(?! )\s)(?!\d))", "times", r"\b[A-Z][a-z]{2,} \(?"
    ),
    Rule("*·", rf"[*·](?={OPERAND})|\*(?= (?:{OPERAND}|[a-z]\b))", "times", r"(?:[\d)]|\b[a-z]) ?"),
    Rule("*·", r"[*·](?=[A-Za-z]\b|\()", "times", r"(?<![\w*])[A-Za-z]|[\d)]"),
    Rule("*", r"\*(?=[\w(]|-\w)", _star, r"[\w)\]]"),
    Rule("*", r"\*(?=\.[a-z]|\d\d)", "star", r"(?<![^\s(/])"),
    Rule("*", r"\*(?= (?i:from|key|sign|symbol|means|is)\b)", "star", r"\w "),
    Rule("*", r"\*(?![*\w])", "star", r"\b(?i:import|select) "),
    Rule("*", r"\*(?=[^\S\n][a-z\d(])", "times", r"[a-z\d)][^\S\n]"),
    Rule("*", r"\*\*(?= ?\d| [a-z]\b)", "to the power of", f"{TERM} ?"),
    Rule("^", r"\^T\b", "transpose", r"\b[A-Z]|[A-Z]\)"),
    Rule("^", r"\^(?=[-({]?\w)", "to the power of", r"[\w)]"),
    Rule("^", r"\^(?= [-(]?(?:\d|[A-Za-z]\b))", "to the power of", f"{TERM} "),
    Rule("/", r"/(?= \()", "divided by", r"[\w)]\) "),
    Rule("/", r"/(?= \d)", "divided by", r"\d "),
    Rule("/", r"/(?= [\w(])", "divided by", r"= \(?(?:[\w.,%$)]+ ){1,4}"),
    Rule("/", r"/(?=[A-Za-z]\b(?!/)|\()", "over", r"(?<![\w/])\d{1,3}|= [A-Za-z]|[\w)]\)"),
    Rule("/", rf"/(?= ?{CHOICE}\b)", "or", rf"\b{CHOICE} ?"),
    Rule("/", r"/(?=or\b)", "", r"\b[Aa]nd"),
    Rule("/", r"/(?=[A-Z]{1,4}\b)", "", r"\b[A-Z]{1,4}"),  # I/O, TCP/IP
    Rule(".", r"\.(?=[a-z]{2})", "dot", r"""[A-Za-z\d]{2}|(?<![^\s*])["'(]?"""),
    Rule(".", r"\.(?=NET\b)", "dot"),
    Rule([SIGN], r"(?s:.)", _sign),
]
