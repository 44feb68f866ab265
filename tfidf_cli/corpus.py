"""The library's entry point: wiring only. A feature is imported when it is used, to keep start-up short."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from threading import Lock
from typing import TYPE_CHECKING, Any, Unpack, overload

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.ids import by_id, positions_of
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.engine.snapshot import Changes
from tfidf_cli.fields.labels import kept_fields
from tfidf_cli.files import FilePath
from tfidf_cli.keyphrases.extraction import DocumentKeywords, Keyword, extract, keywords_among, printed
from tfidf_cli.option_types import checked
from tfidf_cli.options import Names, Options, check_top_k, check_types
from tfidf_cli.readers import Text, listed, parse
from tfidf_cli.resolving import resolve
from tfidf_cli.statistics import formulas
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics

if TYPE_CHECKING:
    from tfidf_cli.analysis.inspection import Columns, Token
    from tfidf_cli.keyphrases.summaries import Summary
    from tfidf_cli.search.fusion import OtherHits
    from tfidf_cli.search.hits import Hits
    from tfidf_cli.search.index import SearchEngine
    from tfidf_cli.tagging.results import Tagging
    from tfidf_cli.themes.groups import Group, Theme
    from tfidf_cli.topics.informativeness import Informativeness
    from tfidf_cli.topics.model import Topics
    from tfidf_cli.training.gold import Evaluation
    from tfidf_cli.training.tuning import Tuning
    from tfidf_cli.vectors.matrix import Vectors, VectorSpace
    from tfidf_cli.vectors.reduced import ReducedVectors
    from tfidf_cli.vectors.similarity import Copy, Neighbour, Similar


GivenTopics = FilePath | Mapping[str, Iterable[str]]


@dataclass(slots=True)
class DocumentText:
    id: str
    title: str
    text: str = field(repr=False)  # This is the cleaned text, with its code blocks.
    fields: dict[str, Any] = field(repr=False)


class _State:
    """The documents as they were at one time, and what is derived from all of them. A refresh replaces it."""

    def __init__(self, documents: Collection) -> None:
        self.documents = documents

    @cached_property
    def space(self) -> VectorSpace:
        from tfidf_cli.vectors.matrix import VectorSpace

        return VectorSpace(self.documents)

    def unit_vectors(self) -> Vectors:
        return self.space.vectors(self.documents, "l2")

    def published_posts(self) -> tuple[_State, dict[str, str]]:
        """This is not kept, because a post's date may have come by the next call."""
        from tfidf_cli.vectors.site_posts import published_posts

        posts, paths = published_posts(self.documents)
        return self if posts is self.documents else _State(posts), paths

    @cached_property
    def kept_vectors(self) -> tuple[Vectors, dict[str, list[int]]]:
        """For a program that asks about one document after another. It has the rows of each id too."""
        vectors = self.unit_vectors()
        return vectors, by_id(vectors.ids)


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
        paths = checked("paths", paths, FilePath | Iterable[FilePath])
        names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        check_types(Callable, on_problem=on_problem, on_progress=on_progress)
        given = listed(texts)
        if names and given:
            raise TfidfError("a corpus is built from paths or from texts, not from both")
        self._settings, self._ranking = resolve(options)
        self.ledger = Ledger(on_problem, on_progress)
        self._start(Collection(names, given, self._settings, self.ledger))

    def _start(self, documents: Collection) -> None:
        self._state, self._changing = _State(documents), Lock()
        self._engine: SearchEngine | None = None

    @property
    def _documents(self) -> Collection:
        return self._state.documents

    def __len__(self) -> int:
        """The number of documents, or of passages. It reads the input if that has not been read."""
        return sum(manifest.size for manifest in self._documents.contents.manifests)

    def __bool__(self) -> bool:
        """Without this, `if corpus` would read all of the input."""
        return True

    def __repr__(self) -> str:
        documents, kind = self._documents, "passage" if self._settings.passage_size else "document"
        given = ", ".join(map(repr, documents.paths[:3])) + ", ..." * (len(documents.paths) > 3)
        size = (
            f"{len(self):,} {kind}{'s' * (len(self) != 1)}" if documents.is_loaded else f"{kind}s not loaded"
        )
        return f"<Corpus of {given or 'texts'}: {size}>"

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._start(state.pop("_documents"))
        vars(self).update(state)

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the input and the options. It reads the documents again, and makes its own index."""
        ledger = Ledger(self.ledger.on_problem, self.ledger.on_progress)
        documents = self._documents.unread(ledger)
        return {
            "_settings": self._settings,
            "_ranking": self._ranking,
            "ledger": ledger,
            "_documents": documents,
        }

    def refresh(self) -> Changes:
        """Takes in the files that have been added, edited or deleted. Other threads may search meanwhile."""
        with self._changing:
            documents, changes = self._documents.refreshed()
            if changes:
                if self._engine:
                    self._engine.take_in(documents)
                self._state = _State(documents)
        return changes

    def read(self, id: str | None = None) -> list[DocumentText]:
        """The document of this id, or without one, every document.

        With `passages`, an id is that of one passage, or gives all of a document's passages.
        """
        from tfidf_cli.passages.code import with_code

        check_types(str, id=id)
        found: list[DocumentText] = []
        for batch in self._documents.batches() if id is None else [self._search_engine.documents_of(id)]:
            texts = [with_code(document).text for document in batch.as_documents()]
            fields = kept_fields(batch, self._settings.reading.keep_fields)
            found += map(DocumentText, batch.ids, batch.titles, texts, fields)
        return found

    def keywords_of(
        self, top_k: int = 10, *, id: str | None = None, text: str | None = None
    ) -> list[Keyword]:
        """The keywords of one passage or document, or of a new text, by this corpus's statistics."""
        from tfidf_cli.passages.joining import joined

        check_top_k(top_k)
        check_types(str, id=id, text=text)
        if text is not None and id is None:
            document = parse(Source("", "row", text), self._settings.reading)
        elif id is not None and text is None:
            document = joined(self._search_engine.documents_of(id).as_documents())
        else:
            raise TfidfError("give either an id or a text")
        return keywords_among(self._documents, self._ranking, document, top_k)

    def keywords(
        self, top_k: int = 10, *, explain: bool = False, offsets: bool = False
    ) -> Iterator[DocumentKeywords]:
        """Each document's best keywords, in input order."""
        check_top_k(top_k)
        check_types(bool, explain=explain, offsets=offsets)
        return extract(self._documents, self._ranking, top_k, explain, offsets)

    def printed_keywords(
        self,
        as_text: Callable[[list[DocumentKeywords]], str],
        top_k: int = 10,
        *,
        explain: bool = False,
        offsets: bool = False,
    ) -> Iterator[str]:
        """For the command: `keywords`, which the workers turn into text, some documents at a time.

        `as_text` must pickle.
        """
        check_top_k(top_k)
        return printed(self._documents, self._ranking, top_k, explain, offsets, as_text)

    def themes(self, top_k: int = 10) -> list[Theme]:
        """The keywords of the whole corpus."""
        from tfidf_cli.themes.groups import groups_of

        check_top_k(top_k)
        return [
            theme
            for group in groups_of(self._documents, self._ranking, (), top_k)
            for theme in group.keywords
        ]

    def groups(self, top_k: int = 10) -> list[Group]:
        """What sets apart each group of the option `group_by`."""
        from tfidf_cli.themes.groups import groups_of

        check_top_k(top_k)
        if not self._settings.group_by:
            raise TfidfError("groups() needs the option group_by")
        documents = self._documents
        return groups_of(documents, self._ranking, documents.grouping, top_k)

    def summaries(self, top_k: int = 3) -> Iterator[Summary]:
        """Each document's most informative sentences, in their original order."""
        from tfidf_cli.keyphrases.summaries import summarise

        check_top_k(top_k)
        return summarise(self._documents, self._ranking, top_k)

    @property
    def _search_engine(self) -> SearchEngine:
        if not self._engine:
            from tfidf_cli.search.index import SearchEngine

            with self._changing:
                self._engine = self._engine or SearchEngine(self._documents)
        return self._engine

    def search(
        self,
        query: str,
        top_k: int = 10,
        *,
        scoring: str = "bm25",
        k1: float = formulas.K1,
        b: float = formulas.B,
        fuse: OtherHits | None = None,
        fuse_weight: float | None = None,
        where: Names | None = None,
    ) -> Hits:
        """The best documents for a query, among those that `where` allows.

        `fuse` is another engine's hits for it, to blend with ours.
        """
        check_top_k(top_k)
        checked("query", query, str)
        check_types(float, k1=k1, b=b, fuse_weight=fuse_weight)
        conditions = (
            () if where is None else checked("where", [where] if isinstance(where, str) else where, Names)
        )
        return self._search_engine.search(query, top_k, scoring, k1, b, fuse, fuse_weight, conditions)

    @overload
    def vectors(self, dimensions: None = None) -> Vectors: ...
    @overload
    def vectors(self, dimensions: int) -> ReducedVectors: ...
    def vectors(self, dimensions: int | None = None) -> Vectors | ReducedVectors:
        """The sparse document-term matrix, or its LSA vectors. With `stats`, the columns are its terms."""
        from tfidf_cli.vectors.reduced import check_dimensions, reduced

        check_types(int, dimensions=dimensions)
        if dimensions is not None:
            check_dimensions(dimensions, self._settings)
        state = self._state
        whole = state.space.vectors(state.documents, self._settings.weighting.norm or "l2")
        return whole if dimensions is None else reduced(whole, dimensions)

    def topics(
        self, topics: int | None = None, top_k: int | None = None, *, from_file: GivenTopics | None = None
    ) -> Topics:
        """The topics, largest first, and then topic 0 if any document fits none.

        `from_file` gives your own topics: the path of a topics file, or a mapping from names to words.
        """
        from tfidf_cli.topics.file import words_from
        from tfidf_cli.topics.model import TOPIC_KEYWORDS, check_request, find_topics
        from tfidf_cli.topics.survey import survey_of

        top_k = TOPIC_KEYWORDS if top_k is None else top_k
        check_top_k(top_k)
        check_types(int, topics=topics)
        documents, given = self._documents, None if from_file is None else words_from(from_file)
        check_request(topics, top_k, given)
        return find_topics(documents, survey_of(documents, self._ranking), topics, top_k, given)

    def informativeness(self) -> Iterator[Informativeness]:
        """How much each document says for its length, in input order."""
        from tfidf_cli.topics.informativeness import informativeness

        return informativeness(self._documents)

    def similar(
        self, top_k: int = 10, *, to: Corpus | None = None, min_score: float | None = None
    ) -> Iterator[Similar]:
        """Each document's nearest neighbours; or those in this corpus of each document of `to`.

        Of a static site, only the published posts count.
        """
        from tfidf_cli.vectors import similarity

        check_top_k(top_k)
        check_types(Corpus, to=to)
        check_types(float, min_score=min_score)
        if not 0 <= (min_score or 0) <= 1:
            raise TfidfError("--min-score must be from 0 to 1")
        (state, paths), itself = self._state.published_posts(), None
        own = queries = state.unit_vectors()
        if to is not None:
            others = to._documents.analysed_like(state.documents)
            queries, itself = (
                state.space.vectors(others, "l2"),
                similarity.positions_in(state.documents, others),
            )
        found = similarity.similar(queries, own, top_k, self._settings.jobs, itself)
        yield from similarity.described(found, state.documents, paths, min_score or 0)

    def similar_to(self, id: str, top_k: int = 10) -> list[Neighbour]:
        """The nearest neighbours of one passage or document of this corpus."""
        from tfidf_cli.vectors import similarity

        check_top_k(top_k)
        vectors, rows = self._state.kept_vectors
        return similarity.similar_to(
            positions_of(checked("id", id, str), rows, self._settings), vectors, top_k
        )

    def duplicates(self, threshold: float | None = None) -> list[list[Copy]]:
        """Groups of documents linked by a cosine of at least `threshold`, which is 0.9 if not given."""
        from tfidf_cli.vectors import similarity

        check_types(float, threshold=threshold)
        threshold = similarity.DUPLICATE_THRESHOLD if threshold is None else threshold
        if not 0 < threshold <= 1:
            raise TfidfError("--threshold must be above 0 and at most 1")
        return similarity.duplicates(self._state.unit_vectors(), threshold, self._settings.jobs)

    def tags(
        self,
        top_k: int | None = None,
        *,
        to: Corpus | None = None,
        tag_field: str | None = None,
        include_tagged: bool = False,
        explain: bool = False,
        write: bool = False,
    ) -> Tagging:
        """Tags for the documents that have none, or for those of `to`, learned from the others."""
        from tfidf_cli.tagging.suggestions import suggest

        check_top_k(1 if top_k is None else top_k)
        check_types(Corpus, to=to)
        check_types(str, tag_field=tag_field)
        check_types(bool, include_tagged=include_tagged, explain=explain, write=write)
        posts = to._documents if to else None
        return suggest(
            self._documents, self._ranking, top_k, posts, tag_field, include_tagged, explain, write
        )

    def apply_tags(self, path: FilePath, *, tag_field: str | None = None) -> Tagging:
        """Writes into the posts exactly the tags of a table that has the columns `id` and `tag`."""
        from tfidf_cli.tagging.reviewed import apply

        check_types(str, tag_field=tag_field)
        return apply(self._documents, os.fspath(checked("path", path, FilePath)), tag_field)

    def statistics(self) -> CorpusStatistics:
        return self._documents.own_statistics()

    def tokens(self) -> Iterator[tuple[str, list[Token]]]:
        """Each document's id and tokens, with why each was kept or dropped."""
        from tfidf_cli.analysis.inspection import tokens_of

        # Tokens are quicker to make here than to receive from a worker.
        for batch in self._documents.batches():
            yield from tokens_of(batch, self._settings.analysis)

    def printed_tokens(self, as_text: Callable[[list[tuple[str, Columns]]], str]) -> Iterator[str]:
        """As `printed_keywords`, for `tokens`."""
        from tfidf_cli.analysis.inspection import tokens_as_text

        return self._documents.each(partial(tokens_as_text, as_text, self._settings.analysis))

    def evaluate(self, *, tag_field: str | None = None) -> Evaluation:
        """Precision, recall and F1 against each document's known keywords or tags."""
        from tfidf_cli.training import labelled

        check_types(str, tag_field=tag_field)
        return labelled.evaluate(self._documents, self._ranking, tag_field)

    def tune(
        self,
        *others: Corpus,
        from_scratch: bool = False,
        importance: Sequence[float] = (),
        tag_field: str | None = None,
    ) -> Tuning:
        """Fit the factors' weights to the known keywords of this corpus, and of any others."""
        from tfidf_cli.training import labelled

        check_types(str, tag_field=tag_field)
        check_types(bool, from_scratch=from_scratch)
        check_types(Iterable[float], importance=importance)
        corpora = [checked("tune", corpus, Corpus)._documents for corpus in (self, *others)]
        return labelled.tune(corpora, self._ranking, from_scratch, importance, tag_field)

    def report(
        self,
        top_k: int = 10,
        *,
        title: str | None = None,
        topics: int | None = None,
        from_file: GivenTopics | None = None,
    ) -> str:
        """One self-contained HTML page. `topics` and `from_file` are as in the method `topics`."""
        from tfidf_cli.report import report_of
        from tfidf_cli.topics.file import words_from

        check_top_k(top_k)
        check_types(str, title=title)
        check_types(int, topics=topics)
        given = None if from_file is None else words_from(from_file)
        return report_of(self._documents, self._ranking, top_k, title, topics, given)
