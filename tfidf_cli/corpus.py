"""The library's entry point: wiring only."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Unpack

from tfidf_cli.analysis.inspection import Token, tokens_of
from tfidf_cli.analysis.records import Batch
from tfidf_cli.documents import Document, Problem, TfidfError
from tfidf_cli.files import FilePath
from tfidf_cli.index.statistics import Frequencies
from tfidf_cli.jobs import labelled
from tfidf_cli.jobs.matrix import Space, Vectors
from tfidf_cli.jobs.results import Copy, DocumentKeywords, Evaluation, Neighbour, Similar, Summary
from tfidf_cli.jobs.search_index import Hit, Searchable
from tfidf_cli.pipeline.collection import Collection
from tfidf_cli.pipeline.ingest import Chunk
from tfidf_cli.pipeline.ledger import Ledger
from tfidf_cli.pipeline.options import Options, check_top_k, resolve
from tfidf_cli.pipeline.saved_statistics import CorpusStatistics
from tfidf_cli.ranking import formulas, similarity, summary, themes
from tfidf_cli.ranking.keywords import Keyword, keywords_of, ranked
from tfidf_cli.ranking.themes import Group, Theme
from tfidf_cli.readers.given import Text, listed

if TYPE_CHECKING:
    from tfidf_cli.ranking.tuning import Tuning

DUPLICATE_THRESHOLD = 0.9
_SHARED_TERMS = 5


class Corpus:
    """Documents from `paths` (files and folders) or `texts` (strings or rows), read on first use.

    Input that cannot be read raises TfidfError, unless `on_problem` is given to hear of it.
    """

    def __init__(
        self,
        paths: FilePath | Iterable[FilePath] = (),
        *,
        texts: Iterable[Text] | Mapping[str, str] = (),
        on_problem: Callable[[Problem], None] | None = None,
        on_progress: Callable[[Ledger], None] | None = None,
        **options: Unpack[Options],
    ) -> None:
        names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        given = listed(texts)
        if names and given:
            raise TfidfError("a corpus is built from paths or from texts, not from both")
        self._settings = resolve(options)
        self.ledger = Ledger(on_problem, on_progress)
        self._documents = Collection(names, given, self._settings, self.ledger)

    def keywords(
        self, top_k: int = 10, *, explain: bool = False, offsets: bool = False
    ) -> Iterator[DocumentKeywords]:
        """Each document's best keywords, in input order."""
        check_top_k(top_k)
        speller = self._documents.speller

        def work(chunk: Chunk, batch: Batch, frequencies: Frequencies) -> Iterator[DocumentKeywords]:
            rows, scores = ranked(batch, frequencies, self._settings.ranking, top_k)
            found = keywords_of(batch, rows, scores, speller, explain, offsets)
            return map(
                DocumentKeywords,
                chunk.ids,
                batch.titles,
                found,
                self._documents.kept_fields(chunk),
                batch.texts,
            )

        return chain.from_iterable(self._documents.stream(work))

    def themes(self, top_k: int = 10) -> list[Theme]:
        """The keywords of the whole corpus."""
        return [theme for group in self._groups(None, top_k) for theme in group.keywords]

    def groups(self, top_k: int = 10) -> list[Group]:
        """What sets apart each group of the option `group_by`."""
        if not self._settings.group_by:
            raise TfidfError("groups() needs the option group_by")
        return self._groups(self._settings.group_by, top_k)

    def _groups(self, field: str | None, top_k: int) -> list[Group]:
        check_top_k(top_k)
        documents, ballot = self._documents, themes.Ballot(grouped=field is not None)

        def work(chunk: Chunk, batch: Batch, frequencies: Frequencies) -> tuple[Any, ...]:
            rows, scores = ranked(batch, frequencies, self._settings.ranking, themes.KEYWORDS)
            return batch, documents.labels(chunk, field), rows, scores.values

        for votes in documents.map(work):
            ballot.add(*votes)
        return ballot.results(
            lambda: ((Batch(chunk.records), documents.labels(chunk, field)) for chunk in documents.chunks),
            top_k,
            documents.speller,
        )

    def summaries(self, top_k: int = 3) -> Iterator[Summary]:
        """Each document's most informative sentences, in their original order."""
        check_top_k(top_k)

        def work(chunk: Chunk, batch: Batch, frequencies: Frequencies) -> Iterator[Summary]:
            rows, scores = ranked(batch, frequencies, self._settings.ranking, summary.KEYWORDS)
            sentences = summary.summaries(batch, rows, scores.values, top_k)
            return map(Summary, chunk.ids, sentences, self._documents.kept_fields(chunk))

        return chain.from_iterable(self._documents.stream(work))

    @cached_property
    def _searchable(self) -> Searchable:
        return Searchable(self._documents)

    def search(
        self,
        query: str,
        top_k: int = 10,
        *,
        scoring: str = "bm25",
        k1: float = formulas.K1,
        b: float = formulas.B,
    ) -> list[Hit]:
        check_top_k(top_k)
        return self._searchable.search(query, top_k, scoring, k1, b)

    @cached_property
    def _space(self) -> Space:
        return Space(self._documents)

    def vectors(self) -> Vectors:
        """The sparse document-term matrix. With `stats`, its columns are those of the statistics."""
        return self._space.vectors(self._documents, self._settings.ranking.norm or "l2")

    def similar(self, top_k: int = 10, *, to: "Corpus | None" = None) -> Iterator[Similar]:
        """Each document's nearest neighbours; or those in this corpus of each document of `to`."""
        check_top_k(top_k)
        own = queries = self._space.vectors(self._documents, "l2")
        if to is not None:
            queries = self._space.vectors(to._documents.like(self._documents), "l2")
        for row, found in enumerate(
            similarity.nearest(queries.matrix, own.matrix, top_k, self._settings.jobs)
        ):
            others = [other for other, _ in found]
            shared = similarity.shared_terms(queries.matrix, row, own.matrix, others, _SHARED_TERMS)
            neighbours = [
                Neighbour(own.ids[other], score, [own.terms[column] for column in columns], other)
                for (other, score), columns in zip(found, shared, strict=True)
            ]
            yield Similar(queries.ids[row], neighbours, queries.fields[row])

    def duplicates(self, threshold: float = DUPLICATE_THRESHOLD) -> list[list[Copy]]:
        """Groups of documents linked by a cosine of at least `threshold`."""
        if not 0 < threshold <= 1:
            raise TfidfError("--threshold must be above 0 and at most 1")
        own = self._space.vectors(self._documents, "l2")
        groups = similarity.near_copies(own.matrix, threshold, self._settings.jobs)
        return [[Copy(own.ids[row], score, own.fields[row]) for row, score in group] for group in groups]

    def statistics(self) -> CorpusStatistics:
        return CorpusStatistics(self._documents.count_names())

    def tokens(self) -> Iterator[tuple[str, list[Token]]]:
        """Each document's id and tokens, with why each was kept or dropped."""
        for chunk in self._documents.chunks:
            batch = Batch(chunk.records)
            for document_id, title, text in zip(chunk.ids, batch.titles, batch.texts, strict=True):
                document = Document(title, text[len(title) + 1 :] if title else text)
                yield document_id, list(tokens_of(document, self._settings.analysis))

    def evaluate(self) -> Evaluation:
        """Precision, recall and F1 against each row's `keywords` field."""
        return labelled.evaluate(self._documents)

    def tune(
        self, *others: "Corpus", from_scratch: bool = False, importance: Sequence[float] = ()
    ) -> "Tuning":
        """Fit the factors' weights to the `keywords` field of this corpus, and of any others."""
        return labelled.tune([corpus._documents for corpus in (self, *others)], from_scratch, importance)

    def report(self, top_k: int = 10) -> str:
        """One self-contained HTML page."""
        from tfidf_cli.jobs.report_data import report_of

        return report_of(self._documents, self.themes, self.keywords(top_k, offsets=True), self._space)


def keywords(
    text: str, top_k: int = 10, *, explain: bool = False, **options: Unpack[Options]
) -> list[Keyword]:
    """The best keywords of one text."""
    return next(Corpus(texts=[text], **options).keywords(top_k, explain=explain)).keywords
