"""The steps from documents to a Batch, in order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.grouping import MOST_DOCUMENTS
from tfidf_cli.analysis.languages import CHINESE, ENGLISH, LANGUAGES, languages_in
from tfidf_cli.analysis.languages.detection import detect
from tfidf_cli.analysis.languages.scripts import normal_form_of
from tfidf_cli.analysis.long_documents import analyze_in_sections, is_long
from tfidf_cli.analysis.marking.joins import joins_next
from tfidf_cli.analysis.marking.positions import Positions
from tfidf_cli.analysis.marking.senses import senses
from tfidf_cli.analysis.marking.spans import LONGEST_SPAN, named_spans
from tfidf_cli.analysis.marking.words import Words
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tables import DocumentTable, Mark, TokenTable
from tfidf_cli.analysis.tokenizing.joined_text import JoinedText
from tfidf_cli.analysis.tokenizing.presets import PresetTokenizer
from tfidf_cli.analysis.tokenizing.tokenizer import Tokenizer
from tfidf_cli.arrays import Integers, sizes_of
from tfidf_cli.documents import Document

_LONGEST_TOKEN = np.iinfo(np.uint16).max


class DocumentAnalyzer:
    """Holds the tokenizers for one choice of settings. Threads may share it."""

    def __init__(self, settings: AnalysisSettings) -> None:
        self.settings = settings
        self._tokenizers: dict[int, Tokenizer | PresetTokenizer] = {}

    def tokenizer(self, language: int) -> Tokenizer | PresetTokenizer:
        """The one for documents of this language. English and Chinese share one, which reads both."""
        language = ENGLISH if language == CHINESE else language
        if language not in self._tokenizers:
            settings = self.settings
            self._tokenizers[language] = (
                PresetTokenizer(settings) if settings.preset else Tokenizer(settings, language)
            )
        return self._tokenizers[language]

    def analyze(self, documents: Sequence[Document], languages: Iterable[int] | None = None) -> Batch:
        """What a document gives does not depend on the others.

        Its language is detected unless it is given.
        """
        languages = list(map(self._language_of, documents) if languages is None else languages)
        # Each long document is in a group of its own.
        groups = defaultdict(list)
        for place, (document, language) in enumerate(zip(documents, languages, strict=True)):
            groups[language, place if is_long(document) else None].append(place)
        if len(groups) == 1 and len(documents) <= MOST_DOCUMENTS:
            return self._analyze_group(documents, languages[0])
        records: dict[int, bytes] = {}
        for (language, _), places in groups.items():
            for first in range(0, len(places), MOST_DOCUMENTS):
                some = places[first : first + MOST_DOCUMENTS]
                batch = self._analyze_group([documents[place] for place in some], language)
                records.update(zip(some, batch.pack(), strict=True))
        return Batch([records[place] for place in range(len(documents))])

    def _analyze_group(self, documents: Sequence[Document], language: int) -> Batch:
        if is_long(documents[0]):
            return analyze_in_sections(documents[0], lambda piece: self._analyze_together([piece], language))
        return self._analyze_together(documents, language)[0]

    def _language_of(self, document: Document) -> int:
        if self.settings.language or self.settings.preset:
            return self.settings.main_language
        return detect(document.body or document.title)

    def _analyze_together(self, documents: Sequence[Document], language: int) -> tuple[Batch, Integers]:
        """The batch comes with the sense of each word's commonest spelling, which its tables do not keep."""
        settings = self.settings
        tokens = self.tokenizer(language).tokenize(JoinedText(documents))
        positions = Positions(tokens)
        words = Words(tokens, positions, filters_by_class=bool(settings.pos or settings.vocabulary))

        marks = positions.marks | Mark.where(Mark.LISTED, tokens.is_listed)
        marks |= Mark.where(Mark.USUAL_SPELLING, words.has_usual_spelling)
        marks |= Mark.where(Mark.CAPITAL, tokens.is_capitalised & positions.has_free_case)
        spans = np.zeros(len(tokens), np.uint16)
        has_phrases = LANGUAGES[language].has_phrases and not settings.preset and not settings.vocabulary
        max_words = settings.max_words if has_phrases else 1
        if max_words > 1:
            marks |= Mark.where(Mark.JOINS_NEXT, joins_next(tokens, words))
            # Below the default, the user wants short keywords. At the default, a name is as long as it is.
            longest = max_words if max_words < AnalysisSettings.max_words else LONGEST_SPAN
            spans = named_spans(tokens, positions, words, longest, LANGUAGES[language].links_nouns)

        # Detection does not tell Chinese from English, so the share of Chinese words does.
        is_undecided = language == ENGLISH and not settings.language
        document_table = DocumentTable(
            length=positions.word_counts,
            title_length=[len(document.title) for document in documents],
            title_tokens=positions.title_tokens,
            language=np.where(positions.is_chinese & is_undecided, CHINESE, language),
            max_words=np.full(len(documents), max_words),
            is_title_last=np.full(len(documents), not settings.preset),
        )
        # A token's word and start count from its own document, so that its record can stand in any batch.
        token_counts = sizes_of(positions.document_bounds)
        token_table = TokenTable(
            positions.document_bounds,
            word=np.maximum(words.of_token - words.table.bounds[:-1].repeat(token_counts), -1),
            start=tokens.start - tokens.joined.bounds[:-1].repeat(token_counts),
            length=np.minimum(tokens.end - tokens.start, _LONGEST_TOKEN),
            word_class=tokens.word_class,
            drop_reason=tokens.drop_reason,
            sense=senses(tokens, positions, words),
            marks=marks,
            spans=spans,
        )
        batch = Batch.of_tables(documents, document_table, token_table, words.table, words.normal_forms)
        return batch, tokens.lexemes.sense[tokens.lexeme[words.examples]]


@lru_cache(maxsize=16)
def analyzer_for(settings: AnalysisSettings) -> DocumentAnalyzer:
    """Long word lists are slow to prepare, so equal settings share an analyzer."""
    return DocumentAnalyzer(settings)


def open_lexicons(settings: AnalysisSettings) -> None:
    """Builds any lexicon that is missing and that most documents will need, so that no worker has to."""
    if not settings.preset:
        for language in languages_in(settings.main_language, settings.language_options()):
            _ = language.lexicon


def normaliser(settings: AnalysisSettings, language: int | None = None) -> Callable[[str], str]:
    """Gives the normal form that a text has as a term. Under a preset, a term is its own normal form."""
    if settings.preset:
        return str
    language = settings.main_language if language is None else language
    return partial(normal_form_of, languages=languages_in(language, settings.language_options()))
