"""What a feature's task is given: the settings of the run, and a chunk of documents."""

import os
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, product
from typing import Any, NamedTuple, TypeVar

from tfidf_cli.analysis.records import Batch
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import Source, TfidfError
from tfidf_cli.engine.field_values import items_of
from tfidf_cli.engine.folders import FOLDER, FolderPath
from tfidf_cli.readers import ReadOptions, as_text
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.statistics.weighting import Weighting

Result = TypeVar("Result")


class LeftOut(NamedTuple):
    """A document that --where rejects. It is not analysed, but what the cache has of it stays."""

    source: Source


@dataclass(frozen=True)
class Settings:
    reading: ReadOptions
    analysis: AnalysisSettings
    weighting: Weighting
    frozen: CorpusStatistics | None  # --stats
    phrases_in_vectors: bool
    group_by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    idf_by: str | None = None
    one_spelling: bool = False
    jobs: int = 1
    scheduler: str | None = None
    no_cache: bool = False


@dataclass
class Chunk:
    """Documents that are scored together. Each list has one item a document."""

    ids: list[str] = field(default_factory=list)
    fields: list[Mapping[str, Any]] = field(default_factory=list)
    digests: list[bytes] = field(default_factory=list)
    records: list[bytes] = field(default_factory=list)

    def without(self, digests: Container[bytes]) -> "Chunk":
        kept = [digest not in digests for digest in self.digests]
        return Chunk(*(list(compress(column, kept)) for column in vars(self).values()))

    def kept(self, names: Sequence[str]) -> list[dict[str, Any]]:
        return [{name: fields.get(name) for name in names} for fields in self.fields]

    def labels(self, name: str | None) -> list[str]:
        """Each document's value of a field, as text."""
        if name is None:
            return [""] * len(self.ids)
        for document_id, fields in zip(self.ids, self.fields, strict=True):
            if name not in fields:
                raise TfidfError(
                    f"{document_id} has no field {name!r}: only rows and front matter have fields; "
                    f"files have {FOLDER!r}"
                )
        return [as_text(fields[name]).strip() for fields in self.fields]

    def groups(self, names: Sequence[str]) -> list[list[tuple[str, ...]]]:
        """Each document's groups, as a value for each field. A list puts it in a group for each item."""
        return [
            list(product(*(items_of(name, fields.get(name)) or [""] for name in names)))
            for fields in self.fields
        ]

    def parts(self, idf_by: str | None) -> list[str]:
        """Which part of the statistics each document is counted in."""
        labels = self.labels(idf_by)
        if idf_by != FOLDER:
            return labels
        # Only a folder's own name counts, so that new/news/ is scored as old/news/ was.
        return [
            os.path.basename(os.path.abspath(label)) if isinstance(fields[FOLDER], FolderPath) else label
            for label, fields in zip(labels, self.fields, strict=True)
        ]


def group_name(values: Sequence[str]) -> str:
    return " / ".join(values)


# A top-level function, or a functools.partial of one, so that it pickles and any worker can run it.
Task = Callable[[Chunk, Batch, Frequencies], Result]
