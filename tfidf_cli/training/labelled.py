"""Reads the known keywords of a corpus, and evaluates or tunes against them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, compress
from typing import TYPE_CHECKING, Any

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.grouping import MOST_DOCUMENTS
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.ledger import NothingRead
from tfidf_cli.fields.labels import parts_of
from tfidf_cli.keyphrases.extraction import BestCandidates
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.training.gold import (
    DETAIL_FIELDS,
    LABEL_FIELDS,
    Answers,
    Evaluation,
    accuracy,
    agreement,
    answers_of,
    comparable,
)

if TYPE_CHECKING:
    from tfidf_cli.training.tuning import GoldSet, Tuning

CUT_OFFS = (5, 10, 15)


def _labelled(
    documents: Collection, field: str | None
) -> tuple[Collection, Callable[[Mapping[str, Any]], Answers | None]]:
    """Returns the documents with their label fields, and a function that reads a document's labels.

    The labels are in `field`, or else in the first of LABEL_FIELDS that any document has.
    """
    usual = (field,) if field else LABEL_FIELDS
    documents = documents.carrying((*usual, *DETAIL_FIELDS))
    used = {
        name for batch in documents.batches() for fields in batch.fields for name in fields if fields[name]
    }
    if "keyword_forms" in used and not field:
        return documents, partial(answers_of, usual[0])
    if chosen := next((name for name in usual if name in used), None):
        return documents, partial(answers_of, chosen)
    where = ", ".join(documents.paths) or "the corpus"
    if documents.ledger.problems and not documents.ledger.documents:
        raise NothingRead(f"{where}: no document could be read")
    raise TfidfError(f"{where}: no labelled documents: they need a field {' or '.join(map(repr, usual[:2]))}")


def _offered(
    ranking: Ranking, surface_forms: SurfaceForms, batch: Batch, frequencies: Frequencies
) -> list[list[str]]:
    found = BestCandidates(batch, frequencies, ranking, max(CUT_OFFS)).keywords(surface_forms)
    return [[comparable(keyword.term) for keyword in keywords] for keywords in found]


def evaluate(documents: Collection, ranking: Ranking, field: str | None = None) -> Evaluation:
    documents, read = _labelled(documents, field)
    known = [read(fields) for batch in documents.batches() for fields in batch.fields]
    offered = chain.from_iterable(documents.map(partial(_offered, ranking, documents.surface_forms)))
    answers, found = list(filter(None, known)), list(compress(offered, known))
    if not answers:
        raise TfidfError("no labelled documents: every list of keywords is empty")
    return Evaluation(
        len(found), {k: accuracy(answers, found, k) for k in CUT_OFFS}, agreement(answers, found)
    )


def tune(
    corpora: Sequence[Collection],
    ranking: Ranking,
    from_scratch: bool,
    importance: Sequence[float],
    field: str | None = None,
) -> "Tuning":
    from tfidf_cli.training import tuning  # SciPy's optimiser takes half a second to import.

    if importance and (len(importance) != len(corpora) or not all(0 < value <= 100 for value in importance)):
        raise TfidfError("--importance takes one number for each PATH, above 0 and at most 100")
    weights = importance or [1.0] * len(corpora)
    sets = list(map(partial(gold_set, field=field), corpora, weights))
    return tuning.tune(sets, ranking, from_scratch, corpora[0].settings.jobs)


def gold_set(documents: Collection, importance: float = 1.0, field: str | None = None) -> "GoldSet":
    from tfidf_cli.training.tuning import GoldSet

    documents, read = _labelled(documents, field)
    records: list[bytes] = []
    parts: list[str] = []
    answers: list[Answers] = []
    for batch in documents.batches():
        known = list(map(read, batch.fields))
        records += compress(batch.records, known)
        parts += compress(parts_of(batch, documents.settings.idf_by), known)
        answers += filter(None, known)
    # A large set is thinned to evenly spaced documents, because more than a few thousand add nothing.
    step = 1 + max(len(records) - 1, 0) // MOST_DOCUMENTS
    batch = Batch(records[::step])
    frequencies = documents.doc_freqs().frequencies(batch, parts[::step])
    return GoldSet(batch, frequencies, answers[::step], documents.surface_forms, importance)
