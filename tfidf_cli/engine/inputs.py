"""A corpus's paths or texts as a stream of Sources. Every file is accounted for in the ledger."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tfidf_cli.cache.folder import cache_folder
from tfidf_cli.cache.store import Cache
from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.engine.named_fields import NamedFields
from tfidf_cli.engine.settings import Settings
from tfidf_cli.engine.streams import is_stream, with_pauses
from tfidf_cli.fields.folders import FolderPath
from tfidf_cli.fields.where.filter import Filter, LeftOut
from tfidf_cli.files import is_writable
from tfidf_cli.readers import (
    InputFile,
    Item,
    Note,
    Skipped,
    Text,
    discover,
    given_table,
    may_hold_rows,
    read_sources,
)
from tfidf_cli.version import environment

Found = InputFile | Skipped | Problem


class Inputs:
    def __init__(
        self, paths: Sequence[str], texts: Sequence[Text], settings: Settings, ledger: Ledger
    ) -> None:
        self.paths, self.texts, self._settings, self._ledger = paths, texts, settings, ledger
        self.is_stream = any(map(is_stream, paths))

    @cached_property
    def found(self) -> list[Found]:
        """What lies under the paths."""
        return list(discover(self.paths, self._settings.reading))

    @property
    def _may_be_cached(self) -> bool:
        """Only files and folders are cached, and never stdin, a pipe or a program's strings."""
        return bool(self.paths) and not self.is_stream and not self._settings.no_cache

    @property
    def spool_folder(self) -> str | None:
        """Large temporary files go beside the cache, because the system's own folder is often in memory."""
        folder = cache_folder() if self._may_be_cached else None
        return str(folder) if folder and is_writable(folder) else None

    def open_cache(self, for_reading: bool) -> Cache:
        """If the files are about to be read, their old text is erased, even by a run that stores nothing."""
        paths, settings = self.paths, self._settings
        found = self.found if for_reading else []
        files = [file.path for file in found if isinstance(file, InputFile) and file.path]
        if not self._may_be_cached:
            return Cache(None, files)
        if not any(map(os.path.exists, paths)):
            return Cache(None, paths)
        # The fields that are kept change no document's analysis, so they do not give it another cache.
        reading = replace(settings.reading, keep_fields=(), optional_fields=(), id_field=None)
        identity = sorted(map(os.path.realpath, paths)), reading, settings.analysis.fingerprint, environment()
        return Cache(hashlib.sha256(ascii(identity).encode()).hexdigest()[:32], files)

    def sources(self, shows_pauses: bool) -> Iterator[Source | LeftOut | None]:
        """Reads the input once. With `shows_pauses`, there is a None wherever a stream falls silent."""
        where = Filter(self._settings.where)
        self._fields, self._where = NamedFields(self._settings, where.conditions), where
        self._start_ledger()
        items = self._items()
        sources = self._accounted_for(with_pauses(items) if shows_pauses and self.is_stream else items)
        return where.applied(sources) if where.conditions else sources

    def check_fields(self) -> None:
        """Refuses a field that no document had, or a --where that left nothing. Call it after the reading."""
        self._fields.check(self._ledger)
        self._where.check_something_is_left()
        self._ledger.notes += self._where.notes()

    def _start_ledger(self) -> None:
        ledger = self._ledger
        if self.is_stream and ledger.files_found:
            raise TfidfError("standard input or a pipe can be read only once")
        ledger.reset()
        files = [file for file in self.found if isinstance(file, InputFile)]
        ledger.files_found = sum(not isinstance(file, Problem) for file in self.found)
        ledger.without_rows = {file.id for file in files}
        if not self._settings.where and not any(may_hold_rows(file.format) for file in files):
            ledger.expected = len(files) or None

    def _items(self) -> Iterator[Item]:
        yield from given_table(self.texts, self._fields.reading)
        for file in self.found:
            if not isinstance(file, InputFile):
                yield file
                continue
            folder = FolderPath.of(file)
            for item in read_sources(file, self._fields.reading):
                if isinstance(item, Source):
                    if item.format == "row":
                        self._ledger.without_rows.discard(file.id)
                    self._fields.add_folder(item, folder)
                yield item

    def _accounted_for(self, items: Iterator[Item | None]) -> Iterator[Source | None]:
        """Passes on the sources and the pauses, and enters everything else in the ledger."""
        ledger = self._ledger
        file_ids = {file.id for file in self.found if not isinstance(file, Problem)}
        for item in items:
            if isinstance(item, Problem):
                ledger.problem(item)
            elif isinstance(item, Note):
                if item.text:
                    ledger.notes.append(f"{item.id}: {item.text}")
                ledger.omitted(item.id, "", *item.hidden)
            elif isinstance(item, Skipped) and item.id in file_ids:
                ledger.skipped[item.reason] += 1
            elif isinstance(item, Skipped):
                ledger.skipped_parts.append(f"{item.id}: {item.reason}")
            else:
                if item:
                    self._fields.see(item)
                yield item
