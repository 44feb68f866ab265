"""Documents to records."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from threading import Lock

import numpy as np

from tfidf_cli.analysis import phrases, records
from tfidf_cli.analysis.forms import FormTable
from tfidf_cli.analysis.grouping import MOST_DOCUMENTS, Groups
from tfidf_cli.analysis.places import Places
from tfidf_cli.analysis.presets import PresetTokenizer
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizer import Tokenizer
from tfidf_cli.analysis.tokens import Layout, Spellings, Tokens
from tfidf_cli.analysis.word_classes import IS_WORD, Drop
from tfidf_cli.arrays import Array, bounds_of, code_points, ranges
from tfidf_cli.documents import Document

_ONE_AT_A_TIME = Lock()  # a tokenizer's table grows as it works


@lru_cache(maxsize=4)
def _tokenizer(settings: AnalysisSettings) -> Callable[[Layout], tuple[Tokens, Spellings]]:
    return PresetTokenizer(settings) if settings.preset else Tokenizer(settings)


def tokenize(layout: Layout, settings: AnalysisSettings) -> tuple[Tokens, Spellings]:
    with _ONE_AT_A_TIME:
        return _tokenizer(settings)(layout)


def namer(settings: AnalysisSettings) -> Callable[[str], str]:
    """Gives the name that a text has as a term. A preset's terms are their own names."""
    return str if settings.preset else FormTable(settings, ()).name_of


def analyse(documents: Sequence[Document], settings: AnalysisSettings) -> list[bytes]:
    """One record for each document. A record does not depend on the other documents."""
    return [
        record
        for first in range(0, len(documents), MOST_DOCUMENTS)
        for record in _analyse_together(documents[first : first + MOST_DOCUMENTS], settings)
    ]


def _analyse_together(documents: Sequence[Document], settings: AnalysisSettings) -> list[bytes]:
    layout = Layout.of(documents)
    tokens, spellings = tokenize(layout, settings)
    is_chinese = spellings.chinese[tokens.form]
    places = Places(layout, tokens, is_chinese, title_last=not settings.preset)
    at = np.flatnonzero(IS_WORD[tokens.kind]).astype(np.int32)
    usual = _usualness(tokens, places, at)

    groups = Groups(places.document[at], spellings.keys[tokens.form[at]], len(documents))
    shown = at[groups.best(usual[at])]
    forms = tokens.form[shown]
    words = np.zeros(len(groups), records.WORD)
    words["key"], words["rarity"] = spellings.keys[forms], spellings.rarity[forms]
    max_words = 1 if settings.preset or settings.vocabulary else settings.max_words
    candidates, bounds, counts = phrases.candidates(tokens, spellings, places, usual, groups, max_words)
    words["count"], words["at"] = counts, places.position[shown]
    words["verbness"] = spellings.verbness[forms] * 255
    words["title_count"] = np.minimum(groups.count(places.in_title[at]), 255)
    words["title_share"] = np.minimum(words["title_count"], 1) * 255
    partly = np.flatnonzero(is_chinese[shown] & (words["title_count"] == 0))
    words["title_share"][partly] = _share_in_title(layout, tokens, places, shown[partly])
    content = tokens.drop[at] == Drop.KEPT
    if not (settings.pos or settings.vocabulary):
        content |= tokens.drop[at] == Drop.PART_OF_SPEECH
    words["content"] = groups.count(content) > 0
    names = [spellings.names[form] for form in forms.tolist()]

    stream = np.zeros(len(tokens.form), records.TOKEN)
    stream["word"] = -1
    stream["word"][at] = groups.of - groups.bounds[places.document[at]]
    stream["start"] = tokens.start - layout.bounds[places.document]
    stream["length"] = np.minimum(tokens.end - tokens.start, 0xFFFF)
    stream["kind"], stream["drop"] = tokens.kind, tokens.drop

    header = np.zeros(len(documents), records.HEADER)
    header["length"] = np.bincount(places.document[at], minlength=len(documents))
    header["chinese"] = np.bincount(places.document[is_chinese], minlength=len(documents))
    header["title_length"], header["body"] = [len(document.title) for document in documents], places.body

    return records.pack(
        header=records.split(header, np.arange(len(documents) + 1)),
        words=records.split(words, groups.bounds),
        candidates=records.split(candidates, bounds),
        tokens=records.split(stream, places.bounds),
        names=[_encoded("\n".join([*names[a:b], ""])) for a, b in pairwise(groups.bounds.tolist())],
        text=[_encoded(document.text) for document in documents],
        unread=[document.unread.encode() for document in documents],
    )


def _usualness(tokens: Tokens, places: Places, words: Array) -> Array:
    """Rates each token by how often its document spells the word so where capitals are a choice."""
    spelt = Groups(places.document[words], tokens.form[words].astype(np.uint64) << 12, len(places.body))
    free = ~(places.opens_sentence | places.in_title | places.heading)[words]
    usual = np.zeros(len(tokens.form), np.int32)
    usual[words] = (spelt.sizes + 3 * spelt.count(free)).astype(np.int32)[spelt.of] * 4 + free
    return usual


def _share_in_title(layout: Layout, tokens: Tokens, places: Places, at: Array) -> Array:
    """Chinese titles abbreviate: 武大 for 武汉大学."""
    if not len(at):
        return at
    points = code_points(layout.text)

    def characters(which: Array) -> tuple[Array, Array]:
        sizes = tokens.end[which] - tokens.start[which]
        documents = np.repeat(places.document[which].astype(np.int64), sizes)
        return points[ranges(tokens.start[which], sizes)] * np.int64(len(places.body)) + documents, sizes

    wanted, sizes = characters(at)
    found = np.isin(wanted, characters(np.flatnonzero(places.in_title))[0])
    return np.add.reduceat(found, bounds_of(sizes)[:-1], dtype=int) * 255 // sizes


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
