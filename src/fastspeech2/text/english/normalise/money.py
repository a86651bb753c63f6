"""Sums of money."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.context import is_modifier
from fastspeech2.text.english.normalise.rule import (
    DIGIT,
    NUMBER,
    Match,
    Rule,
    ahead,
    any_of,
    keys_of,
    table,
)

NAMES = table(
    """$ dollar, £ pound, € euro, ₹ rupee, ¥ yen, ₩ won, ₽ ruble, ₿ bitcoin, ₺ lira, ₪ shekel,
    ₱ peso, ₦ naira, US$ U S dollar, A$ australian dollar, AU$ australian dollar,
    C$ canadian dollar, CA$ canadian dollar, NZ$ new zealand dollar, HK$ hong kong dollar,
    S$ singapore dollar, MX$ mexican peso, R$ brazilian real, Rs rupee, Rs. rupee, USD U S dollar,
    EUR euro, GBP pound, JPY yen, INR rupee, CAD canadian dollar, AUD australian dollar,
    NZD new zealand dollar, HKD hong kong dollar, SGD singapore dollar, CHF swiss franc, CNY yuan,
    RMB yuan, KRW won, MXN mexican peso, BRL brazilian real, RUB ruble, ZAR rand, BTC bitcoin"""
)
CENTS = table("dollar cent, euro cent, pound penny, rupee paisa, peso centavo, franc centime")
PLURALS = table(
    "penny pence, paisa paise, yen yen, won won, yuan yuan, rand rand, naira naira, bitcoin bitcoin"
)
MAGNITUDES = table(
    """k thousand, m million, mm million, mn million, mln million, b billion, bn billion,
    t trillion, tn trillion"""
)

SYMBOL = any_of(NAMES)
AMOUNT = rf"(?:\d{{1,3}}(?:\.\d{{3}})?,\d\d(?![\d,]\d|\d)|{NUMBER})"  # 1,50 as in Europe
SHORT_SUM = r"(?:\d{1,4}(?:,\d{3})?(?:\.\d\d?)?|\.\d\d)"
SCALE = (
    rf"(?i:(?: |-)?(?:thousand|(?:[mb]|tr|quadr)illion|lakh|crore|[mbt]n)|{any_of(MAGNITUDES)})\b"
)
# A sum describes these, whatever comes before it: two $50 fines.
PRICED = (
    r" (?:bill|bonus|coupon|deposit|donation|fee|fine|gift|grant|loan|note|prize|ticket|voucher)"
    r"(?:e?s)?\b"
)


def plural(name: str) -> str:
    return PLURALS.get(name, name + "s")


def say_sum(amount: str, name: str, scale: str = "", singular: bool = False) -> str:
    def counted(count: str, unit: str) -> str:
        return f"{numbers.number(count)} {unit if singular or count == '1' else plural(unit)}"

    if amount[-3:-2] == ",":
        amount = amount.replace(".", "").replace(",", ".")
    if scale:
        scale = scale.replace("-", "").strip().lower()
        unit = name if singular else plural(name)
        return f"{numbers.number(amount)} {MAGNITUDES.get(scale, scale)} {unit}"
    whole, _, cents = amount.partition(".")
    cent = CENTS.get(name.split()[-1])
    if len(cents) != 2 or not cent:
        return counted(amount, name)
    if cents == "00":
        return counted(whole or "0", name)
    change = counted(cents.lstrip("0"), cent)
    return f"{counted(whole, name)} and {change}" if whole.strip("0") else change


def _sum(match: Match) -> str:
    parts = match.groupdict("")
    name = NAMES[parts.get("code") or parts["symbol"]]
    is_singular = is_modifier(match) or bool(ahead(match, PRICED))
    said = say_sum(parts["amount"], name, parts["scale"], is_singular)
    if low := parts.get("low"):
        has_cents = not parts["scale"] and {low[-3:-2], parts["amount"][-3:-2]} & {".", ","}
        return f"{say_sum(low, name) if has_cents else numbers.number(low)} to {said}"
    return f"minus {said}" if parts.get("minus") else said


RULES = [
    Rule(
        keys_of(NAMES),
        rf"(?P<symbol>{SYMBOL}) ?(?:(?<=[A-Z]) ?[$£€])?"
        rf"(?:(?P<minus>[-−])|(?P<low>{SHORT_SUM})[-–](?P=symbol)?(?={SHORT_SUM}(?!,?\d)))?"
        rf"(?P<amount>{AMOUNT})(?P<scale>{SCALE})?"
        # The currency may be written twice, and is said once.
        rf"(?: (?:dollars|euros|(?P<code>{any_of(filter(str.isalpha, NAMES))}))\b(?! ?\d))?",
        _sum,
    ),
    Rule(
        [DIGIT],
        rf"(?:(?P<low>\d{{1,4}}[.,]\d\d)[-–])?(?P<amount>{AMOUNT})(?P<scale>{SCALE})? ?"
        rf"(?P<symbol>{SYMBOL})(?<!\.)(?!\w|\.? ?[\d$]|\.\d)",
        _sum,
        unless=r"[A-Za-z]",
    ),
]
