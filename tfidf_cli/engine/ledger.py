"""Accounts for every file and document of a run."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tfidf_cli.documents import Problem, TfidfError

_SAVED = ("files_found", "skipped", "skipped_parts", "notes", "hidden", "documents")


class NothingRead(TfidfError):
    """All the input was unreadable, and `on_problem` has been told why."""


@dataclass
class Ledger:
    """The number of files found always equals those read plus those skipped."""

    on_problem: Callable[[Problem], None] | None = field(default=None, repr=False)
    on_progress: Callable[["Ledger"], None] | None = field(default=None, repr=False)
    files_found: int = 0
    skipped: Counter[str] = field(
        default_factory=Counter
    )  # This counts files by the reason for skipping them.
    skipped_parts: list[str] = field(
        default_factory=list
    )  # These are sheets and pages of files that were read.
    notes: list[str] = field(default_factory=list)  # These say what --where left out, and what was guessed.
    # For each kind of hidden text, this has how many documents hide it, and the first of them.
    hidden: dict[str, tuple[int, str]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    documents: int = 0
    analysed: int = 0  # This many of the documents were not in the cache.
    scored: int = 0
    expected: int | None = None  # This is the number of documents, where it is known before reading.
    # These files have given no row so far, so a problem with one means that it was not read at all.
    without_rows: set[str] = field(default_factory=set, repr=False)

    @property
    def files_read(self) -> int:
        return self.files_found - self.skipped.total()

    def reset(self) -> None:
        """Starts afresh, before the input is read again."""
        vars(self).update(vars(Ledger(self.on_problem, self.on_progress)))

    def saved(self) -> dict[str, Any]:
        """What a later run must report if it answers from the search index, without reading the files."""
        problems = [(problem.id, problem.reason) for problem in self.problems]
        return {name: getattr(self, name) for name in _SAVED} | {"problems": problems}

    def restore(self, saved: dict[str, Any]) -> None:
        vars(self).update({name: saved[name] for name in _SAVED}, skipped=Counter(saved["skipped"]))
        for problem in saved["problems"]:
            self.problem(Problem(*problem))

    def problem(self, problem: Problem) -> None:
        if self.on_problem is None:
            raise TfidfError(str(problem))
        if problem.id in self.without_rows:
            self.without_rows.remove(problem.id)
            self.skipped["unreadable"] += 1
        self.problems.append(problem)
        self.on_problem(problem)

    def omitted(self, name: str, unread: str, *hidden: str) -> None:
        """Most web pages hide something, so hidden text is counted and not listed."""
        if unread:
            self.skipped_parts.append(f"part of {name}: {unread}")
        for kind in hidden:
            count, first = self.hidden.get(kind, (0, name))
            self.hidden[kind] = count + 1, first

    def advance(self, documents: int = 0, analysed: int = 0, scored: int = 0) -> None:
        self.documents += documents
        self.analysed += analysed
        self.scored += scored
        if self.on_progress:
            self.on_progress(self)
