"""Gives the terms of an older statistics file the normal forms that they have today.

Analysis version 1 counts café apart from cafe. Up to version 3, colour is apart from color, U.S. from US, and
danseuse from danseur.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from heapq import nlargest

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.languages import CODES, languages_in
from tfidf_cli.analysis.languages.detection import detect
from tfidf_cli.analysis.languages.english.spellings import without_full_stops
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import sizes_of
from tfidf_cli.documents import Document
from tfidf_cli.statistics.term_counts import (
    Part,
    TermCounts,
    add_term,
    commonest_spelling,
    df_of,
    spellings_of,
)

RESPELT_UNTIL = 4  # From this analysis version on, files have today's normal forms.
_ACCENTED = re.compile("[\xc0-\u024f\u1e00-\u1eff]").search
_WORDS = re.compile(r"[A-Za-z.\xc0-\u024f]{3,}").findall
_TELLING_WORDS = 100


def rename_terms(part: Part, settings: AnalysisSettings, version: int) -> None:
    # A file does not say which language each term is in, so all are taken to be in its commonest.
    settings = replace(settings, language=settings.language or _language_of(part))
    language = languages_in(settings.main_language, settings.language_options())[-1]

    @cache
    def is_respelt(word: str) -> bool:
        letters = word.lower().strip(".")
        return without_full_stops(word) != word or language.standard_spelling(letters) != letters

    def may_differ(spelling: str) -> bool:
        return any(map(is_respelt, _WORDS(spelling))) or (version == 1 and bool(_ACCENTED(spelling)))

    _rename(part.phrases, may_differ, settings, part.documents)
    renamed = _rename(part.words, may_differ, settings, part.documents)
    part.content.update([new for old, new in renamed if old in part.content and new in part.words])
    part.content.difference_update([old for old, _ in renamed if old not in part.words])


def _language_of(part: Part) -> str:
    commonest = nlargest(_TELLING_WORDS, part.words, key=lambda name: df_of(part.words[name]))
    return CODES[detect(" ".join(commonest_spelling(name, part.words[name]) for name in commonest))]


def _rename(
    terms: TermCounts, may_differ: Callable[[str], bool], settings: AnalysisSettings, most: int
) -> list[tuple[str, str]]:
    """Returns each old and new name. Terms that become one have their counts added, up to `most`."""
    names = [name for name, spelt in terms.items() if any(map(may_differ, spellings_of(name, spelt)))]
    moving = [(name, *each) for name in names for each in spellings_of(name, terms.pop(name)).items()]
    if not moving:
        return []
    # The whole analysis is run, because it also knows the user's synonyms.
    batch = analyzer_for(settings).analyze([Document("", spelling) for _, spelling, _ in moving])
    new_names = batch.normal_forms_of_runs(batch.tokens.bounds[:-1], sizes_of(batch.tokens.bounds))
    renamed = []
    for (name, spelling, documents), new in zip(moving, new_names, strict=True):
        new = new or name
        if room := min(documents, most - df_of(terms.get(new, 0))):
            add_term(terms, new, spelling, room)
        renamed.append((name, new))
    return renamed
