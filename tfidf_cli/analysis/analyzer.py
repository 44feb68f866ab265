"""Documents to records."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from threading import Lock

import numpy as np

from tfidf_cli.analysis import record_format
from tfidf_cli.analysis.form_table import FormTable
from tfidf_cli.analysis.grouping import MOST_DOCUMENTS
from tfidf_cli.analysis.languages import CHINESE, CODES, ENGLISH, LANGUAGES, spaced_language
from tfidf_cli.analysis.languages.detection import detect
from tfidf_cli.analysis.positions import Positions
from tfidf_cli.analysis.presets import PresetTokenizer
from tfidf_cli.analysis.record_format import Table
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import AnalysisSettings, Prepared
from tfidf_cli.analysis.spans import LONGEST_SPAN, named_spans
from tfidf_cli.analysis.tokenizer import Tokenizer
from tfidf_cli.analysis.tokens import JoinedText, Tokens
from tfidf_cli.analysis.word_classes import Drop, Kind
from tfidf_cli.analysis.words import Words
from tfidf_cli.arrays import Array, where_true
from tfidf_cli.documents import Document

_ONE_AT_A_TIME = Lock()  # a tokenizer's table grows as it works


@Prepared
def _tokenizer(settings: AnalysisSettings) -> Callable[[JoinedText], Tokens]:
    return PresetTokenizer(settings) if settings.preset else Tokenizer(settings)


def tokenize(joined: JoinedText, settings: AnalysisSettings) -> Tokens:
    with _ONE_AT_A_TIME:
        return _tokenizer(settings)(joined)


def normaliser(settings: AnalysisSettings, language: int = ENGLISH) -> Callable[[str], str]:
    """Gives the name that a text has as a term in documents of that language. A preset's are their own."""
    return str if settings.preset else FormTable(settings_in(settings, language), ()).name_of


def settings_in(settings: AnalysisSettings, language: int) -> AnalysisSettings:
    """For documents of that language. English and Chinese are read under the settings as they are."""
    return settings if language in (ENGLISH, CHINESE) else settings.in_language(CODES[language])


def _language_of(document: Document, settings: AnalysisSettings) -> int:
    return ENGLISH if settings.language or settings.preset else detect(document.body or document.title)


def batch_of(documents: Sequence[Document], settings: AnalysisSettings) -> Batch:
    """The documents' records. A record does not depend on the other documents."""
    by_language = defaultdict(list)
    for place, document in enumerate(documents):
        by_language[_language_of(document, settings)].append(place)
    made: dict[int, bytes] = {}
    for language, places in by_language.items():
        own = settings_in(settings, language)
        for first in range(0, len(places), MOST_DOCUMENTS):
            some = places[first : first + MOST_DOCUMENTS]
            batch = _analyse_together([documents[place] for place in some], own)
            if len(some) == len(documents):
                return batch
            made.update(zip(some, batch.packed(), strict=True))
    return Batch([made[place] for place in range(len(documents))])


def _analyse_together(documents: Sequence[Document], settings: AnalysisSettings) -> Batch:
    tokens = tokenize(JoinedText.of(documents), settings)
    language, positions = LANGUAGES[spaced_language(settings.language)], Positions(tokens)
    words = Words(tokens, positions, filters_by_class=bool(settings.pos or settings.vocabulary))
    has_phrases = language.has_phrases and not settings.preset and not settings.vocabulary
    max_words = settings.max_words if has_phrases else 1

    marks = positions.marks
    for mark, flags in (
        (record_format.LISTED, tokens.listed),
        (record_format.USUAL, words.is_usual),
        (record_format.CAPITAL, tokens["capital"] & positions.free_case),
    ):
        marks |= flags * np.uint16(mark)
    if max_words > 1:
        marks |= _joins_next(tokens) * np.uint16(record_format.JOINS)
        # Below the default, the user wants short keywords; at it, a name is as long as it is.
        longest = max_words if max_words < AnalysisSettings.max_words else LONGEST_SPAN
        spans = named_spans(tokens, positions, words.rows, words.table, longest, language.links_nouns)
    else:
        spans = np.zeros(len(tokens), np.uint16)
    sizes = positions.bounds[1:] - positions.bounds[:-1]
    stream = {
        "word": np.maximum(words.rows - words.table.bounds[:-1].repeat(sizes), -1),
        "start": tokens.start - tokens.joined.bounds[:-1].repeat(sizes),
        "length": np.minimum(tokens.end - tokens.start, 0xFFFF),
        "kind": tokens.kind,
        "drop": tokens.drop,
        "marks": marks,
        "spans": spans,
    }

    header = np.empty(len(documents), record_format.HEADER)
    header["length"], header["body"] = positions.length, positions.body
    header["language"] = CODES.index(settings.language) if settings.language else positions.language
    header["title_length"] = [len(document.title) for document in documents]
    header["max_words"], header["title_last"] = max_words, not settings.preset

    batch = Batch.of_tables(
        Table(header, np.arange(len(documents) + 1)),
        words.table,
        Table.of_columns(stream, record_format.TOKEN, positions.bounds),
        tokens.forms.points_of(words.forms),
        [document.text for document in documents],
        [document.omissions for document in documents],
    )
    batch.token_words, batch.tokens.document = words.rows, tokens.document
    return batch


def _joins_next(tokens: Tokens) -> Array:
    """Whether a phrase may run from each token into the next."""
    kept, keys, spaced, kinds = tokens.drop == Drop.KEPT, tokens["key"], tokens["spaced"], tokens.kind
    joins = np.zeros(len(tokens), bool)
    joins[:-1] = kept[:-1] & kept[1:] & (keys[:-1] != keys[1:])
    joins[:-1] &= spaced[:-1] | spaced[1:] | (tokens.start[1:] <= tokens.end[:-1])
    # A negated adjective is a predicate: "the toner [isn't empty]". Joined words have no length of their own.
    adjectives = where_true(spaced & (kinds == Kind.ADJECTIVE))
    joins[adjectives[tokens.of("length", adjectives) == 0] - 1] = False
    # A full name is whole without the word that introduces it: "co-founder [Sergey Brin]".
    name = kinds == Kind.NAME
    joins[:-2] &= ~((spaced > tokens["capital"])[:-2] & name[1:-1] & name[2:])
    return joins
