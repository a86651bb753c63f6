"""Choosing a heteronym's reading by SSML's <w role>."""

from fastspeech2.text.english.heteronyms import readings_of

# The heteronym table's parts of speech, for the tags of the Penn Treebank, which Polly takes,
# and of CLAWS, which the W3C's examples use.
PARTS_OF_SPEECH = {
    **dict.fromkeys(["vb", "vbp", "vbz", "vv0", "vvi", "vvz", "verb"], ("verb", "verbs")),
    **dict.fromkeys(["vbd", "vbn", "vvd", "vvn", "past"], ("past", "verb")),
    **dict.fromkeys(["nn", "nns", "nn1", "nn2", "noun"], ("noun", "nouns")),
    **dict.fromkeys(["nnp", "np", "name"], ("name", "noun")),
    **dict.fromkeys(["jj", "adj", "adjective"], ("adj",)),
}
SENSES = {"default": 0, "sense_1": 1}


def reading_in_role(word: str, role: str) -> int | None:
    """The index of a lower-case word's reading in a role such as "amazon:VBD", if it has one."""
    readings, name = readings_of(word), role.rpartition(":")[2].strip().lower()
    if len(readings) < 2:
        return None
    fitting = (
        i
        for part in PARTS_OF_SPEECH.get(name, ())
        for i, reading in enumerate(readings)
        if part in reading.tags
    )
    return next(fitting, SENSES.get(name))
