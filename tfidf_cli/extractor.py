"""The keywords of one text at a time. It runs the steps that a Corpus runs, on a batch of one document."""

from collections.abc import Mapping
from typing import Any, Unpack

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.named_fields import NamedFields
from tfidf_cli.fields.labels import parts_of
from tfidf_cli.keyphrases.extraction import DocumentKeywords, Keyword, keywords_in
from tfidf_cli.options import Options, check_top_k, check_types
from tfidf_cli.readers import Text, one_source, parse
from tfidf_cli.remembered import Remembered
from tfidf_cli.resolving import as_plain_values, from_plain_values, settings_for, with_files_read
from tfidf_cli.statistics.frequencies import Frequencies


class Extractor:
    """Reads its word lists and statistics once, as it is made. Threads may share it, and it pickles."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._prepare(with_files_read(options))

    def _prepare(self, options: Mapping[str, Any]) -> None:
        settings, self._ranking = settings_for(options)
        if settings.where:
            raise TfidfError("where chooses among the documents of a Corpus; it cannot apply to one text")
        if settings.passage_size:
            raise TfidfError("passages makes many documents of one text; use a Corpus for that")
        self._options, self._idf_by, frozen = options, settings.idf_by, settings.frozen
        self._analyzer = analyzer_for(settings.analysis)
        self._reading, self._keep_fields = NamedFields(settings, ()).reading, settings.reading.keep_fields
        self._doc_freqs = frozen.doc_freqs() if frozen else None
        spellings = frozen.spellings() if frozen and settings.one_spelling else None
        self._surface_forms = SurfaceForms(settings.analysis, spellings)

    def __getstate__(self) -> dict[str, Any]:
        """The options with the contents of their files, so that a pickle names no other class of ours."""
        return {"options": as_plain_values(self._options)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "options" not in state:
            raise TfidfError("this Extractor was pickled by an earlier version of tfidf; make it again")
        self._prepare(from_plain_values(state["options"]))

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
        batch = self._analyzer.analyze([parse(source, self._reading)])
        batch.ids, batch.fields = [source.id], [source.fields]
        parts, doc_freqs = parts_of(batch, self._idf_by), self._doc_freqs
        frequencies = doc_freqs.frequencies(batch, parts) if doc_freqs else Frequencies.of_one(batch)
        (found,) = keywords_in(
            self._ranking, self._surface_forms, self._keep_fields, top_k, explain, offsets, batch, frequencies
        )
        return found


_extractor_for = Remembered(Extractor)


def keywords(
    text: Text, top_k: int = 10, *, explain: bool = False, offsets: bool = False, **options: Unpack[Options]
) -> list[Keyword]:
    """The best keywords of one text. Options are prepared anew only when they, or their files, change."""
    return _extractor_for(options).keywords(text, top_k, explain=explain, offsets=offsets)
