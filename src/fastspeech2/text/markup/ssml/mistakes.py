"""What to tell someone whose SSML is not XML: what is wrong, and what would be right."""

import re
from xml.parsers.expat import errors

from fastspeech2.errors import InputError

EMPTY_ELEMENTS = ("break", "mark", "bookmark", "lexicon", "breath", "silence", "audioduration")
REMEDIES = {
    errors.XML_ERROR_UNDEFINED_ENTITY: "write the character itself, or a number such as &#160;",
    errors.XML_ERROR_BAD_CHAR_REF: "write the character itself, or leave it out",
    errors.XML_ERROR_DUPLICATE_ATTRIBUTE: "give each attribute once",
    errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT: "put all the text in one <speak>…</speak>",
    errors.XML_ERROR_MISPLACED_XML_PI: "put <?xml …?> first, or leave it out",
    errors.XML_ERROR_UNCLOSED_TOKEN: "end the tag with >, and any value with its quote",
    errors.XML_ERROR_UNCLOSED_CDATA_SECTION: "end it with ]]>",
}
# What lies just before a character that XML does not allow there: the first pattern decides.
TOKEN_REMEDIES = {
    r"&#?\w*": "write & as &amp;",
    r"<!--[^>]*": "leave -- out of a comment",
    r"</?[^\W\d][^<>]*=\s*+(?:\"[^\"<]*|'[^'<]*)": "end a value with its quote, or write < as &lt;",
    r"<\w[^<>]*=\s*": 'put the value in straight quotes, as in time="1s"',
    r"<": "write < as &lt;",
    r"</?\w[^<>]*": 'write a tag like <break time="1s"/>, and any other < as &lt;',
    r"\]\]": "write > as &gt;",
}
EXAMPLES = {
    "alias": '<sub alias="New York">NY</sub>',
    "interpret-as": '<say-as interpret-as="digits">42</say-as>',
    "name": '<mark name="here"/>',
    "ph": '<phoneme ph="ɹɛd">read</phoneme>',
    "value": 'value="2s"',
}


def explain(cause: str, before: str, unclosed: tuple[str, str] | None) -> str:
    """Add the remedy to Expat's message.

    `before` is the text up to the error. `unclosed` is the innermost open tag, and its place.
    """
    if cause in (errors.XML_ERROR_TAG_MISMATCH, errors.XML_ERROR_NO_ELEMENTS) and unclosed:
        tag, where = unclosed
        cause = cause.replace(errors.XML_ERROR_NO_ELEMENTS, "it ends too soon")
        closing = "/>" if tag.rpartition(":")[2] in EMPTY_ELEMENTS else f"</{tag}>"
        return f"{cause}; close the <{tag}> of {where} with {closing}"
    if cause == errors.XML_ERROR_INVALID_TOKEN:
        found = (
            fix for start, fix in TOKEN_REMEDIES.items() if re.search(rf"{start}\Z", before[-300:])
        )
        return f"{cause}; {next(found, 'remove the character there')}"
    return f"{cause}; {REMEDIES.get(cause, 'a document looks like <speak>Hello.</speak>')}"


def required(attributes: dict[str, str], tag: str, *names: str) -> str:
    """The value of an attribute that may go by several names."""
    for name in names:
        if name in attributes:
            return attributes[name]
    raise InputError(f"<{tag}> needs the attribute {names[0]}, as in {EXAMPLES[names[0]]}")
