"""Which spellings are one word, so that the page's filter matches as `search` does.

A browser has neither our stemmers nor our table of Chinese scripts. So the page gets their answers for the
words of its texts, and for the other spellings of those words that a reader may type.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

from tfidf_cli.analysis.languages import CODES, spaced_language
from tfidf_cli.analysis.languages.chinese.characters import simplified
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing.list_formats import synonym_group
from tfidf_cli.documents import HAN
from tfidf_cli.lexicon.sources import word_rarities
from tfidf_cli.search.indexing.terms import IS_HAN, language_for, spelling_terms

_WORD = re.compile(rf"(?<![^\W_{HAN}])[^\W\d_{HAN}][^\W_{HAN}]{{1,39}}(?![^\W_{HAN}])")
# Each word of a spaced script, and each pair of Chinese characters.
_PIECES = re.compile(rf"([^\W_{HAN}]+)|(?=([{HAN}]{{2}}))|(?<![{HAN}])([{HAN}])")
_COMMON_HAN = range(ord(HAN[0]), ord(HAN[2]) + 1)  # the first range: the others are rare


def spellings_of(texts: Sequence[tuple[str, str]], settings: AnalysisSettings) -> dict[str, Any]:
    """`texts` has each text's language code and the text. assets/matching.js reads the result."""
    by_language: dict[int, list[str]] = defaultdict(list)
    for code, text in texts:
        by_language[spaced_language(CODES.index(code))].append(text)
    families: list[str] = []
    synonyms: set[str] = set()
    exact: set[str] = set()
    for number, own in sorted(by_language.items()):
        chunks = " ".join({chunk for text in own for chunk in text.split()})
        words = set(_WORD.findall(chunks))
        normal_form = language_for(settings, number).normal_form
        used = _synonyms_in(chunks, normal_form, settings.synonyms)
        families += _families(words, normal_form, CODES[number], used)
        synonyms.update(used)
        exact.update(word for word in words if word.isupper() and normal_form(word).strip() == word)
    characters = set("".join(synonyms)).union(*(text for _, text in texts if not text.isascii()))
    return {"words": families, "exact": sorted(exact), "characters": _variant_characters(characters)}


def _synonyms_in(text: str, normal_form: Callable[[str], str], synonyms: Sequence[str]) -> list[str]:
    """The lines that apply to the text. The others, such as a secret project's names, stay off the page."""

    def pieces(text: str) -> set[str]:
        return {
            normal_form(piece).lower()
            for piece in set(filter(None, chain(*_PIECES.findall(simplified(text)))))
        }

    if not synonyms:
        return []
    present = pieces(text) | set(simplified(text))
    return [line for line in synonyms if any(pieces(each) <= present for each in synonym_group(line))]


def _families(
    words: set[str], normal_form: Callable[[str], str], code: str, synonyms: Sequence[str]
) -> list[str]:
    """Tab-separated spellings in lower case. A "+" marks a name that holds the word, such as getTotal."""
    families: dict[str, set[str]] = defaultdict(set)
    common = word_rarities(code) if words else {}
    for word in words:
        name = normal_form(word)
        families[name].update(each.lower() for each in _variants(word) if normal_form(each) == name)
        for part in () if word.islower() else spelling_terms(word, normal_form):
            if part not in (name.strip(), word):
                families[f" {part}"].update((part, f"+{word.lower()}"))
    starts = {name.strip()[:2].lower() for name in families}
    for word in common:
        if word[:2] in starts and word.isalpha() and (name := normal_form(word)) in families:
            families[name].add(word)
    for group in map(synonym_group, synonyms):
        spellings = {simplified(spelling.lower()) for spelling in group}
        families[f"={group}"] = spellings.union(*(families.pop(normal_form(each), ()) for each in group))
    return sorted("\t".join(sorted(family)) for family in families.values() if len(family) > 1)


def _variants(word: str) -> Iterator[str]:
    """Guesses, which the stemmer then judges: a rare word's other forms are in no word list."""
    yield word
    if word.endswith("s"):
        yield from filter(None, (word[:-1], word[:-2], word[:-3] + "y"))
    elif word.endswith("y") and word[-2] not in "aeiou":
        yield word[:-1] + "ies"
    else:
        yield word + ("es" if word.endswith(("x", "z", "ch", "sh")) else "s")
    if not word.isascii():
        yield "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _variant_characters(characters: set[str]) -> list[str]:
    """For each character of the texts that has other forms: the simplified one, and then the others."""
    used = set(filter(IS_HAN, characters))
    if not used:
        return []
    every = sorted(used.union(map(chr, _COMMON_HAN)))
    forms: dict[str, str] = defaultdict(str)
    for character, simple in zip(every, simplified("\n".join(every))[::2], strict=True):
        if character != simple:
            forms[simple] += character
    return [simple + others for simple, others in forms.items() if not used.isdisjoint(simple + others)]
