"""What a word is indexed under besides itself, so that a query finds parts of longer words."""

import re
from functools import lru_cache

from tfidf_cli.analysis.languages.language import general_rarity
from tfidf_cli.documents import HAN

_PART = re.compile(f"[{HAN}]+|[^ {HAN}]+")
_INNER_MARK = re.compile("[._/]")
_IS_HAN = re.compile(f"[{HAN}]").match


@lru_cache(maxsize=200_000)
def search_terms(name: str) -> tuple[str, ...]:
    """The word, the words inside it and each Chinese character: 数据库 gives 数据, 数, 据 and 库 too."""
    name = name.lstrip(" ")
    # "real-time" is indexed as "real time" is, and so not as a whole.
    terms = [] if " " in name else [name]
    for part in _PART.findall(name):
        inner = [part.lower()]
        if _IS_HAN(part) and len(part) > 1:
            common = general_rarity("zh")
            inner += [part[start : start + 2] for start in range(len(part) - 1)]
            inner += [found for start in range(len(part) - 2) if (found := part[start : start + 3]) in common]
            inner += part
        elif (
            len(halves := _INNER_MARK.split(inner[0])) > 1 and min(map(len, halves)) > 1 and part[0].isalpha()
        ):
            inner += halves  # node.js, user_id
        terms += [term for term in dict.fromkeys(inner) if term != name and any(map(str.isalnum, term))]
    return tuple(terms or [name])
