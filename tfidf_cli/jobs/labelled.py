"""Evaluation and tuning on documents that have a field of known keywords."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING

from tfidf_cli.analysis.grouping import MOST_DOCUMENTS
from tfidf_cli.analysis.records import Batch
from tfidf_cli.documents import TfidfError
from tfidf_cli.index.statistics import Frequencies
from tfidf_cli.jobs.results import Evaluation
from tfidf_cli.pipeline.collection import Collection
from tfidf_cli.pipeline.ingest import Chunk
from tfidf_cli.pipeline.ledger import NothingRead
from tfidf_cli.pipeline.options import GOLD_FIELD, STEMMED_GOLD_FIELD
from tfidf_cli.ranking.gold import Answers, accuracy, answers_of, comparable
from tfidf_cli.ranking.keywords import keywords_of, ranked

if TYPE_CHECKING:
    from tfidf_cli.ranking.tuning import Tuning

CUT_OFFS = (5, 10, 15)


def _answers(chunk: Chunk) -> list[Answers | None]:
    """None for a document without the field."""
    given = ((fields.get(GOLD_FIELD), fields.get(STEMMED_GOLD_FIELD)) for fields in chunk.fields)
    return [None if keywords is None else answers_of(keywords, stemmed) for keywords, stemmed in given]


def _require_labels(answers: Sequence[Answers], documents: Collection) -> None:
    if not any(answers):
        where = ", ".join(documents.paths) or "the corpus"
        if documents.ledger.problems and not documents.ledger.documents:
            raise NothingRead(f"{where}: no document could be read")
        raise TfidfError(
            f"{where}: no labelled documents: rows need a {GOLD_FIELD!r} field of known keywords"
        )


def evaluate(documents: Collection) -> Evaluation:
    speller = documents.speller

    def compare(
        chunk: Chunk, batch: Batch, frequencies: Frequencies
    ) -> Iterator[tuple[Answers | None, list[str]]]:
        found = keywords_of(
            batch, *ranked(batch, frequencies, documents.settings.ranking, max(CUT_OFFS)), speller
        )
        return zip(
            _answers(chunk), ([comparable(keyword.term) for keyword in own] for own in found), strict=True
        )

    pairs = [
        (answers, found) for some in documents.map(compare) for answers, found in some if answers is not None
    ]
    answers, found = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    _require_labels(answers, documents)
    return Evaluation(len(pairs), {k: accuracy(answers, found, k) for k in CUT_OFFS})


def tune(corpora: Sequence[Collection], from_scratch: bool, importance: Sequence[float]) -> "Tuning":
    from tfidf_cli.ranking import tuning  # SciPy's optimiser takes half a second to import

    if importance and (len(importance) != len(corpora) or not all(0 < value <= 100 for value in importance)):
        raise TfidfError("--importance takes one number for each PATH, above 0 and at most 100")
    sets = []
    for documents, weight in zip(corpora, importance or [1.0] * len(corpora), strict=True):
        records: list[bytes] = []
        parts: list[str] = []
        answers: list[Answers] = []
        for chunk in documents.chunks:
            known = _answers(chunk)
            records += compress(chunk.records, known)
            parts += compress(documents.parts(chunk), known)
            answers += filter(None, known)
        _require_labels(answers, documents)
        # Evenly spaced documents stand for a larger set: a few thousand are enough for these few weights.
        step = 1 + (len(records) - 1) // MOST_DOCUMENTS
        batch = Batch(records[::step])
        frequencies = documents.statistics.frequencies(batch, parts[::step])
        sets.append(tuning.GoldSet(batch, frequencies, answers[::step], documents.speller, weight))
    return tuning.tune(sets, corpora[0].settings.ranking, from_scratch)
