"""References to laws and cases."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.rule import DIGIT, END, STOP, Rule, table

DIVISIONS = table(
    "s section, ss sections, cl clause, reg regulation, sch schedule, subs subsection, "
    "paras paragraphs, arts articles, secs sections"
)
SUBSECTION = r"\((?:[a-zA-Z]|\d\d?|[ivx]{2,4})\)"

RULES = [
    Rule("§¶", "§§|¶¶", lambda m: "sections" if m[0] == "§§" else "paragraphs"),
    Rule(
        [DIGIT],
        r"[1-9]\d{2,3}(?=\([a-z]\)|[a-z]\d\b)",
        lambda m: numbers.label(m[0]),
        unless=r"[\w.,]",
    ),
    Rule("(", r"\(([a-z])\)(?!\w)", lambda m: m[1].upper(), rf"\d(?:{SUBSECTION})*"),
    Rule("(", r"\((\d\d?)\)", lambda m: numbers.number(m[1]), rf"\d(?:{SUBSECTION})*\([a-z]\)"),
    Rule("(", r"\([cC]\)(?= (?:19|20)\d\d\b)", "", r"\b(?i:copyright) "),
    Rule("©", "©", "", r"\b(?i:copyright) "),
    Rule(
        DIVISIONS,
        r"([A-Za-z][a-z]{0,4})\.(?= ?\d)",
        lambda m: DIVISIONS.get(m[1].lower()),
        r"\b(?i:under|see|in|of|to|by|and|act|per),? |\(",
    ),
    Rule(["et"], rf"et seq{END}{STOP}", "and following"),
    Rule(
        ["cir"],
        rf"Cir(?=\.)\.(?= \d{{4}})|Cir{END}{STOP}",
        "circuit",
        r"\d(?:d|st|nd|rd|th) |(?:D\.C|Fed)\. ",
    ),
    Rule(
        [DIGIT],
        r"([23])d\b",
        lambda m: numbers.ordinal(m[1]),
        r"\b(?:F|[NS]\.[EW]|Supp|So|P|A)\. ?",
    ),
    Rule([DIGIT], r"([23])d(?= (?:Cir|ed)\.)", lambda m: numbers.ordinal(m[1])),
    Rule("f", r"F\.(?= ?(?:[23]d|4th|Supp)\b)", "F"),
    Rule(["id"], r"[Ii]d\.(?= at\b)", "id"),
    Rule(["pub"], r"Pub\. L\.", "public law"),
    Rule(["supp"], r"Supp\.(?= \d)", "supplement"),
]
