"""Shows the analysis to people and to other libraries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tfidf_cli.analysis.analyzer import settings_in, tokenize
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizer import tag_of
from tfidf_cli.analysis.tokens import JoinedText
from tfidf_cli.analysis.word_classes import DROPS, KINDS, Kind
from tfidf_cli.documents import Document


@dataclass(slots=True)
class Token:
    text: str
    term: str  # what it is counted as
    tag: str  # as --pos sees it
    word_class: str
    kept: bool
    reason: str  # why it was dropped, or that the user listed it
    start: int
    end: int


_REASONS = np.array(["", *(name.replace("_", " ") for name in DROPS[1:]), "user's term"], object)
_CLASSES = np.array(KINDS, object)


def tokens_of(batch: Batch, settings: AnalysisSettings) -> list[list[Token]]:
    """Each document's tokens. The texts are cut again, since records have no tags and name only words."""
    documents = [
        Document(title, text[len(title) + 1 :] if title else text)
        for title, text in zip(batch.titles, batch.texts, strict=True)
    ]
    by_settings = defaultdict(list)
    for place, language in enumerate(batch.header["language"].tolist()):
        by_settings[settings_in(settings, language)].append(place)
    found: dict[int, list[Token]] = {}
    for own, places in by_settings.items():
        found.update(zip(places, _tokens_of([documents[place] for place in places], own), strict=True))
    return [found[place] for place in range(len(documents))]


def _tokens_of(documents: Sequence[Document], settings: AnalysisSettings) -> list[list[Token]]:
    joined = JoinedText.of(documents)
    tokens = tokenize(joined, settings)
    forms, shown = tokens.forms, np.flatnonzero(tokens.kind != Kind.LINE_END)
    start, end, kind, drop = (c[shown] for c in (tokens.start, tokens.end, tokens.kind, tokens.drop))
    # A name and a tag are looked up once for each form and kind.
    pairs, which = np.unique(tokens.form[shown].astype(int) * len(KINDS) + kind, return_inverse=True)
    distinct = [divmod(pair, len(KINDS)) for pair in pairs.tolist()]
    names = np.array([forms.names[form].lstrip(" ") for form, _ in distinct], object)
    tags = np.array([tag_of(forms.tags, *each) for each in distinct], object)
    reasons = _REASONS[np.where(tokens.listed[shown] & (drop == 0), -1, drop.astype(int))]
    offsets, text = joined.bounds[tokens.document[shown]], joined.text
    texts = [text[first:last] for first, last in zip(start.tolist(), end.tolist(), strict=True)]
    columns = names[which], tags[which], _CLASSES[kind], drop == 0, reasons, start - offsets, end - offsets
    found = list(map(Token, texts, *(column.tolist() for column in columns)))
    return [found[first:last] for first, last in pairwise(start.searchsorted(joined.bounds).tolist())]
