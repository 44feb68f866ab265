"""The terms that a token is indexed under, so that a query finds the parts of longer words too."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.languages import LANGUAGES, languages_in
from tfidf_cli.analysis.languages.language import Language
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing.user_lists import user_terms
from tfidf_cli.arrays import Indices, bounds_of
from tfidf_cli.documents import HAN
from tfidf_cli.lexicon.sources import word_rarities
from tfidf_cli.search.indexing.compounds import compounds_in

NormalForm = Callable[[str], str]
# Terms of the index that a query counts as one, with OR between them. Most often there is only one, and
# a string is much cheaper to keep and to look up than a tuple.
Forms = str
OR = "\n"

# These are the scripts that the analysis cannot cut into words.
_SCRIPTS = [script for language in LANGUAGES for script in language.uncut_scripts]
_UNCUT = "".join(_SCRIPTS)
UNCUT_RUN = re.compile(f"({'|'.join(f'[{script}]+' for script in _SCRIPTS)})")
_IS_HANGUL = re.compile("[\uac00-\ud7a3]").match

IS_HAN = re.compile(f"[{HAN}]").match
NAME_PART = re.compile(f"[{HAN}]+|[^ {HAN}]+")
IS_PLURAL_ACRONYM = re.compile("[A-Z]{2,6}s").fullmatch
# A stemmer takes AIDS for the plural of "aid", so such a word is also a term as it is written. Beside other
# words in capitals it is only part of a heading.
_ENDS_AN_ACRONYM = re.compile(r"S(?<=[A-Z][A-Z]S)(?![A-Za-z0-9]| [A-Z][A-Z])")
_ACRONYM = re.compile(r"(?<![A-Za-z0-9])(?<![A-Z][A-Z] )[A-Z]{3,8}\Z")
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})")
_ALPHANUMERIC = re.compile(rf"[^\W_{HAN}]+")
# Where a spelling may hold more than its name shows. The one leading class keeps the scan of a text quick.
_HAS_PARTS = re.compile(
    rf"""[A-Z._/@'’{_UNCUT}]
    (?: (?<=[a-z][A-Z]) | (?<=[A-Z0-9][A-Z])[a-z] | (?<=[._/@])\w
      | (?: (?<=\b\w['’]) | (?<=\b\w\w['’]) ) (?=\w{{3}})  # l'eau, in a text too short to be known as French
      | {"|".join(f"(?<=[{script}])[{script}]*" for script in _SCRIPTS)} )""",
    re.VERBOSE,
)


@lru_cache(maxsize=32)
def languages_for(settings: AnalysisSettings, number: int) -> list[Language]:
    """The languages that share the reading of a document of language `number`."""
    return languages_in(number, settings.language_options(user_terms(settings)))


def language_for(settings: AnalysisSettings, number: int) -> Language:
    """The one of those that reads the words between spaces."""
    return languages_for(settings, number)[-1]


def has_parts(spelling: str) -> bool:
    return _HAS_PARTS.search(spelling) is not None


def is_ordinary(word: str) -> bool:
    return word.lower() in word_rarities("en")


@lru_cache(maxsize=200_000)
def name_terms(name: str) -> tuple[str, ...]:
    """The word, the words inside it and each Chinese character: 数据库 gives 数据, 数, 据 and 库 too."""
    name = name.lstrip(" ")
    if len(name) == 1 or (name.isascii() and name.isalpha() and name.islower()):
        return (name,)
    if len(name) == 2 and IS_HAN(name) and IS_HAN(name, 1):  # the commonest case, made quick
        return (name, *dict.fromkeys(name))
    # "real-time" is indexed as "real time" is, and so not as a whole.
    terms = [] if " " in name else [name]
    for part in NAME_PART.findall(name):
        if not IS_HAN(part):
            inner = [part, part.lower()] if any(map(str.isalnum, part)) else []  # US keeps its capitals
        elif len(part) > 2:
            inner = [part, *grams(part, 2), *filter(word_rarities("zh").__contains__, grams(part, 3)), *part]
        else:
            inner = [part, *part]
        terms += [term for term in dict.fromkeys(inner) if term != name]
    return tuple(terms or [name])


def grams(run: str, size: int) -> list[str]:
    return [run[start : start + size] for start in range(len(run) - size + 1)]


def gram_size(run: str) -> int:
    """A Hangul character is a whole syllable; kana and Thai need three to say as much as two of them."""
    return 2 if _IS_HANGUL(run) else 3


def spelling_terms(
    spelling: str, normal_form: NormalForm, *, in_query: bool = False, at_humps: bool = True
) -> list[str]:
    """The parts of user_id, node.js and getInvoiceTotal, and the n-grams of Korean, kana and Thai.

    A document also has the n-grams one shorter, for a query word that is too short for the others.
    """
    if not has_parts(spelling):
        return []
    if IS_PLURAL_ACRONYM(spelling):
        return [] if in_query else [spelling]  # so that a query for "gpus" can learn what it stands for
    terms = []
    for place, run in enumerate(UNCUT_RUN.split(spelling)):
        if place % 2:
            size = gram_size(run)
            terms += grams(run, size) or [run]
            terms += grams(run, size - 1) if len(run) >= size and not in_query else ()
            continue
        for word in _ALPHANUMERIC.findall(run):
            parts = _HUMP.split(word) if at_humps else []
            # JavaScript is a word of its own, and no more about Java than "carpet" is about cars.
            parts = [word, *parts] if len(parts) > 1 and not is_ordinary(word) else [word]
            # A number or a letter counts only beside another script: not in 3.14 or U.S.
            wanted = (part for part in parts if run != spelling or (len(part) > 1 and not part.isdigit()))
            terms += (normal_form(part).lstrip(" ").lower() for part in wanted)
    return terms


def acronyms_in(text: str) -> Iterator[tuple[int, str]]:
    """Each word in capitals that looks like a plural, with its offset."""
    for ending in _ENDS_AN_ACRONYM.finditer(text):
        if acronym := _ACRONYM.search(text, max(ending.end() - 8, 0), ending.end()):
            yield acronym.start(), acronym[0]


def _tokens_at(batch: Batch, offsets: list[int]) -> Indices:
    """The offsets are in the batch's texts, with a line break after each."""
    starts = batch.tokens.start + bounds_of([len(text) + 1 for text in batch.texts])[batch.tokens.document]
    return np.searchsorted(starts, offsets, "right") - 1


def _normal_forms_for(batch: Batch, rows: Indices, settings: AnalysisSettings) -> list[NormalForm]:
    numbers = batch.documents.language[batch.tokens.document[rows]].tolist()
    by_language = {number: language_for(settings, number).normal_form for number in set(numbers)}
    return [by_language[number] for number in numbers]


def tokens_with_parts(batch: Batch, settings: AnalysisSettings) -> list[tuple[int, str, NormalForm]]:
    """The row in `tokens`, the spelling and the normal form's function of each token that may have parts."""
    if settings.preset:
        return []
    offsets = [match.start() for match in _HAS_PARTS.finditer("\n".join(batch.texts))]
    if not offsets:
        return []
    rows = np.unique(_tokens_at(batch, offsets))
    spellings = batch.spellings(rows, np.ones_like(rows))
    found = zip(rows.tolist(), spellings, _normal_forms_for(batch, rows, settings), strict=True)
    return [each for each in found if is_word(each[1])]


def is_word(spelling: str) -> bool:
    """Whether a token can be searched for. Punctuation and signs such as ½ cannot."""
    if spelling.isalpha() or spelling.isdecimal():
        return True
    return not spelling.isnumeric() and any(map(str.isalnum, spelling))


def further_terms(batch: Batch, settings: AnalysisSettings) -> dict[int, tuple[str, ...]]:
    """By row in `tokens`: the terms that a token has besides the `name_terms` of its word."""
    further = _terms_of_parts(batch, settings)
    for row, term in () if settings.preset else _other_spellings(batch, settings):
        if term not in further.get(row, ()):
            further[row] = (*further.get(row, ()), term)
    return further


def _other_spellings(batch: Batch, settings: AnalysisSettings) -> Iterator[tuple[int, str]]:
    text = "\n".join(batch.texts)
    compounds, acronyms = list(compounds_in(text)), list(acronyms_in(text))
    rows = _tokens_at(batch, [offset for offset, _ in compounds])
    spellings = (spelling for _, spelling in compounds)
    yield from zip(
        rows.tolist(), map(term_of, spellings, _normal_forms_for(batch, rows, settings)), strict=True
    )
    rows = _tokens_at(batch, [offset for offset, _ in acronyms])
    found = zip(rows.tolist(), acronyms, _normal_forms_for(batch, rows, settings), strict=True)
    yield from ((row, word) for row, (_, word), normal_form in found if loses_its_ending(word, normal_form))


@lru_cache(maxsize=30_000)
def term_of(spelling: str, normal_form: NormalForm) -> str:
    return normal_form(spelling.lower()).lstrip(" ")


def loses_its_ending(acronym: str, normal_form: NormalForm) -> bool:
    return len(normal_form(acronym).lstrip(" ")) < len(acronym)


def _terms_of_parts(batch: Batch, settings: AnalysisSettings) -> dict[int, tuple[str, ...]]:
    tokens = tokens_with_parts(batch, settings)
    if not tokens:
        return {}
    words = batch.token_words[[row for row, _, _ in tokens]]
    names = iter(batch.normal_forms.take(words[words >= 0]).tolist())
    return {
        row: terms
        for (row, spelling, normal_form), word in zip(tokens, words.tolist(), strict=True)
        if (terms := _further(next(names) if word >= 0 else "", spelling, normal_form))
    }


@lru_cache(maxsize=30_000)
def _further(name: str, spelling: str, normal_form: NormalForm) -> tuple[str, ...]:
    """An address, or a run too long to be a word, has no name."""
    own = name_terms(name or normal_form(spelling))
    parts = tuple(term for term in spelling_terms(spelling, normal_form) if term not in own)
    return parts if name else own + parts


def word_terms(names: list[str], settings: AnalysisSettings) -> list[tuple[str, ...]]:
    """The terms of each name. Under a preset a word is its own only term."""
    return list(zip(names, strict=True)) if settings.preset else list(map(name_terms, names))
