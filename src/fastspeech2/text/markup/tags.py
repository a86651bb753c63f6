"""The HTML tags that Markdown may have."""

INLINE_TAGS = "a|b|code|del|em|i|img|kbd|mark|s|small|span|strong|sub|u"
BLOCK_TAGS = "blockquote|br|details|div|h[1-6]|hr|li|ol|p|pre|summary|table|td|th|tr|ul"
ATTRIBUTES = r"""(?: [\w-]{1,30}=(?:"[^"<>]{0,500}"|'[^'<>]{0,500}')){0,9} ?/?"""
CLOSED_WITHIN_CHARACTERS = 300

# A bare tag that stands as a word or a comparison does, and is not closed: "a <small> man", a<b>c.
DOUBTFUL = (
    rf"(<)(?=(?!br>|hr>)(?i:({INLINE_TAGS}|{BLOCK_TAGS}))>)"
    rf"(?:(?<=\w<)(?:{INLINE_TAGS})>(?=\w)"
    r"|(?:(?<=[^\s>]<)|(?<=[^\s>] <))\w++>(?![\w*\[“]|\s*+<)"
    r"|\w++>(?= [a-z]|\s*+\Z))"
    rf"(?!(?s:.{{0,{CLOSED_WITHIN_CHARACTERS}}}?)</(?i:\2)>)"
)
OPENING = r"<!--[^<>\n]{0,600}+|</?[A-Za-z][\w:-]*+ (?:[\w:-]++=[^<>\n]{0,600}+)?"
