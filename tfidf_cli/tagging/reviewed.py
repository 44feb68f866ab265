"""Writes the tags of a table that a person has reviewed."""

import os
import re
from collections.abc import Callable, Iterator

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.engine.collection import Collection
from tfidf_cli.engine.ledger import Ledger
from tfidf_cli.readers import InputFile, Note, ReadOptions, as_text, discover, read_sources
from tfidf_cli.readers.short_paths import ShortPaths, leads_outside
from tfidf_cli.readers.text.characters import one_line
from tfidf_cli.tagging.results import DocumentTags, Tag, Tagging
from tfidf_cli.tagging.site import Site
from tfidf_cli.tagging.tag_set import folded
from tfidf_cli.tagging.writing import write_tags

_COLUMNS = ReadOptions(text_fields=("tag",), keep_fields=("id", "tag"))
# CSV output puts an apostrophe before a cell that a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@＝＋－＠])")
# A spreadsheet writes question marks for the characters that its encoding lacks.
_HAS_LOST_CHARACTERS = re.compile(r"\?\?|\?\w|^\?|\ufffd").search
_LONGEST_TAG = 200


def apply(documents: Collection, path: str, field: str | None) -> Tagging:
    if documents.settings.passage_size or documents.inputs.is_stream or not documents.paths:
        raise TfidfError("--apply edits whole files; it cannot go with --passages, stdin or texts")
    rows, left_out = _rows_of(path)
    site = Site(documents, None, field, without=path)
    if site.ids and not site.files:
        raise TfidfError("--apply edits Markdown files, and the input has none")
    post_of, ledger = _finder(site, documents), documents.ledger
    on_site = {folded(tag) for own in site.tags for tag in own}
    results: dict[int, DocumentTags] = {}
    strays: dict[str, DocumentTags] = {}
    for name, term in rows:
        if (post := post_of(name)) is None:
            reason = (
                "it is not a post under the given paths" if os.path.exists(name) else "there is no such post"
            )
            strays.setdefault(name, DocumentTags(name, [], [], {}, not_written=reason))
            continue
        result = results.setdefault(post, DocumentTags(site.ids[post], [], site.tags[post], site.kept[post]))
        spelt = site.generators[post].spelling(term)
        if fault := _fault_of(term) or (not spelt and f"{site.generators[post].name} cannot take it"):
            left_out.append(Problem(result.id, f"the tag {term[:40]!r} was not written: {fault}"))
        elif spelt and folded(spelt) not in map(
            folded, [*result.existing, *(tag.term for tag in result.tags)]
        ):
            result.tags.append(Tag(spelt, 1.0, folded(spelt) not in on_site))
    _report(left_out, path, ledger)
    write_tags(site, results)
    return Tagging(
        [*results.values(), *strays.values()], site.field, sum(map(bool, site.tags)), len(on_site), None
    )


def _rows_of(path: str) -> tuple[list[tuple[str, str]], list[Problem | Note]]:
    """Each row's id and tag, and what could not be read. A row whose tag was cleared has been struck out."""
    if path == "-" or os.path.isdir(path):
        raise TfidfError(f"{path}: --apply takes a file with the columns id and tag")
    rows: list[tuple[str, str]] = []
    left_out: list[Problem | Note] = []
    for item in _items_of(path):
        if isinstance(item, Source) and item.format != "row":
            raise TfidfError(
                f"{path}: this is not a table with the columns id and tag; save it as CSV or XLSX"
            )
        if isinstance(item, Source):
            name, tag = (_FORMULA_GUARD.sub("", as_text(item.fields[key]).strip()) for key in ("id", "tag"))
            if name and one_line(tag):
                rows.append((name, one_line(tag)))
            elif one_line(tag):
                left_out.append(Problem(item.id, f"the tag {tag[:40]!r} has no id beside it"))
        elif isinstance(item, Problem) and item.id == path:
            raise TfidfError(f"{path}: {item.reason}")
        elif isinstance(item, Problem | Note):
            left_out.append(item)
    return rows, left_out


def _items_of(path: str) -> Iterator[object]:
    for file in discover([path], _COLUMNS):
        yield from read_sources(file, _COLUMNS) if isinstance(file, InputFile) else [file]


def _report(left_out: list[Problem | Note], path: str, ledger: Ledger) -> None:
    for item in left_out:
        if isinstance(item, Problem):
            ledger.problem(item)
        elif item.hidden:
            ledger.notes.append(f"{path}: what the sheet hides or filters out was not applied")


def _finder(site: Site, documents: Collection) -> Callable[[str], int | None]:
    """A row names its post by a path in any spelling, or by the shorter id that a workbook shows."""
    short = ShortPaths(filter(leads_outside, documents.paths))
    by_id = {short.shortened(file.id): post for post, file in site.files.items()}
    by_id |= {file.id: post for post, file in site.files.items()}
    by_path = {os.path.abspath(str(file.path)): post for post, file in site.files.items()}
    return lambda name: by_id.get(name, by_path.get(os.path.abspath(name.replace("\\", "/"))))


def _fault_of(tag: str) -> str:
    if _HAS_LOST_CHARACTERS(tag):
        return "characters were lost when the table was saved; save it as XLSX, or as CSV in UTF-8"
    return f"it is longer than {_LONGEST_TAG} characters" if len(tag) > _LONGEST_TAG else ""
