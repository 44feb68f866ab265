"""The batches of a corpus, with the file that each of their documents came from."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.statistics.spool import Spool

_LABEL_BYTES = 300  # A document's id, fields and digest take about this much memory.
# With the labels counted, a batch of this size cannot have more documents than the analysis takes.
_BYTES_IN_MENDED_BATCH = 1_200_000


@dataclass(eq=False)
class Manifest:
    """The files of one batch. Contents that share a batch share this object, so it identifies the batch."""

    files: list[tuple[str | None, int]]  # Each path has its number of documents.

    @property
    def size(self) -> int:
        return sum(count for _, count in self.files)


class Contents:
    def __init__(self, spool_folder: str | None) -> None:
        self.spool: Spool[Batch] = Spool(spool_folder)
        self.manifests: list[Manifest] = []

    def append(self, batch: Batch, paths: Sequence[str | None]) -> None:
        """`paths` has one for each document."""
        self.spool.append(batch.packed_copy(), _bytes_of(batch))
        self.manifests.append(Manifest([(path, len(list(own))) for path, own in groupby(paths)]))

    def records_of(self, paths: Collection[str]) -> dict[bytes, bytes]:
        """Those of these files, and of their neighbours, by digest."""
        records: dict[bytes, bytes] = {}
        for place, manifest in enumerate(self.manifests):
            if any(path in paths for path, _ in manifest.files):
                batch = self.spool[place]
                records.update(zip(batch.digests, batch.records, strict=True))
        return records

    def updated(
        self, new: "Contents", changed: Collection[str], order: Mapping[str | None, int]
    ) -> "Contents":
        """These contents without the changed files, and with the new ones. `order` has each path's position.

        A batch that no change has touched is shared, and not copied.
        """
        runs = [*(run for run in self._runs() if run.path in order and run.path not in changed), *new._runs()]
        runs.sort(key=lambda run: order[run.path])
        result = Contents(self.spool.folder)
        parts: list[Batch] = []
        paths: list[str | None] = []

        def mend() -> None:
            """The remains of batches are joined, or many small changes would leave many small batches."""
            if parts:
                result.append(Batch.joined(parts), paths)
            parts.clear()
            paths.clear()

        for (contents, place), together in groupby(runs, itemgetter(0, 1)):
            own, manifest = list(together), contents.manifests[place]
            if len(own) == len(manifest.files) and contents is self:
                mend()
                result.spool.append_from(self.spool, place)
                result.manifests.append(manifest)
                continue
            part = contents.spool[place].only(document for run in own for document in run.documents)
            if sum(map(_bytes_of, (*parts, part))) > _BYTES_IN_MENDED_BATCH:
                mend()
            parts.append(part)
            paths += (run.path for run in own for _ in run.documents)
        mend()
        return result

    def _runs(self) -> Iterator["_Run"]:
        for place, manifest in enumerate(self.manifests):
            first = 0
            for path, count in manifest.files:
                yield _Run(self, place, path, range(first, first + count))
                first += count


def _bytes_of(batch: Batch) -> int:
    return sum(map(len, batch.records)) + _LABEL_BYTES * len(batch)


class _Run(NamedTuple):
    """The documents that one file has in one batch."""

    contents: Contents
    place: int
    path: str | None
    documents: range
