"""Applies `where` to one query. The index has no fields, so they are read from the input when first named."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tfidf_cli.arrays import Booleans, Indices
from tfidf_cli.documents import Source, TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.digests import digest_of, sibling
from tfidf_cli.engine.inputs import Inputs
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.fields.labels import document_of
from tfidf_cli.fields.where.filter import Filter, LeftOut
from tfidf_cli.search.indexing.store import StoredIndex
from tfidf_cli.search.memo import Memo

_BYTES_IN_MEMORY = 20_000_000

Expressions = tuple[str, ...]
# These are the fields that some expressions name, each with whether a table may lack it.
Named = tuple[tuple[str, bool], ...]
# This has the sources of one file without their content, by id and digest.
Rows = dict[tuple[str, bytes], Source]


class _Values(NamedTuple):
    """Many documents have the same values, so each set of them is judged once."""

    distinct: list[Source]
    of_document: Indices  # This is a place in `distinct`, or -1 if its file has changed since it was indexed.


class QueryFilter:
    """One of these serves one index. It takes over what an earlier one has read of the unchanged files."""

    def __init__(self, documents: Collection, index: StoredIndex, earlier: "QueryFilter | None") -> None:
        self._documents, self._index = documents, index
        self._read: dict[Named, dict[str | None, Rows]] = {}
        self._values: dict[Named, _Values] = {}
        self.passing = Memo(self._passing, _BYTES_IN_MEMORY, len)
        if earlier:
            changes = documents.inputs.snapshot.changes_since(earlier._documents.inputs.snapshot)
            outdated = {*changes.edited, *changes.deleted}
            for named, files in list(earlier._read.items()):
                self._read[named] = {path: rows for path, rows in files.items() if path not in outdated}

    def _passing(self, expressions: Expressions) -> Booleans:
        """For each document, whether all of the expressions hold."""
        where = Filter(expressions)
        named = tuple(sorted({(each.field, each.excludes) for each in where.conditions}))
        if named not in self._values:
            self._values[named] = self._values_of(self._rows(named, expressions), named)
        distinct, of_document = self._values[named]
        passes = [not isinstance(item, LeftOut) for item in where.applied(distinct)]
        return np.array([*passes, False])[of_document]

    def _rows(self, named: Named, expressions: Expressions) -> Rows:
        documents, files = self._documents, self._read.get(named, {})
        if documents.inputs.is_stream:
            raise TfidfError("standard input or a pipe can be read only once, so give `where` to the Corpus")
        # Whatever cannot be read has been reported already, when the index was built.
        ledger, settings = Ledger(lambda problem: None), replace(documents.settings, where=expressions)
        inputs = Inputs(documents.paths, documents.inputs.texts, settings, ledger)
        inputs.found, inputs.snapshot = documents.inputs.found, documents.inputs.snapshot
        new: dict[str | None, Rows] = defaultdict(dict)
        for item in inputs.sources_in(inputs.snapshot.states.keys() - files.keys()):
            if source := item.source if isinstance(item, LeftOut) else item:
                fields = {name: source.fields.get(name) for name, _ in named}
                new[source.path][source.id, digest_of(source)] = Source("", "", "", fields=fields)
        self._read[named] = files = files | new
        return {key: source for rows in files.values() for key, source in rows.items()}

    def _values_of(self, rows: Rows, named: Named) -> _Values:
        for name, _ in named if rows or self._index.postings.documents else ():
            if all(source.fields[name] is None for source in rows.values()):
                raise TfidfError(f"no document has a field {name!r}")
        distinct: dict[str, tuple[int, Source]] = {}
        places = {}
        for key, source in rows.items():
            # Equal text may be a folder, an unreadable entry or a plain value, and each is judged
            # differently.
            values = repr(
                [(type(value), value, getattr(value, "named", "")) for value in source.fields.values()]
            )
            places[key] = distinct.setdefault(values, (len(distinct), source))[0]
        everything = range(self._index.postings.documents)
        ids, digests = self._index.ids_of(everything), self._index.digests_of(everything)
        if self._documents.settings.passage_size:
            ids, digests = list(map(document_of, ids)), (sibling(digest, 0) for digest in digests)
        of_document = np.array([places.get(key, -1) for key in zip(ids, digests, strict=True)], np.intp)
        return _Values([source for _, source in distinct.values()], of_document)
