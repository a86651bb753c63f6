"""Numbers in American English words."""

ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
ILLIONS = "m b tr quadr quint sext sept oct non dec".split()
SCALES = {f"{stem}illion": 1000**n for n, stem in reversed([*enumerate(ILLIONS, 2)])}
SCALES |= {"thousand": 1000, "hundred": 100}
MAX_CARDINAL_DIGITS = 36
ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
NUMERALS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}


def cardinal(n: int) -> str:
    if n < 20:
        return ONES[n]
    if n < 100:
        head, rest = TENS[n // 10 - 2], n % 10
    else:
        name, size = next((name, size) for name, size in SCALES.items() if n >= size)
        head, rest = f"{cardinal(n // size)} {name}", n % size
    return f"{head} {cardinal(rest)}" if rest else head


def digits(written: str) -> str:
    """Each digit by its name. Other characters are passed over."""
    return " ".join(ONES[int(digit)] for digit in written if digit.isdecimal())


def number(written: str) -> str:
    """Digits with optional thousands commas and decimal points."""
    whole, *fractions = written.replace(",", "").split(".")
    limit = MAX_CARDINAL_DIGITS if "," in written or len(whole.rstrip("0")) < 7 else 15
    is_code = len(whole) > limit or whole.startswith("0")
    head = digits(whole) if is_code or not whole else cardinal(int(whole))
    return " point ".join([head, *map(digits, fractions)]).strip()


def ordinal(written: str) -> str:
    *head, last = number(written).split()
    regular = last[:-1] + "ieth" if last.endswith("y") else last + "th"
    return " ".join([*head, ORDINALS.get(last, regular)])


def fraction(top: str, bottom: str) -> str:
    if int(bottom) < 2 or (int(bottom) > 100 and bottom.rstrip("0") != "1"):
        return f"{number(top)} over {number(bottom)}"
    part = {"2": "half", "4": "quarter"}.get(bottom) or ordinal(bottom).removeprefix("one ")
    return f"{number(top)} {part if top == '1' else plural(part).replace('halfs', 'halves')}"


def mixed(whole: str, top: str, bottom: str) -> str:
    """A whole number and a fraction: one and a half."""
    part = fraction(top, bottom)
    if top == "1" and " over " not in part:
        part = ("an" if part.startswith("one e") else "a") + part.removeprefix("one")
    return f"{number(whole)} and {part}"


def pair(high: int, low: int) -> str:
    """Two numbers said as a year or a time is: nineteen oh six."""
    tail = "hundred" if low == 0 else f"oh {ONES[low]}" if low < 10 else cardinal(low)
    return f"{cardinal(high)} {tail}"


def year(n: int) -> str:
    return cardinal(n) if n < 100 or n % 1000 < 10 else pair(*divmod(n, 100))


def label(written: str) -> str:
    """A number that names a room, a house or a model: two twenty one."""
    return digits(written) if len(written) > 4 or written[0] == "0" else year(int(written))


def from_roman(numeral: str) -> int:
    values = [NUMERALS[letter] for letter in numeral.upper()]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))


def plural(spoken: str) -> str:
    if spoken.endswith("y"):
        return spoken[:-1] + "ies"
    return spoken + ("es" if spoken.endswith("x") else "s")
