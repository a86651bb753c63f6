"""The HTML tags that Markdown may have, and the tags that language models write."""

INLINE_TAGS = (
    "a|abbr|b|cite|code|del|em|emotion|font|i|img|ins|kbd|mark|s|samp|small|source|span|speed"
    "|strike|strong|sub|tt|u|volume"
)
BLOCK_TAGS = (
    "blockquote|br|center|d[dlt]|details|div|figcaption|figure|h[1-6]|hr|li|ol|p|picture|pre|summary"
    "|table|tbody|td|th|thead|tr|ul|analysis|answer|assistant|final|final_answer|output|reply|response"
    "|message|result|solution"
)
ATTRIBUTE = r"""\s{1,20}+(?:[\w-]{1,30}=(?:"[^"<>]{0,500}"|'[^'<>]{0,500}'|[\w%#]{1,20}+)|open\b)"""
ATTRIBUTES = rf"(?:{ATTRIBUTE}){{0,9}}\s{{0,20}}/?"
IMAGE_START = rf"""<img(?={ATTRIBUTES}>)(?:{ATTRIBUTE}){{0,8}}? alt=["']"""  # up to its description
CLOSED_WITHIN_CHARACTERS = 300
COMMENT = r"<!--(?s:.{0,900}?)-->"
SPELLED = r"(?i)<spell>([!-;=?-~][ -;=?-~]{0,59})</spell>"
# What a model's template puts around a turn. The name of a role goes with its token.
SPECIAL_TOKEN = (
    r"<(?:\|(?:im_start|start|start_header_id)\|>|start_of_turn>)(?:assistant|model|system|user)?"
    r"|<\|channel\|>(?:final|commentary)?|<[|｜][\w▁]{1,40}[|｜]>|<(?:end_of_turn|[be]os|pad)>"
    r"|\[/?INST\]|</(?i:think|thinking|thought|reasoning)>"
)

# A bare tag that stands as a word or a comparison does, and is not closed: "a <small> man", a<b>c.
DOUBTFUL = (
    rf"(<)(?=(?!br>|hr>)(?i:({INLINE_TAGS}|{BLOCK_TAGS}))>)"
    rf"(?:(?<=\w<)(?i:{INLINE_TAGS})>(?=\w)|(?i:{INLINE_TAGS})>(?=[\s.,;:)])"
    r"|(?!(?i:p|li|t[dhr])>)\w++>(?= \w)"
    r"|(?:(?<=[^\s>]<)|(?<=[^\s>] <))\w++>(?![\w*\[“]|\s*+<)"
    r"|\w++>(?= [a-z]|\s*+\Z))"
    rf"(?!(?s:.{{0,{CLOSED_WITHIN_CHARACTERS}}}?)</(?i:\2)>)"
)
OPENING = (
    r"<!--(?>(?:(?!-->)(?s:.)){0,903})|(?i:<spell>)[ -;=?-~]{0,60}+"
    r"|</?[A-Za-z][\w:-]*+\s{1,20}+(?:[\w-]++\s{1,9}+){0,2}(?:[\w:-]++=[^<>]{0,600}+)?"
)
