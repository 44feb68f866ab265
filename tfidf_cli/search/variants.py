"""Other stems of a query word, where a stemmer would part spellings that differ only in case or accents."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import filterfalse

from tfidf_cli.analysis.languages.european import European
from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.languages.stemming import without_accents
from tfidf_cli.lexicon.sources import word_rarities
from tfidf_cli.search.indexing.terms import IS_PLURAL_ACRONYM, is_ordinary

_MAY_BE_PLURAL_ACRONYM = re.compile("[A-Za-z]{2,6}[sS]").fullmatch
_ENDING = 4  # letters
_ACCENTS = {"a": "áàâã", "e": "éèê", "i": "íìî", "o": "óòô", "u": "úùû"}


def other_forms(name: str, spelling: str, language: Language, has: Callable[[str], bool]) -> list[str]:
    """Terms that the index `has`, and that stand for the same word as `name`."""
    forms = []
    # No stemmer takes gpus or pcs for a plural. It is one if the documents write GPUs or PCs, or if they
    # have only the singular and it is no ordinary word, as "news" is.
    if _MAY_BE_PLURAL_ACRONYM(spelling) and language.options.stemmer != "none":
        acronym = spelling[:-1].upper()
        certain = IS_PLURAL_ACRONYM(spelling) or has(acronym + "s")
        if certain or not has(name):
            found = _known((acronym, acronym + "s", spelling.lower()), language, has)
            forms += found if certain or (found and not is_ordinary(spelling)) else []
    # These stemmers read the accents of an ending, so securite and sécurité get different stems. A rare word
    # is tried with each accent that its ending could have.
    if isinstance(language, European) and spelling.isalpha():
        bare = without_accents(spelling.lower())
        places = range(max(len(bare) - _ENDING, 0), len(bare))
        guesses = (
            bare[:at] + letter + bare[at + 1 :] for at in places for letter in _ACCENTS.get(bare[at], "")
        )
        found = _known((bare, *_accented(language.code).get(bare, ())), language, has)
        forms += found if found or bare in word_rarities(language.code) else _known(guesses, language, has)
    return forms


def _known(spellings: Iterable[str], language: Language, has: Callable[[str], bool]) -> list[str]:
    return sorted(filter(has, {language.normal_form(each).lstrip(" ") for each in spellings}))


@cache
def _accented(code: str) -> dict[str, list[str]]:
    """A language's common words that have accents, by their spelling without."""
    words: dict[str, list[str]] = {}
    for word in filterfalse(str.isascii, word_rarities(code)):
        if (bare := without_accents(word)) != word:
            words.setdefault(bare, []).append(word)
    return words
