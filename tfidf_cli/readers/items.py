"""What reading a file yields besides its documents."""

from dataclasses import dataclass

from tfidf_cli.documents import Problem, Source


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file, a folder or a part of a file that was found and passed over on purpose."""

    id: str
    reason: str


@dataclass(frozen=True, slots=True)
class Note:
    """What the user should know about how a table was read."""

    id: str
    text: str = ""
    hidden: tuple[str, ...] = ()  # as in Document


Item = Source | Skipped | Note | Problem
