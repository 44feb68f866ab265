"""What a file does not show is not read, unless the user asks for it."""

from dataclasses import replace

from tfidf_cli.documents import Document
from tfidf_cli.readers.options import ReadOptions

TEXT, DELETIONS, NOTES, SLIDES = "hidden text", "tracked deletions", "speaker notes", "hidden slides"
ROWS, COLUMNS, QUOTES = "hidden rows", "hidden columns", "quoted replies"


class Hidden:
    """Decides for one file, and remembers what was left out."""

    def __init__(self, options: ReadOptions) -> None:
        self.is_read = options.read_hidden
        self._kinds: set[str] = set()

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(sorted(self._kinds))

    def leaves_out(self, kind: str, text: str) -> bool:
        """Whether to drop this hidden text. Only words are worth telling the user about."""
        if not self.is_read and kind not in self._kinds and any(map(str.isalnum, text)):
            self._kinds.add(kind)
        return not self.is_read

    def noted_in(self, document: Document) -> Document:
        return replace(document, hidden=self.kinds) if self._kinds else document
