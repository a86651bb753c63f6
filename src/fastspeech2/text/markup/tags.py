"""The HTML tags that Markdown may have."""

INLINE_TAGS = "a|b|code|del|em|i|img|kbd|mark|s|small|span|strong|sub|u"
BLOCK_TAGS = "blockquote|br|details|div|h[1-6]|hr|li|ol|p|pre|summary|table|td|th|tr|ul"
ATTRIBUTE = r""" [\w-]{1,30}=(?:"[^"<>]{0,500}"|'[^'<>]{0,500}')"""
ATTRIBUTES = rf"(?:{ATTRIBUTE}){{0,9}} ?/?"
IMAGE_START = rf"""<img(?={ATTRIBUTES}>)(?:{ATTRIBUTE}){{0,8}}? alt=["']"""  # up to its description
CLOSED_WITHIN_CHARACTERS = 300

# A bare tag that stands as a word or a comparison does, and is not closed: "a <small> man", a<b>c.
DOUBTFUL = (
    rf"(<)(?=(?!br>|hr>)(?i:({INLINE_TAGS}|{BLOCK_TAGS}))>)"
    rf"(?:(?<=\w<)(?i:{INLINE_TAGS})>(?=\w)|(?i:{INLINE_TAGS})>(?=[\s.,;:)])"
    r"|(?!(?i:p|li|t[dhr])>)\w++>(?= \w)"
    r"|(?:(?<=[^\s>]<)|(?<=[^\s>] <))\w++>(?![\w*\[“]|\s*+<)"
    r"|\w++>(?= [a-z]|\s*+\Z))"
    rf"(?!(?s:.{{0,{CLOSED_WITHIN_CHARACTERS}}}?)</(?i:\2)>)"
)
OPENING = r"<!--[^<>\n]{0,600}+|</?[A-Za-z][\w:-]*+ (?:[\w:-]++=[^<>\n]{0,600}+)?"
