"""The chunks of a corpus once it is read, and the passes that go over them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import repeat
from typing import Any

from tfidf_cli.engine import ingest
from tfidf_cli.engine.parallel import Job, Workers
from tfidf_cli.engine.tasks import Chunk
from tfidf_cli.engine.worker import Pass, Shelf, go_over, keys_to_count
from tfidf_cli.statistics.frequencies import DocFreqCounter, DocFreqs
from tfidf_cli.statistics.spool import Spool


def counting(idf_by: str | None, phrases: bool) -> Pass:
    return Pass(partial(keys_to_count, idf_by, phrases))


class AnalysedChunks:
    """Terms are counted only when their frequencies are asked for, and phrases only if they are read."""

    def __init__(
        self,
        arrivals: Iterable[ingest.Arrival],
        workers: Workers,
        shelf: Shelf,
        folder: str | None,
        idf_by: str | None,
        phrases: bool | None,
    ) -> None:
        """`phrases` says what any arrival's result has counted: with None, nothing."""
        self.chunks: Spool[Chunk] = Spool(folder)
        self._workers, self._shelf, self._idf_by = workers, shelf, idf_by
        self._numbers: list[int] = []
        self.sizes: list[int] = []  # of each chunk's input, in bytes
        self.documents: list[int] = []
        self._doc_freqs: dict[bool, DocFreqs] = {}
        counter, uncounted = DocFreqCounter(folder), []
        for number, chunk, size, keys in arrivals:
            if keys is None:
                uncounted.append(len(self.chunks))
            else:
                counter.add_keys(keys)
            self.chunks.append(chunk, sum(map(len, chunk.records)) + 300 * len(chunk.ids))
            self._numbers.append(number)
            self.sizes.append(size)
            self.documents.append(len(chunk.ids))
        self._begun = {} if phrases is None else {phrases: (counter, uncounted)}

    def doc_freqs(self, phrases: bool) -> DocFreqs:
        phrases = phrases or True in self._doc_freqs or True in self._begun
        if phrases not in self._doc_freqs:
            counter, places = self._begun.pop(phrases, None) or (DocFreqCounter(self.chunks.folder), None)
            for keys in self.results(counting(self._idf_by, phrases), places):
                counter.add_keys(keys)
            self._doc_freqs[phrases] = counter.finish()
        return self._doc_freqs[phrases]

    def results(
        self, work: Pass, places: Sequence[int] | None = None, arguments: Iterable[Any] | None = None
    ) -> Iterator[Any]:
        """Of all chunks, or those at `places`, in order. `arguments` has one more for each chunk's step."""

        def job(place: int, more: tuple[Any, ...]) -> Job[None]:
            number, weight = self._numbers[place], ingest.weight_of(self.sizes[place])
            return Job(None, (number, self.chunks[place], *more), weight, (id(self._shelf), number))

        wanted = range(len(self.chunks)) if places is None else places
        jobs = map(job, wanted, repeat(()) if arguments is None else zip(arguments))
        with closing(self._workers.map(go_over, (self._shelf, *work.constants()), jobs)) as results:
            for _, result in results:
                yield result
