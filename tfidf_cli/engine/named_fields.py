"""The fields that --where, --group-by and --idf-by name: asks the readers for them, and checks for typos."""

from collections.abc import Sequence
from dataclasses import replace

from tfidf_cli.documents import Source, TfidfError
from tfidf_cli.engine.ledger import Ledger, NothingRead
from tfidf_cli.engine.settings import Settings
from tfidf_cli.fields.folders import FOLDER, FolderPath
from tfidf_cli.fields.groups import GroupField
from tfidf_cli.fields.labels import DOCUMENT
from tfidf_cli.fields.where.condition import Condition


class NamedFields:
    """One of these serves one reading of the input."""

    def __init__(self, settings: Settings, conditions: Sequence[Condition]) -> None:
        labels = [
            *(GroupField.of(name).field for name in settings.group_by),
            *filter(None, [settings.idf_by]),
        ]
        # A table that lacks a required column is reported. For `draft!=true`, it is just a table of no
        # drafts.
        required = [*labels, *(each.field for each in conditions if not each.excludes)]
        named = dict.fromkeys([*labels, *(each.field for each in conditions)])
        # The engine gives these fields to a source that has none of the name.
        supplied = (FOLDER, DOCUMENT) if settings.passage_size else (FOLDER,)
        keep = (*settings.reading.keep_fields, *(name for name in required if name not in supplied))
        self.reading = replace(
            settings.reading,
            keep_fields=tuple(dict.fromkeys(keep)),
            optional_fields=(*settings.reading.optional_fields, *named),
        )
        self._wants_folder = FOLDER in named
        self._wants_document = DOCUMENT in named and DOCUMENT in supplied
        self._needed = [name for name in named if not (settings.frozen and name == settings.idf_by)]
        self._unseen = list(dict.fromkeys((*self._needed, *settings.reading.keep_fields)))
        self._has_documents = False

    def add_folder(self, source: Source, folder: FolderPath) -> None:
        """Gives the source its folder as a field, unless it has a field of that name already."""
        if self._wants_folder and source.fields.get(FOLDER) is None:
            is_empty_cell = source.format == "row" and FOLDER in source.fields
            source.fields = {**source.fields, FOLDER: "" if is_empty_cell else folder}

    def see(self, source: Source) -> None:
        self._has_documents = True
        if self._wants_document and DOCUMENT not in source.fields:
            source.fields = {**source.fields, DOCUMENT: source.id}
        if self._unseen:
            self._unseen = [name for name in self._unseen if source.fields.get(name) is None]

    def check(self, ledger: Ledger) -> None:
        for name in self._unseen if self._has_documents else ():
            message = f"no document has a field {name!r}"
            # A reader may have named the missing field already.
            is_reported = any(repr(name) in problem.reason for problem in ledger.problems)
            if name not in self._needed:
                ledger.notes += [] if is_reported else [f"{message}, so --keep-field gives nothing for it"]
            elif is_reported:
                raise NothingRead(message)
            else:
                raise TfidfError(f"{message}; a field is a column, a front-matter entry or {FOLDER!r}")
