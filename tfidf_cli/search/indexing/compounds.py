"""One further term for what people write in several ways: Wi-Fi and wifi, iPhone 15 and iPhone15, 12,000.

Documents and queries both get these terms, so either spelling finds the other.
"""

import re
from collections.abc import Iterator
from functools import cache

from tfidf_cli.analysis.languages.builtin_lists import listed_words
from tfidf_cli.lexicon.word_classes import WordClass

# This finds a number, or a hyphen between words. The one leading class keeps the scan of a text quick.
_SIGN = re.compile(r"[0-9-](?:(?<=[0-9])(?:[.,]?[0-9])*+|(?<=[A-Za-z]-)[A-Za-z]++(?:-[A-Za-z]++)*+)")
may_have_compounds = _SIGN.search
_WORD_BEFORE = re.compile(r"(?<![A-Za-z0-9])([A-Za-z]++)([ -]?)\Z")
_LONGEST_WORD = 20
_SUFFIX = re.compile(r"[ -]([A-Za-z]{1,3})(?![A-Za-z0-9'’-])| ?\(([A-Za-z])\)")
_HAS_THOUSANDS = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?").fullmatch
_SHORTEST_NAME = 4  # The letters of iPhone15 are a word of their own, and those of mp3 are not.


def compounds_in(text: str, *, in_query: bool = False) -> Iterator[tuple[int, str]]:
    """Each compound without its marks and spaces, with an offset inside it."""
    for sign in _SIGN.finditer(text):
        start, written = sign.start(), sign[0]
        before = _WORD_BEFORE.search(text, max(start - _LONGEST_WORD, 0), start)
        word, gap = before.groups() if before else ("", "")
        if written.startswith("-"):
            yield from [(start - 1, word + written.replace("-", ""))] if word else ()
            continue
        if _HAS_THOUSANDS(written):
            yield start, (written := written.replace(",", ""))
        if word and not gap:
            if word in "vV" and "." in written:
                yield start, written
            elif len(word) >= _SHORTEST_NAME:
                yield start, word
        # A name has a capital in a text, but people seldom type one in a query.
        elif word and (in_query or gap == "-" or not word.islower()) and not _is_stop_word(word):
            yield start, word + written
        if (suffix := _SUFFIX.match(text, sign.end())) and (suffix[2] or not _is_stop_word(suffix[1])):
            yield start, written + (suffix[1] or suffix[2])


def _is_stop_word(word: str) -> bool:
    return word.lower() in _stop_words() and not (word.isupper() and len(word) > 1)


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(
        word for word, kind in listed_words("en").items() if kind < WordClass.NOUN and len(word) > 1
    ) | {"a"}
