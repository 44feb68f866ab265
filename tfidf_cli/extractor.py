"""The keywords of one text at a time. It runs the steps that a Corpus runs, on a batch of one document."""

from typing import Unpack

from tfidf_cli.analysis.analyzer import batch_of
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.named_fields import NamedFields
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.keyphrases.extraction import DocumentKeywords, Keyword, keywords_of, ranked
from tfidf_cli.options import Options, check_top_k, check_types, resolve
from tfidf_cli.readers import Text, one_source, parse
from tfidf_cli.remembered import Remembered
from tfidf_cli.statistics.frequencies import Frequencies


class Extractor:
    """Reads its word lists and statistics once, as it is made. Threads may share it, and it pickles."""

    def __init__(self, **options: Unpack[Options]) -> None:
        settings, self._ranking = resolve(options)
        if settings.where:
            raise TfidfError("where chooses among the documents of a Corpus; it cannot apply to one text")
        frozen = settings.frozen
        self._analysis, self._idf_by = settings.analysis, settings.idf_by
        self._reading, self._keep = NamedFields(settings, ()).reading, settings.reading.keep_fields
        self._doc_freqs = frozen.doc_freqs() if frozen else None
        spellings = frozen.spellings() if frozen and settings.one_spelling else None
        self._surface_forms = SurfaceForms.of(settings.analysis, spellings)

    def keywords(
        self, text: Text, top_k: int = 10, *, explain: bool = False, offsets: bool = False
    ) -> list[Keyword]:
        """The best keywords of a string, or of a row such as {"title": ..., "text": ...}."""
        return self.document(text, top_k, explain=explain, offsets=offsets).keywords

    def document(
        self, text: Text, top_k: int = 10, *, explain: bool = False, offsets: bool = False
    ) -> DocumentKeywords:
        """As `keywords`, together with the cleaned text that offsets refer to."""
        check_top_k(top_k)
        check_types(bool, explain=explain, offsets=offsets)
        source = one_source(text, self._reading)
        batch = batch_of([parse(source, self._reading)], self._analysis)
        chunk = Chunk([source.id], [source.fields])
        parts, doc_freqs = chunk.parts(self._idf_by), self._doc_freqs
        frequencies = doc_freqs.frequencies(batch, parts) if doc_freqs else Frequencies.of_one(batch)
        best = ranked(batch, frequencies, self._ranking, top_k)
        (found,) = keywords_of(batch, *best, self._surface_forms, explain, offsets)
        return DocumentKeywords(source.id, batch.titles[0], found, chunk.kept(self._keep)[0], batch.texts[0])


_extractor_for = Remembered(Extractor)


def keywords(
    text: Text, top_k: int = 10, *, explain: bool = False, offsets: bool = False, **options: Unpack[Options]
) -> list[Keyword]:
    """The best keywords of one text. Options are prepared anew only when they, or their files, change."""
    return _extractor_for(options).keywords(text, top_k, explain=explain, offsets=offsets)
