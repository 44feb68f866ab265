"""Recognise this tool's own output, so that it is not read back as a document and may be replaced.

Records and tables are parsed, and compared with the shapes below. A new command adds its two shapes.
"""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

from tfidf_cli.readers.fields import FieldMap
from tfidf_cli.readers.formats import PARQUET
from tfidf_cli.readers.options import ReadOptions

# A record starts with these keys, in this order. More keys, or the user's kept fields, may follow.
_KEYWORD = {"term": str, "score": float, "count": int}
_SCORED = {"id": str, "score": float}
_RECORDS: tuple[dict[str, Any], ...] = (
    {"id": str, "title": str, "keywords": [_KEYWORD]},
    {"group": object, "documents": int, "documents_outside": int, "keywords": [_KEYWORD]},
    {"query_id": str, "hits": [_SCORED | {"snippet": str}]},
    {"id": str, "similar": [_SCORED | {"terms": list}]},
    {"group": int, "documents": [_SCORED]},
    {"id": str, "sentences": [str]},
    {"id": str, "tokens": [{"text": str, "term": object, "tag": str}]},
    {"id": str, "vector": dict | list},
    {"id": str, "tags": [{"term": str, "score": float}], "existing": list},
    {"id": str, "tags": [{"term": str, "score": float}], "existing": list, "written": object},
    {"topic": int, "name": str, "documents": int, "share": float, "keywords": list},
    {"id": str, "topic": int, "name": str, "score": float},
    {"id": str, "score": float, "words": int},
    {"k": int, "precision": float, "recall": float, "f1": float, "documents": int},
    {"path": str, "documents": int, "before": float, "after": float},
    {"documents": int, "vocabulary": int, "phrases": int, "phrases_pruned_below": int, "total_length": int},
)
# A table starts with these columns. After a colon comes what `_holds` checks of its cells.
_TABLES = (
    "id rank:rank term score:number count:number",
    "group rank:rank term score:number count:number",
    "query_id rank:rank id score:number snippet",
    "id rank:rank similar score:number terms",
    "group:copies id score:number",
    "id rank:rank sentence",
    "id text term tag word_class",
    "id rank:rank tag score:number new",
    "topic:number name documents:number share:number keywords",
    "topic:number name group documents:number group_documents:number share",
    "id topic:named name score:number",
    "id score:share words:number",
    "k:number precision:number recall:number f1:number documents:number",
    "path documents:number before:number after:number",
    "name:overview term value",
)
# A short record with the user's text beside it is just like a row of the user's. So JSON that has kept fields
# ends its first line with this white space, which every JSON parser ignores.
JSON_MARK = " \t"
PARQUET_MARK = "written by tfidf-cli"  # This is a key of the metadata.
# Files that say who wrote them, and text that no document resembles.
_MARKS = re.compile(
    "|".join(
        (
            r'\ufeff?\s*\{\s*"format": "tfidf-',
            r'.{0,300}<meta name="generator" content="tfidf-cli">',
            r"%%MatrixMarket matrix \w+ real general\n% ?tfidf-cli",
            r"PK.{28}(?:\[Content_Types\]\.xml.{4})?tfidf-cli",  # .npz, and .xlsx until Excel saves it
            r" *(?:Document|Group|Query|Topic|Path|K +Precision|Name +Term) {2,}[^\n]*\n─{20}",  # -f table
            r"(?:[^\n]+\n){1,5} *# +Keyword +Score +Count +Why[^\n]*\n─{20}",  # the same, with --explain
            r"(?:\S+ -?\d+\.\d{9}\n)+[^\n]*\Z",  # an exported IDF file
        )
    ),
    re.DOTALL,
)
HEAD_BYTES = 1024 * 1024
_MARK_BYTES = 4096
_ROWS_CHECKED = 200
_LINE_CHARACTERS = 100_000  # the csv module refuses longer cells
# Users' files share a few names with ours by chance, as in "group,id,score,text". Each name counts as one
# piece of evidence, and cells that obey a rule of ours, such as ranks that count up, as two.
_CONVINCING = 5

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?")
_FIRST_NAMES = {next(iter(shape)) for shape in _RECORDS} | {re.split("[ :]", s)[0] for s in _TABLES}
_START = re.compile(rf'(?:\xef\xbb\xbf)?((?:\[\s*)?\{{\s*")?(?:{"|".join(_FIRST_NAMES)})([",\t])'.encode())
_BETWEEN_RECORDS = re.compile(r"[\s,\[]*")
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[][{},]')


class Likeness(NamedTuple):
    """How a file resembles a result."""

    is_certain: bool
    names: Sequence[str] = ()  # its columns or keys, where it is not certain
    extra: Sequence[str] = ()  # those that are either kept fields or a sign that the file is the user's


def written_by_tfidf(head: bytes, options: ReadOptions) -> bool:
    """Whether to pass over a file in a folder. A doubtful one is read, if it has any text to read."""
    found = likeness(head)
    return bool(found and (found.is_certain or not FieldMap(found.names, options).text))


def is_own_parquet(tail: bytes) -> bool:
    """Parquet has its metadata at its end. The last eight bytes are the metadata's size and a signature."""
    return (
        tail.endswith(PARQUET) and PARQUET_MARK.encode() in tail[-8 - int.from_bytes(tail[-8:-4], "little") :]
    )


def likeness(head: bytes) -> Likeness | None:
    """`head` is the start of a file: HEAD_BYTES, if it has that many."""
    if _MARKS.match(head[:_MARK_BYTES].decode("latin-1" if head.startswith(b"PK") else "utf-8", "ignore")):
        return Likeness(True)
    if not (start := _START.match(head)):
        return None
    if start[1] and head.partition(b"\n")[0].removesuffix(b"\r").endswith(JSON_MARK.encode()):
        return Likeness(True)
    text = head.decode("utf-8-sig", "ignore")
    try:
        fits = list(_fit_records(text) if start[1] else _fit_table(text, start[2].decode()))
    except (ValueError, TypeError, RecursionError, csv.Error):
        return None
    if not fits:
        return None
    evidence, own, names = max(fits)
    return Likeness(True) if evidence >= _CONVINCING else Likeness(False, names, names[own:])


_Fit = tuple[int, int, list[str]]  # the evidence, how many names the shape has, and all of the file's


def _fit_table(text: str, delimiter: str) -> Iterator[_Fit]:
    header = text[:_MARK_BYTES].partition("\n")[0].removesuffix("\r").split(delimiter)
    for shape in _TABLES:
        columns = [column.partition(":") for column in shape.split()]
        if header[: len(columns)] != [name for name, _, _ in columns]:
            continue
        lines = text.split("\n", _ROWS_CHECKED + 2)[1:-1]  # a result has no line break in a cell
        rows = list(csv.reader((line[:_LINE_CHARACTERS] for line in lines), delimiter=delimiter))
        is_cut = len(rows) > _ROWS_CHECKED or len(text.encode()) > HEAD_BYTES - 4
        if not rows and not is_cut and text.partition("\n")[2]:
            continue  # a result ends with a line break
        checks = {place: kind for place, (_, _, kind) in enumerate(columns) if kind and rows}
        if all(len(row) >= len(columns) for row in rows) and all(
            _holds(kind, place, rows, is_cut) for place, kind in checks.items()
        ):
            yield len(columns) + 2 * any(kind != "number" for kind in checks.values()), len(columns), header


def _holds(kind: str, place: int, rows: list[list[str]], is_cut: bool) -> bool:
    cells = [row[place] for row in rows]
    if kind == "number":
        return all(map(_NUMBER.fullmatch, cells))
    if kind == "rank":
        return all(this in (1, last + 1) for last, this in pairwise([0, *map(int, cells)]))
    if kind == "named":  # each topic's number has one name, and the scores are cosines
        names = {(int(row[place]), row[place + 1]) for row in rows}
        return len(names) == len(set(cells)) and all(abs(float(row[3])) <= 1 for row in rows)
    if kind == "share":  # from 0 to 1, and rounded to six digits, of which a few may be zeros
        digits = [len(cell.partition("e")[0].replace(".", "").lstrip("0")) for cell in cells if float(cell)]
        is_rounded = max(digits, default=6) <= 6 and 2 * sum(count >= 5 for count in digits) >= len(digits)
        return is_rounded and all(0 <= float(cell) <= 1 for cell in cells)
    if kind == "overview":
        return cells[:2] == ["documents", "vocabulary"]
    # Groups of copies are numbered from 1, and the closest two in each share its highest cosine.
    groups = [(name, sorted(float(row[2]) for row in own)) for name, own in groupby(rows, lambda row: row[0])]
    return all(
        name == str(number)
        and 0 < cosines[0] <= cosines[-1] <= 1
        and (cosines.count(cosines[-1]) > 1 or (is_cut and number == len(groups)))
        for number, (name, cosines) in enumerate(groups, 1)
    )


def _fit_records(text: str) -> Iterator[_Fit]:
    shapes = _RECORDS
    records = []
    for record in islice(_records(text), _ROWS_CHECKED):
        shapes = tuple(shape for shape in shapes if _evidence(record, shape) is not None)
        if not shapes:
            return
        records.append(record)
    for shape in shapes:
        yield from ((_evidence(record, shape) or 0, len(shape), list(record)) for record in records)


def _evidence(value: Any, shape: Any) -> int | None:
    """How many of the shape's names the value has, at any depth. None if it does not fit."""
    if isinstance(shape, list):
        return None if not isinstance(value, list) else _evidence(value[0], shape[0]) if value else 0
    if not isinstance(shape, dict):
        return 0 if isinstance(value, int | float if shape is float else shape) else None
    if not isinstance(value, dict) or list(islice(value, len(shape))) != list(shape):
        return None
    inner = [_evidence(value[name], kind) for name, kind in shape.items()]
    return None if None in inner else len(shape) + sum(filter(None, inner))


def _records(text: str) -> Iterator[Any]:
    """Those of JSON or JSONL, up to where the head ends."""
    decode, place = json.JSONDecoder().raw_decode, 0
    try:
        record, place = decode(text, text.index("{"))
    except ValueError:
        yield json.loads(_closed(text[text.index("{") :]))
        return
    with suppress(ValueError):
        while gap := _BETWEEN_RECORDS.match(text, place):
            yield record
            record, place = decode(text, gap.end())


def _closed(start: str) -> str:
    """The start of a long JSON value, cut at its last comma and with its brackets closed."""
    closers, best = "", (0, "")
    for token in _JSON_TOKEN.finditer(start):
        if token[0] in "[{":
            closers = ("]" if token[0] == "[" else "}") + closers[:100]
        elif token[0] in "]}":
            closers = closers[1:]
        elif token[0] == ",":
            best = token.start(), closers
    return start[: best[0]] + best[1]
