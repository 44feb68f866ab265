"""Shows people the tokens of their documents, and why each was kept or dropped."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing.drop_reasons import REASON_NAMES, DropReason
from tfidf_cli.analysis.tokenizing.joined_text import JoinedText
from tfidf_cli.analysis.tokenizing.tags import tags_of
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import where_true
from tfidf_cli.lexicon.word_classes import CLASS_NAMES, WordClass


@dataclass(slots=True)
class Token:
    text: str
    term: str  # This is what it is counted as.
    tag: str  # This is the tag that --pos sees.
    word_class: str
    kept: bool
    reason: str  # This says why it was dropped, or that the user listed it.
    start: int
    end: int


_REASONS = np.array(["", *(name.replace("_", " ") for name in REASON_NAMES[1:])], object)


Columns = list[list[Any]]  # There is a list for each field of Token, with a value for each token.


def tokens_of(batch: Batch, settings: AnalysisSettings) -> Iterator[tuple[str, list[Token]]]:
    """Each document's id and tokens."""
    return ((id, list(map(Token, *columns))) for id, columns in _columns_of(batch, settings))


def tokens_as_text(
    as_text: Callable[[list[tuple[str, Columns]]], str], settings: AnalysisSettings, batch: Batch
) -> str:
    return as_text(_columns_of(batch, settings))


def _columns_of(batch: Batch, settings: AnalysisSettings) -> list[tuple[str, Columns]]:
    """The texts are tokenized again, because a batch keeps no tags."""
    documents = batch.as_documents()
    by_language = defaultdict(list)
    for place, language in enumerate(batch.documents.language.tolist()):
        by_language[language].append(place)
    found: dict[int, Columns] = {}
    for language, places in by_language.items():
        joined = JoinedText([documents[place] for place in places])
        found.update(
            zip(places, _described(analyzer_for(settings).tokenizer(language).tokenize(joined)), strict=True)
        )
    return [(id, found[place]) for place, id in enumerate(batch.ids)]


def _described(tokens: Tokens) -> list[Columns]:
    joined, shown = tokens.joined, where_true(tokens.word_class != WordClass.LINE_END)
    starts, ends, offsets = tokens.start[shown], tokens.end[shown], joined.bounds[tokens.document[shown]]
    terms = np.array([form.lstrip(" ") for form in tokens.lexemes.normal_forms.tolist()], object)
    is_kept, reasons = tokens.drop_reason[shown] == DropReason.KEPT, _REASONS[tokens.drop_reason[shown]]
    reasons[is_kept & tokens.is_listed[shown]] = "user's term"
    columns = [
        [joined.text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)],
        terms[tokens.lexeme[shown]].tolist(),
        tags_of(tokens, shown).astype(str).tolist(),
        np.array(CLASS_NAMES, object)[tokens.word_class[shown]].tolist(),
        is_kept.tolist(),
        reasons.tolist(),
        (starts - offsets).tolist(),
        (ends - offsets).tolist(),
    ]
    bounds = starts.searchsorted(joined.bounds).tolist()
    return [[column[first:last] for column in columns] for first, last in pairwise(bounds)]
