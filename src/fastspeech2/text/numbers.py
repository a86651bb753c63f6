"""Numbers in American English words."""

ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}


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
    return " ".join(ONES[int(digit)] for digit in written)


def number(written: str) -> str:
    """Digits with optional thousands commas and decimal points."""
    whole, *fractions = written.replace(",", "").split(".")
    is_code = len(whole) > 15 or whole.startswith("0")
    head = digits(whole) if is_code or not whole else cardinal(int(whole))
    return " point ".join([head, *map(digits, fractions)]).strip()


def ordinal(written: str) -> str:
    *head, last = number(written).split()
    regular = last[:-1] + "ieth" if last.endswith("y") else last + "th"
    return " ".join([*head, ORDINALS.get(last, regular)])


def fraction(top: str, bottom: str) -> str:
    part = {"2": "half", "4": "quarter"}.get(bottom) or ordinal(bottom)
    return f"{number(top)} {part if top == '1' else plural(part).replace('halfs', 'halves')}"


def pair(high: int, low: int) -> str:
    """Two numbers said as a year or a time is: nineteen oh six."""
    tail = "hundred" if low == 0 else f"oh {ONES[low]}" if low < 10 else cardinal(low)
    return f"{cardinal(high)} {tail}"


def year(n: int) -> str:
    return cardinal(n) if n % 1000 < 10 else pair(*divmod(n, 100))


def plural(spoken: str) -> str:
    if spoken.endswith("y"):
        return spoken[:-1] + "ies"
    return spoken + ("es" if spoken.endswith("x") else "s")
