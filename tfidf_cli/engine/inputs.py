"""A corpus's paths or texts as a stream of Sources. Every file is accounted for in the ledger."""

import hashlib
import os
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tfidf_cli.cache.folder import cache_folder
from tfidf_cli.cache.store import Cache, discard
from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.engine.named_fields import NamedFields
from tfidf_cli.engine.settings import Settings
from tfidf_cli.engine.snapshot import Changes, Snapshot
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
_STREAM_BYTES = 32_000_000


class Inputs:
    def __init__(
        self, paths: Sequence[str], texts: Sequence[Text], settings: Settings, ledger: Ledger
    ) -> None:
        self.paths, self.texts, self._settings, self._ledger = paths, texts, settings, ledger
        self.is_stream = any(map(is_stream, paths))
        self._where = Filter(settings.where)

    @cached_property
    def found(self) -> list[Found]:
        """What lies under the paths."""
        return list(discover(self.paths, self._settings.reading))

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.found)

    @property
    def expected_bytes(self) -> int:
        """The size of the files, with a guess for a stream."""
        return sum(size for size, *_ in self.snapshot.states.values()) + _STREAM_BYTES * self.is_stream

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
        found = self.found if for_reading else []
        files = [file.path for file in found if isinstance(file, InputFile) and file.path]
        if not self._may_be_cached:
            return Cache(None, files)
        if not any(map(os.path.exists, self.paths)):
            return Cache(None, self.paths)
        return Cache(self._cache_name, files)

    @property
    def _cache_name(self) -> str:
        settings = self._settings
        # The fields that are kept change no document's analysis, so they do not give it another cache.
        reading = replace(settings.reading, keep_fields=(), optional_fields=(), id_field=None)
        paths = sorted(map(os.path.realpath, self.paths))
        identity = paths, reading, settings.passage_size, settings.analysis.fingerprint, environment()
        return hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]

    def erase_from_caches(self, paths: Sequence[str]) -> None:
        """Erasing one file's text rewrites a whole cache, so this corpus's own is deleted instead."""
        if paths and self._may_be_cached:
            discard(self._cache_name)
        Cache(None, paths)

    def sources(self, shows_pauses: bool) -> Iterator[Source | LeftOut | None]:
        """Reads the input once. With `shows_pauses`, there is a None wherever a stream falls silent."""
        self._where = Filter(self._settings.where)
        return self._read(self.found, shows_pauses)

    def changes_since(self, earlier: "Inputs") -> Changes:
        """Looks at the files, and takes over what --where has learned of their fields."""
        if self.is_stream:
            raise TfidfError("standard input or a pipe can be read only once, so it cannot be refreshed")
        if "snapshot" not in vars(earlier):  # Nothing has been read yet.
            return Changes([], [], [])
        # A path that is gone, or a folder that is now empty, is a change here and not a mistake.
        self.found = [each for each in self.found if not isinstance(each, Problem)]
        self._where = earlier._where
        if not (changes := self.snapshot.changes_since(earlier.snapshot)):
            earlier.snapshot = self.snapshot  # Files that have settled since need not be hashed again.
        return changes

    def sources_in(self, paths: Container[str]) -> Iterator[Source | LeftOut | None]:
        """Reads only these files."""
        return self._read(
            [file for file in self.found if isinstance(file, InputFile) and file.path in paths], False
        )

    def _read(self, found: Sequence[Found], shows_pauses: bool) -> Iterator[Source | LeftOut | None]:
        _ = self.snapshot  # It must be taken before any file is read.
        self._fields = NamedFields(self._settings, self._where.conditions)
        self._start_ledger(found)
        items = self._items(found)
        sources = self._accounted_for(with_pauses(items) if shows_pauses and self.is_stream else items)
        return self._where.applied(sources) if self._where.conditions else sources

    def check_fields(self) -> None:
        """Refuses a field that no document had, or a --where that left nothing. Call it after the reading."""
        self._fields.check(self._ledger)
        self._where.check_something_is_left()
        self._ledger.notes += self._where.notes()

    def _start_ledger(self, found: Sequence[Found]) -> None:
        ledger = self._ledger
        if self.is_stream and ledger.files_found:
            raise TfidfError("standard input or a pipe can be read only once")
        ledger.reset()
        files = [file for file in found if isinstance(file, InputFile)]
        ledger.files_found = sum(not isinstance(file, Problem) for file in found)
        ledger.without_rows = {file.id for file in files}
        is_one_each = not self._settings.where and not self._settings.passage_size
        if is_one_each and not any(may_hold_rows(file.format) for file in files):
            ledger.expected = len(files) or None

    def _items(self, found: Sequence[Found]) -> Iterator[Item]:
        yield from given_table(self.texts, self._fields.reading)
        for file in found:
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
