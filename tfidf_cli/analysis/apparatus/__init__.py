"""Finds the words that are a document's apparatus and not its prose. They stay searchable."""

import numpy as np

from tfidf_cli.analysis.apparatus import citations, credits, labels, markup, speakers, tables
from tfidf_cli.analysis.apparatus.runs import Runs
from tfidf_cli.analysis.tokenizing.drop_reasons import DropReason
from tfidf_cli.analysis.tokenizing.tokens import Tokens
from tfidf_cli.arrays import Indices
from tfidf_cli.lexicon.word_classes import is_word


def drop_apparatus(tokens: Tokens) -> None:
    labelled = labels.LabelledLines.of(tokens)
    code = [Runs.of_spans(tokens, tokens.joined.code)] if tokens.joined.code else []
    if runs := [*code, *markup.find(tokens), *speakers.find(tokens, labelled), *citations.find(tokens)]:
        tokens.drop_reason[_words_in(runs, tokens)] = DropReason.NOT_PROSE

    # A document that is nothing but a list of names, a form or a table is about what these hold.
    if runs := [*labels.find(tokens, labelled), *credits.find(tokens), *tables.find(tokens)]:
        found = _words_in(runs, tokens)
        is_prose = (tokens.drop_reason == DropReason.KEPT) & ~tokens.in_title
        is_prose[found] = False
        has_prose = np.logical_or.reduceat(is_prose, tokens.document_bounds[:-1])
        tokens.drop_reason[found[has_prose[tokens.document[found]]]] = DropReason.NOT_PROSE


def _words_in(runs: list[Runs], tokens: Tokens) -> Indices:
    """Those that could otherwise count for a keyword, and that the user has not listed."""
    found = Runs(*map(np.concatenate, zip(*runs, strict=True))).tokens()
    reasons = tokens.drop_reason[found]
    may_count = (reasons == DropReason.KEPT) | (reasons == DropReason.PART_OF_SPEECH)
    return found[may_count & is_word(tokens.word_class[found]) & ~tokens.is_listed[found]]
