"""Which questions end with a rise of pitch."""

import re
from collections.abc import Sequence

from fastspeech2.text.front_end import Keywords


def rises(clauses: Sequence[str], keywords: Keywords) -> bool:
    """A question rises unless it asks who, what, where and so on. clauses: its spoken words.

    In "When you get home, can you call?" the clause that asks for yes or no decides.
    """
    if keywords.open_question is None:
        return False
    return any(re.match(keywords.yes_no_question, one) for one in clauses) or not any(
        re.match(keywords.open_question, one) for one in clauses
    )
