"""Shows the analysis to people and to other libraries."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tfidf_cli.analysis.analyzer import settings_for, tokenize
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


def tokens_of(document: Document, settings: AnalysisSettings) -> Iterator[Token]:
    joined = JoinedText.of([document])
    tokens, forms = tokenize(joined, settings_for(document, settings))
    shown = np.flatnonzero(tokens.kind != Kind.LINE_END)
    columns = tokens.form, tokens.start, tokens.end, tokens.kind, tokens.drop, tokens.listed
    for form, start, end, kind, drop, listed in zip(*(c[shown].tolist() for c in columns), strict=True):
        reason = DROPS[drop].replace("_", " ") if drop else "user's term" if listed else ""
        name, tag = forms.names[form].lstrip(" "), tag_of(forms.tags, form, kind)
        yield Token(joined.text[start:end], name, tag, KINDS[kind], not drop, reason, start, end)
