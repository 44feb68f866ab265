"""Documents to records."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from threading import Lock

import numpy as np

from tfidf_cli.analysis import phrases, records
from tfidf_cli.analysis.forms import FormTable
from tfidf_cli.analysis.grouping import MOST_DOCUMENTS, Groups
from tfidf_cli.analysis.languages import SPACED
from tfidf_cli.analysis.positions import Positions
from tfidf_cli.analysis.presets import PresetTokenizer
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizer import Tokenizer
from tfidf_cli.analysis.tokens import Forms, JoinedText, Tokens
from tfidf_cli.analysis.word_classes import IS_WORD, Drop
from tfidf_cli.arrays import Array, bounds_of, code_points, ranges
from tfidf_cli.documents import Document

_ONE_AT_A_TIME = Lock()  # a tokenizer's table grows as it works


@lru_cache(maxsize=4)
def _tokenizer(settings: AnalysisSettings) -> Callable[[JoinedText], tuple[Tokens, Forms]]:
    return PresetTokenizer(settings) if settings.preset else Tokenizer(settings)


def tokenize(joined: JoinedText, settings: AnalysisSettings) -> tuple[Tokens, Forms]:
    with _ONE_AT_A_TIME:
        return _tokenizer(settings)(joined)


def normaliser(settings: AnalysisSettings) -> Callable[[str], str]:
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
    joined = JoinedText.of(documents)
    tokens, forms = tokenize(joined, settings)
    positions = Positions(joined, tokens, forms.language[tokens.form], title_last=not settings.preset)
    at = np.flatnonzero(IS_WORD[tokens.kind]).astype(np.int32)
    frequency = _spelling_frequency(tokens, positions, at)

    groups = Groups(positions.document[at], forms.keys[tokens.form[at]], len(documents))
    shown = at[groups.best(frequency[at])]
    ids = tokens.form[shown]
    words = np.zeros(len(groups), records.WORD)
    words["key"], words["rarity"] = forms.keys[ids], forms.rarity[ids]
    max_words = 1 if settings.preset or settings.vocabulary else settings.max_words
    candidates, bounds, counts = phrases.candidates(tokens, forms, positions, frequency, groups, max_words)
    words["count"], words["at"] = counts, positions.position[shown]
    words["verbness"] = forms.verbness[ids] * 255
    words["title_count"] = np.minimum(groups.count(positions.in_title[at]), 255)
    words["title_share"] = np.minimum(words["title_count"], 1) * 255
    partly = np.flatnonzero(~SPACED[forms.language[ids]] & (words["title_count"] == 0))
    words["title_share"][partly] = _share_in_title(joined, tokens, positions, shown[partly])
    content = tokens.drop[at] == Drop.KEPT
    if not (settings.pos or settings.vocabulary):
        content |= tokens.drop[at] == Drop.PART_OF_SPEECH
    words["content"] = groups.count(content) > 0
    names = [forms.names[form] for form in ids.tolist()]

    stream = np.zeros(len(tokens.form), records.TOKEN)
    stream["word"] = -1
    stream["word"][at] = groups.of - groups.bounds[positions.document[at]]
    stream["start"] = tokens.start - joined.bounds[positions.document]
    stream["length"] = np.minimum(tokens.end - tokens.start, 0xFFFF)
    stream["kind"], stream["drop"] = tokens.kind, tokens.drop

    header = np.zeros(len(documents), records.HEADER)
    header["length"], header["language"] = positions.length, positions.language
    header["title_length"], header["body"] = [len(document.title) for document in documents], positions.body

    return records.pack(
        header=records.split(header, np.arange(len(documents) + 1)),
        words=records.split(words, groups.bounds),
        candidates=records.split(candidates, bounds),
        tokens=records.split(stream, positions.bounds),
        names=[_encoded("\n".join([*names[a:b], ""])) for a, b in pairwise(groups.bounds.tolist())],
        text=[_encoded(document.text) for document in documents],
        unread=[document.unread.encode() for document in documents],
    )


def _spelling_frequency(tokens: Tokens, positions: Positions, words: Array) -> Array:
    """How often each token's document has that spelling. Titles and sentence openings, which force
    capitals, count a quarter as much."""
    spelt = Groups(positions.document[words], tokens.form[words].astype(np.uint64) << 12, len(positions.body))
    free = ~(positions.opens_sentence | positions.in_title | positions.heading)[words]
    frequency = np.zeros(len(tokens.form), np.int32)
    frequency[words] = (spelt.sizes + 3 * spelt.count(free)).astype(np.int32)[spelt.of] * 4 + free
    return frequency


def _share_in_title(joined: JoinedText, tokens: Tokens, positions: Positions, at: Array) -> Array:
    """The share of each word's characters that the title has, since titles shorten 武汉大学 to 武大."""
    if not len(at):
        return at
    points = code_points(joined.text)

    def characters(which: Array) -> tuple[Array, Array]:
        sizes = tokens.end[which] - tokens.start[which]
        documents = np.repeat(positions.document[which].astype(np.int64), sizes)
        return points[ranges(tokens.start[which], sizes)] * np.int64(len(positions.body)) + documents, sizes

    wanted, sizes = characters(at)
    found = np.isin(wanted, characters(np.flatnonzero(positions.in_title))[0])
    return np.add.reduceat(found, bounds_of(sizes)[:-1], dtype=int) * 255 // sizes


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
