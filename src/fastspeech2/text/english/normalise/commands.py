"""Shell commands and code, whose signs are said although prose would pass over them."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.context import FUNCTION_WORDS
from fastspeech2.text.english.normalise.letters import spell
from fastspeech2.text.english.normalise.rule import DIGIT, END, Match, Rule, keys_of, table
from fastspeech2.text.markup.lookalikes import PIPE

NUMERONYMS = table(
    """k8s K eights, k3s K threes, i18n I eighteen N, l10n L ten N, a11y A eleven Y,
    p2p P two P, b2b B two B"""
)
TAKES_PATH = (
    r"(?:\b(?:cd|ls|git add|install|cmake|find|(?:docker|npm|ruff|uv) \w+|grep \S+)"
    r"|\s-[A-Za-z]{1,3}) "
)
STATUS = (
    r"(?i:errors?|status|responses?|page|redirect|ok|not found|forbidden|unauthori[sz]ed|bad"
    r"|internal|service|too many|created|moved|no content)\b"
)
OPTION_WORDS = frozenset("all from no only out to with without yes".split())
HTTP_CODES = r"(?:20[0-6]|30[1-8]|4[0-2]\d|451|50[0-4])(?![\w%]|[.,-]\d)"


def _long_option(match: Match) -> str | None:
    """Older books write a dash as two hyphens: he left --and soon."""
    return None if match[1] in FUNCTION_WORDS - OPTION_WORDS else "dash dash"


def _short_option(match: Match) -> str | None:
    is_ending = match[1] in ("ed", "er", "ing", "ish", "ly", "ful") or (
        len(match[1]) > 1 and match[1] in FUNCTION_WORDS
    )
    return (
        None if is_ending or match[1].istitle() and len(match[1]) > 1 else f"dash {spell(match[1])}"
    )


def _label(match: Match) -> str:
    return numbers.label(match[0])


RULES = [
    Rule(keys_of(NUMERONYMS), r"(?i:[a-z]\d\d?[a-z])\b", lambda m: NUMERONYMS.get(m[0].lower())),
    Rule("-", r"--(?=([a-z]{2,30}))", _long_option, r"(?<![^\s(\[/|])"),
    Rule(
        "-",
        r"-(?![aI] [a-z]{2})([A-Za-z]{1,3})(?![\w'’(]| ?[-+*/=^]\s)",
        _short_option,
        r"[\w.,/\"'] |\[|\+\+ ",
    ),
    Rule(".", r"\.\.(?![.\w/])", "dot dot", TAKES_PATH),
    Rule(".", r"\.(?![^\s\[,]|\s\.)", "dot", TAKES_PATH),
    Rule(".", r"\.\.(?=[/\\])", "dot dot", unless=r"[\w.]"),
    Rule(".", r"\.(?=[/\\][\w.])", "dot", unless=r"[\w.)]"),
    # An attribute or a method: r.text, load().speak, pd.DataFrame.
    Rule(".", r"\.(?=[a-z]{2}|[a-z_]\w{0,30}\()", "dot", r"(?<![\w.])[A-Za-z]|[\w('\"][)\]]"),
    Rule(".", r"\.(?=[a-z_](?![\w'])(?!\.[a-z]\b)|\$[a-z])", "dot", r"[a-z]{3}"),
    Rule(".", r"\.(?=[A-Z]{3}|[A-Z][a-z]{0,20}(?:[A-Z][a-z]|\(|\.\w\w))", "dot", r"[a-z]{2}\d?"),
    Rule(".", r"\.(?=[A-Z][a-z])", "dot", r"[a-z][A-Z][a-z]+|\w\.\w{2,}"),
    Rule("/", r"/\*{1,2}(?= )", "", unless=r"\S"),  # the two ends of a comment
    Rule("*", r"\*/(?!\S)", "", unless=r"\S"),
    Rule(
        "#",
        r"#(?=(?i:[\da-f]{3}){1,2}[;'\"]|(?i:(?=\d{0,5}[a-f])(?=[a-f]{0,5}\d)[\da-f]{6})\b)",
        "hash",
    ),
    Rule(".", r"\.(?=[a-z]{2})", "dot", r"""[(\[=]["']"""),
    Rule("[", r"\[\]", "empty list", r"(?:=|\breturn) "),
    Rule("{", r"\{\}", "empty braces", r"(?:=|\breturn) "),
    Rule("\"'", r"""(["'])\1(?![\w"'])""", "empty string", r"(?:=|\breturn) "),
    Rule("=", r"=>(?= \S)", "arrow", r"(?:\(\)|[(=,] ?\(?[a-z]\w*(?:, \w+)*\)?) ?"),
    Rule("=", r"=>(?= \S)", "arrow", r"""\w["'”] |#|;; """),
    Rule("-", r"->(?=[a-z_])", "arrow", r"\$\w+|\bthis"),
    Rule("-", r"-(?= '\w')", "minus", r"[\w\])] "),
    Rule(".", r"\.(?=[A-Z]{3})", "dot", r"\w\.[A-Z]{3,}"),
    Rule(".", r"\.(?=[a-z]{2})", "dot", r"\w/"),
    Rule("bf", r"[bf](?='[A-Z{])", lambda m: m[0].upper(), r"\(|= "),  # the prefix of a string
    Rule(">", r">(?= )", "", r"(?<!\S)#"),  # what the code above prints
    Rule("o", r"O(?=\((?:1\)|[a-zNVE]\b|log|2\^|n[²³]))", "O of", unless=r"\w"),
    Rule("~", r"~(?![\w~])", "tilde", r"\bcd "),
    Rule("$", r"\$(?= (?:[a-z][\w-]{1,20} |\./))", "", r"(?:\A|\n|[\ufffc:.] )\s*"),  # a prompt
    Rule("$", r"\$(?= (?:signs?|symbols?)\b)", "dollar"),
    Rule("#", r"#(?=(?:include|define|ifn?def|endif|pragma)\b|!/)", "hash"),
    Rule("|", r"\|(?= (?:None|null|undefined)\b)", "or", r"[\w\]] "),
    Rule("|", f"(?={PIPE}).", "pipe", r"\S "),
    Rule("|", r"\|(?=\))", "pipe", r"\("),
    Rule(
        ">", r">>?(?= (?:/dev/|~/|[\w/-]{1,40}\.(?:txt|log|csv|json|out|md|wav)\b))", "into", r"\S "
    ),
    Rule([DIGIT], r"(?:40|50)[1-4](?=[.,;)](?!\d))", _label, r"\ban? "),
    Rule([DIGIT], rf"{HTTP_CODES}(?=(?: |-){STATUS})", _label),
    Rule(
        [DIGIT],
        HTTP_CODES,
        _label,
        r"\b(?i:status(?: code)?:?|(?:returns?|returned|get|gets|got|getting|throws?|with) an?) ",
    ),
    Rule([DIGIT], rf"\d{{4}}{END}", _label, r"\b(?i:port|rfc|iso|pep|ieee):? "),
    Rule(
        [DIGIT],
        rf"[0-7]{{3,4}}{END}",
        lambda m: numbers.digits(m[0]),
        r"\b(?:chmod(?: -R)?|umask) ",
    ),
]
