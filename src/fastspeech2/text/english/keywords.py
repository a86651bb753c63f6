"""The English words that show a text's structure."""

from fastspeech2.text.english import numbers
from fastspeech2.text.front_end import Keywords

NUMBER = rf"\d+|[ivxlc]+|the \w+|(?:{'|'.join([*numbers.ONES, *numbers.TENS])})(?:[ -]\w+)?"
# After these, a number in square brackets is a key, an index or a list, and no citation.
BEFORE_INDEX = (
    "(?i:and|or|are|as|at|be|by|from|in|is|like|of|on|to|was|with|an?|the|choose|click|dial|enter"
    "|equals|gives?|hit|press|prints?|returns?|see|select|tap|type|yields?|args?|argv|arr|array"
    "|button|column|data|element|index|input|interval|items?|key|lines?|lists?|match|matrix|names?"
    "|numbers?|nums|option|output|parts|range|refs?\\.?|references?|result|rows?|set|shape|step"
    "|tuple|age|cost|count|page|price|score|size|total|values?|vector|words)"
)
FUNCTIONS = {"sin": "sine", "cos": "cosine", "tan": "tangent", "ln": "natural log", "lim": "limit"}
# LaTeX that has words of its own. The rows are explained in `markup.latex`.
FORMULA_WORDS = (
    (r"\^(?:2|\{2\})(?![\d]|\.\d)", " squared "),
    (r"\^(?:3|\{3\})(?![\d]|\.\d)", " cubed "),
    (r"\^(?:T|\{T\}|\\top)", " transpose "),
    (r"\^(?:\*|\{\*\})", " star "),
    (r"(?<=\d)\^\{(?:\\text\{)?(?:st|nd|rd|th)\}\}?", "th"),
    (r"\^(?!\{?\\circ)", " to the power of "),
    (r"\\sum(?:\\limits)?_<script>\^<script>", " the sum from {} to {}"),
    (r"\\prod(?:\\limits)?_<script>\^<script>", " the product from {} to {}"),
    (r"\\int(?:\\limits)?_<script>\^<script>", " the integral from {} to {}"),
    (
        r"\\lim_\{([^{}]{1,20}?)\\(?:to|rightarrow)([^{}]{1,20})\}",
        " the limit as {} approaches {} of ",
    ),
    (r"\\log_", " log base "),
    (r"\\sqrt\[3\]", " the cube root of "),
    (r"\\sqrt\[(\d\d?|n)\]", " the root {} of "),
    (r"\\[lc]?dots\b", " and so on "),
    (r"\\sqrt(?![\[A-Za-z])", " the square root of "),
    (r"\\binom<argument><argument>", " {} choose {} "),
    (
        r"\\[dt]?frac(?=\{[^{}]+(?:[-+]|\\pm)|\{[^{}]*\}\{[^{}]+[-+])<argument><argument>",
        " the fraction {}, over {}, ",
    ),
    (r"\\(?:bar|overline)<argument>", " {} bar "),
    (r"\\hat<argument>", " {} hat "),
    (r"\\vec\b", " vector "),
    (r"(?:\||\\lvert)([^|]{1,40}?)(?:\\right)?(?:\||\\rvert)", " the absolute value of {} "),
    (r"\||\\mid\b", " given "),
    (r"(?:(?<=\b[fghPFO])|(?<=\b[fg]'))\(([^()]{1,40})\)", " of {} "),
    (r"(?:(?<=[\d)])|(?<=\b[a-z]))\(", " times ("),
    (r"_(?=\{?[a-z]\b)", " sub "),
    (r"!(?!=)", " factorial "),
    (r"'", " prime "),
    *((rf"\\{short}(?![A-Za-z])", f" {name} ") for short, name in FUNCTIONS.items()),
)
OPENERS = r"(?:(?:and|but|or|so|then|now|well|oh|ok|okay|hey|just|exactly|anyway|yet) )*"
PREPOSITIONS = """about|after|at|by|during|for|from|in|into|of|on|since|through|to|towards?|under\
|until|with"""

KEYWORDS = Keywords(
    clause_openers=frozenset(
        "and but or because which that when while where who if although so".split()
    ),
    # After its number, a heading ends or has a title. Prose about "chapter two" does neither.
    chapter_heading=(
        rf"(?=[A-Z])(?i:(?:chapter|part|book) (?:{NUMBER})|prologue|epilogue)\b"
        r"(?:[*_. ]*|[.:]? ?[-–—]? ?[A-Z“\"'‘].{0,100})"
    ),
    part_heading="(?i:part|book)",
    chapter_example="Chapter 1",
    after_negative=r"degrees\b",
    after_number_sign="of",
    open_question=(
        rf"{OPENERS}(?:(?:{PREPOSITIONS}) )?(?:wh(?:at|en|ere|ich|om?|ose|y)(?:ever)?|how)\b"
    ),
    yes_no_question=(
        rf"{OPENERS}(?:am|is|are|was|were|do|does|did|have|has|had|can|could|will|would|shall"
        r"|should|may|might|must|ca|wo|sha|ai)(?:n't)? (?!be\b|have\b)\w"
    ),
    ticked="done:",
    struck_out="crossed out",
    before_index=BEFORE_INDEX,
    formula_words=FORMULA_WORDS,
)
