"""Applies all of a run's conditions to its documents."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from tfidf_cli.documents import Source, TfidfError
from tfidf_cli.fields.where.comparison import Undecided
from tfidf_cli.fields.where.condition import Condition

_DOCUMENTS_THAT_SETTLE = 1000  # This many documents are enough to show what kind of field it is.


class LeftOut(NamedTuple):
    """A document that --where rejects. It is not analysed, but its entry in the cache is kept."""

    source: Source


class Filter:
    """Keeps the documents for which all of the conditions hold."""

    def __init__(self, expressions: Sequence[str]) -> None:
        self.conditions = [Condition(expression) for expression in expressions]
        self._seen = self._kept = 0

    def applied(self, sources: Iterable[Source | None]) -> Iterator[Source | LeftOut | None]:
        """Yields each document in input order, wrapped in LeftOut if it is rejected.

        A None marks a pause in the input, and is passed on. Documents are held back only while an answer
        depends on later ones.
        """
        waiting: deque[Source] = deque()
        for source in sources:
            if source:
                waiting.append(source)
                for condition in self.conditions:
                    condition.learn(source.fields.get(condition.field))
            if waiting and (source is None or len(waiting) >= _DOCUMENTS_THAT_SETTLE):
                self._settle()
            with suppress(Undecided):
                yield from self._judged(waiting)
            if source is None:
                yield None
        self._settle()
        try:
            yield from self._judged(waiting)
        except Undecided as doubt:
            raise TfidfError(f"--where: {doubt}") from None

    def _settle(self) -> None:
        for condition in self.conditions:
            condition.comparison.is_settled = True

    def _judged(self, waiting: deque[Source]) -> Iterator[Source | LeftOut]:
        while waiting:
            values = [waiting[0].fields.get(condition.field) for condition in self.conditions]
            verdicts = list(map(Condition.verdict, self.conditions, values))
            for condition, value, verdict in zip(self.conditions, values, verdicts, strict=True):
                condition.count(value, verdict)
            self._seen += 1
            self._kept += all(verdicts)
            yield waiting.popleft() if all(verdicts) else LeftOut(waiting.popleft())

    def notes(self) -> list[str]:
        return [note for condition in self.conditions for note in condition.notes()]

    def check_something_is_left(self) -> None:
        if self._kept or not self._seen:
            return
        subject = f"none of the {self._seen:,} documents" if self._seen > 1 else "no document"
        for condition in self.conditions:
            if not condition.passed:
                raise TfidfError(
                    f"{subject} matches --where {condition.expression!r}; "
                    f"{condition.field} is {condition.values_seen()}"
                )
        counts = ", ".join(f"{each.passed:,} for {each.expression!r}" for each in self.conditions)
        raise TfidfError(f"{subject} matches every --where at once ({counts})")
