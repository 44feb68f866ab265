"""Reads from each document's fields what to copy to the output, and which part it is in."""

import os
from collections.abc import Container, Iterable, Sequence
from typing import Any

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.documents import Citation, TfidfError
from tfidf_cli.fields.folders import FOLDER, FolderPath
from tfidf_cli.readers import as_text

DOCUMENT = "document"
CITATION_FIELDS = (DOCUMENT, "heading", "lines", "page")


class HeadingPath(list[str]):
    """The headings above a place, from the outermost. A cell shows it as "Install > Windows"."""


def kept_fields(batch: Batch, names: Sequence[str]) -> list[dict[str, Any]]:
    """The fields that the user asked for. A passage also has those of its citation."""
    kept = [{name: fields.get(name) for name in names} for fields in batch.fields]
    return list(map(with_citation, kept, batch.ids, batch.citations)) if kept and batch.citations[0] else kept


def with_citation(kept: dict[str, Any], passage_id: str, citation: Citation | None) -> dict[str, Any]:
    if not citation:
        return kept
    own = {new: kept[name] for name, new in kept_names(kept, CITATION_FIELDS).items()}
    values = document_of(passage_id), HeadingPath(citation.heading), citation.lines, citation.page
    return own | {
        name: value for name, value in zip(CITATION_FIELDS, values, strict=True) if value is not None
    }


def document_of(passage_id: str) -> str:
    return passage_id.rpartition("#")[0]


def kept_names(fields: Iterable[str], taken: Container[str]) -> dict[str, str]:
    """A kept field keeps its name in the output, unless the output already uses that name."""
    return {name: f"source_{name}" if name in taken else name for name in fields}


def parts_of(batch: Batch, idf_by: str | None) -> list[str]:
    """Returns the part of the statistics that each document is counted in, which is "" without --idf-by."""
    if idf_by is None:
        return [""] * len(batch)
    parts = []
    for document_id, fields in zip(batch.ids, batch.fields, strict=True):
        if idf_by not in fields:
            raise TfidfError(
                f"{document_id} has no field {idf_by!r}: only rows and front matter have fields; "
                f"files have {FOLDER!r}"
            )
        part = as_text(fields[idf_by]).strip()
        # Only a folder's own name counts, so that new/news/ is scored as old/news/ was.
        parts.append(
            os.path.basename(os.path.abspath(part)) if isinstance(fields[idf_by], FolderPath) else part
        )
    return parts
