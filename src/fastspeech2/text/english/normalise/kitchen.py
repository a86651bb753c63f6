"""The measures of recipes, whose symbols are letters or other units everywhere else."""

from fastspeech2.text.english.normalise.context import FUNCTION_WORDS, is_plural, may_be_noun
from fastspeech2.text.english.normalise.rule import (
    Match,
    Rule,
    ahead,
    any_of,
    behind,
    keys_of,
    table,
)
from fastspeech2.text.english.normalise.unit_names import plural
from fastspeech2.text.english.normalise.units import is_singular

MEASURES = table(
    """T tablespoon, TB tablespoon, Tb tablespoon, t teaspoon, c cup, C cup, pt pint, pts pint"""
)
SURE_MEASURES = table(
    """tbl tablespoon, tblsp tablespoon, Tbl tablespoon, Tbsps tablespoon, dsp dessert spoon,
    qts quart, gals gallon, pkg package, pkgs package, pkt packet, env envelope"""
)
SIZES = table("sm small, med medium, lrg large, lge large, ea each")
INGREDIENTS = frozenset(
    """ale almond baking basil bean beer berry blueberries breadcrumb broth butter buttermilk caper
    carrot cayenne celery cheddar cheese cherry chili chocolate cider cilantro cinnamon clove cocoa
    coconut coffee cornmeal cornstarch cream cumin dill flour garlic ginger half herb honey ice jam
    juice ketchup lemon lentil lime margarine mayo mayonnaise milk molasses mushroom mustard nut
    nutmeg oat oil onion oregano paprika parmesan parsley pasta pea pecan pepper powder raisin
    raspberries rice rosemary rum salt sauce seed shortening soda soy spinach stock strawberries
    sugar syrup thyme tomatoes vanilla vinegar walnut water wine yeast yoghurt yogurt
    zest""".split()
)
PREPARED = r"(?:chopped|diced|dried|fresh|grated|ground|melted|minced|packed|shredded|sliced)\b"
COOKING = r"\b(?i:add|beat|blend|combine|fold|melt|mix|pour|sift|sprinkle|stir|whisk)(?: in)? "
AMOUNT = r"(?<![\w.])(?:(?:\d\d?(?: |-){1,2})?\d[/⁄]\d|\d\d?(?:\.\d\d?)?) ?"


def _name(match: Match, name: str) -> str:
    return name if is_singular(match) else plural(name)


def _measure(match: Match) -> str | None:
    following = ahead(
        match, r"(?: of)? ([A-Za-z]{2,20})(?:(?: |-)([a-z]{2,20}))?(?:(?: |-)([a-z]{2,20}))?"
    )
    if match[0].endswith("."):  # a stream cannot look further past a full stop
        following = ahead(match, r" ([a-z]{2,20})")
        if following and match[1] in "Ttc":
            return _name(match, MEASURES[match[1]])
    if not following or following[1] in FUNCTION_WORDS - {"each", "all"}:
        return None
    words = [word.lower() for word in following.groups("")]
    is_food = any(
        word in INGREDIENTS or (is_plural(word) and word[:-1] in INGREDIENTS) for word in words
    )
    is_small = behind(
        match,
        r"\d[/⁄]\d ?" + r"|(?<![\d.])[1-4] ?" * (match[1] in "Tc" and not is_plural(words[0])),
    )
    is_amount = is_food or (is_small and following[1].islower() and may_be_noun(following[1]))
    if is_amount or ahead(match, f" {PREPARED}") or behind(match, rf"{COOKING}{AMOUNT}"):
        is_heat = match[1] == "C" and behind(match, r"\d\d ?")
        return None if is_heat else _name(match, MEASURES[match[1]])
    return None


RULES = [
    Rule(keys_of(MEASURES), rf"({any_of(MEASURES)})(?:\.(?= [a-z]))?(?= )", _measure, AMOUNT),
    Rule(
        keys_of(SURE_MEASURES),
        rf"({any_of(SURE_MEASURES)})\b(?:\.(?= [a-z(]))?",
        lambda m: _name(m, SURE_MEASURES[m[1]]),
        AMOUNT,
    ),
    Rule(SIZES, rf"({any_of(SIZES)})\b(?:\.(?= [a-z]))?", lambda m: SIZES[m[1]], r"\d "),
]
