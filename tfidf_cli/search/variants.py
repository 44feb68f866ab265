"""Other stems of a query word, where a stemmer would part two spellings or forms of one word."""

import re
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import filterfalse
from pathlib import Path

from tfidf_cli.analysis.languages.european import European
from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.languages.stemming import without_accents
from tfidf_cli.lexicon.sources import word_rarities
from tfidf_cli.search.indexing.terms import IS_PLURAL_ACRONYM, is_ordinary

_MAY_BE_PLURAL_ACRONYM = re.compile("[A-Za-z]{2,6}[sS]").fullmatch
_ENDING = 4  # letters
_LIGATURES = (("oe", "œ"), ("œ", "oe"), ("ae", "æ"), ("æ", "ae"))
_SHORTEST_HEAD = 4  # letters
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
    word = spelling.lower()
    if not word.isascii() or "oe" in word or "ae" in word:
        forms += _known((word.replace(*pair) for pair in _LIGATURES if pair[0] in word), language, has)
    if language.code == "en" and language.options.stemmer != "none" and word.endswith(_irregular_endings()):
        found_numbers = (other for other in _other_numbers(word) if _known([other], language, has))
        forms += _known((other for other in found_numbers if _is_inflection(word, other)), language, has)
    return forms


def _other_numbers(word: str) -> Iterator[str]:
    """An irregular plural's singular, or the reverse. It may end a compound, as in "grandchildren"."""
    return (
        word[:start] + _irregular()[word[start:]]
        for start in range(len(word))
        if word[start:] in _irregular()
    )


def _is_inflection(word: str, other: str) -> bool:
    """A compound's first part is a word too, which rules out "omen" and "Oman"."""
    if word in _irregular():
        return other == _irregular()[word]
    head = word[: next(start for start in range(len(word)) if word[start:] in _irregular())]
    return len(head) >= _SHORTEST_HEAD and is_ordinary(head)


@cache
def _irregular() -> dict[str, str]:
    lines = Path(__file__).with_name("irregular_plurals.txt").read_text("utf-8").splitlines()
    pairs = [pair.split(":") for line in lines if not line.startswith("#") for pair in line.split()]
    return dict(pairs) | {plural: singular for singular, plural in pairs}


@cache
def _irregular_endings() -> tuple[str, ...]:
    return tuple(_irregular())


def completions(prefix: str, language: Language, has: Callable[[str], bool]) -> list[str]:
    """The terms of the everyday words that start so. A stem may be shorter than the prefix of its word."""
    words = _sorted_words(language.code)
    return _known(
        words[bisect_left(words, prefix) : bisect_left(words, prefix + chr(sys.maxunicode))], language, has
    )


@cache
def _sorted_words(code: str) -> list[str]:
    return sorted(word_rarities(code))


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
