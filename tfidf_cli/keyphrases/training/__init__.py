"""Evaluation and tuning on documents that have a field of known keywords."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING

from tfidf_cli.analysis.grouping import MOST_DOCUMENTS
from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.ledger import NothingRead
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.keyphrases.extraction import keywords_of, ranked
from tfidf_cli.keyphrases.scoring import Ranking
from tfidf_cli.keyphrases.training.gold import FIELDS, Answers, Evaluation, accuracy, answers_of, comparable
from tfidf_cli.statistics.frequencies import Frequencies

if TYPE_CHECKING:
    from tfidf_cli.keyphrases.training.tuning import Tuning

CUT_OFFS = (5, 10, 15)


def _answers(chunk: Chunk) -> list[Answers | None]:
    """None for a document without the field."""
    given = (map(fields.get, FIELDS) for fields in chunk.fields)
    return [None if keywords is None else answers_of(keywords, stemmed) for keywords, stemmed in given]


def _require_labels(answers: Sequence[Answers], documents: Collection) -> None:
    if not any(answers):
        where = ", ".join(documents.paths) or "the corpus"
        if documents.ledger.problems and not documents.ledger.documents:
            raise NothingRead(f"{where}: no document could be read")
        raise TfidfError(f"{where}: no labelled documents: rows need a {FIELDS[0]!r} field of known keywords")


def _compared(
    ranking: Ranking, surface_forms: SurfaceForms, chunk: Chunk, batch: Batch, frequencies: Frequencies
) -> list[tuple[Answers, list[str]]]:
    """Each labelled document's answers, and what the ranking offers."""
    found = keywords_of(batch, *ranked(batch, frequencies, ranking, max(CUT_OFFS)), surface_forms)
    pairs = zip(_answers(chunk), found, strict=True)
    return [(answers, [comparable(k.term) for k in own]) for answers, own in pairs if answers is not None]


def evaluate(documents: Collection, ranking: Ranking) -> Evaluation:
    pairs = [
        pair for some in documents.map(partial(_compared, ranking, documents.surface_forms)) for pair in some
    ]
    answers, found = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    _require_labels(answers, documents)
    return Evaluation(len(pairs), {k: accuracy(answers, found, k) for k in CUT_OFFS})


def tune(
    corpora: Sequence[Collection], ranking: Ranking, from_scratch: bool, importance: Sequence[float]
) -> "Tuning":
    from tfidf_cli.keyphrases.training import tuning  # SciPy's optimiser takes half a second to import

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
            parts += compress(chunk.parts(documents.settings.idf_by), known)
            answers += filter(None, known)
        _require_labels(answers, documents)
        # Evenly spaced documents stand for a larger set: a few thousand are enough for these few weights.
        step = 1 + (len(records) - 1) // MOST_DOCUMENTS
        batch = Batch(records[::step])
        frequencies = documents.doc_freqs.frequencies(batch, parts[::step])
        sets.append(tuning.GoldSet(batch, frequencies, answers[::step], documents.surface_forms, weight))
    return tuning.tune(sets, ranking, from_scratch)
