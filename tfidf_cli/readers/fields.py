"""Find the text, title and id among a table's columns, and turn a row into a Source."""

from collections.abc import Iterable, Sequence
from typing import Any

from tfidf_cli.documents import Source, TfidfError
from tfidf_cli.readers import limits
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.characters import normalise, one_line, printable

# In order of preference.
_USUAL_TEXT = (
    "text content body 正文 内容 內容 文本 全文 contents fulltext article abstract 摘要 review reviewtext "  # noqa: SIM905
    "comment 评论 评论内容 評論 message description 描述".split()
)
_USUAL_TITLE = ("title", "标题", "標題", "headline", "题目", "题名")
_USUAL_ID = ("id", "docid", "编号", "編號")
_COLUMNS_LISTED = 30


def field_key(name: str) -> str:
    return "".join(normalise(name[:200]).casefold().replace("_", "").replace("-", "").split())


class FieldMap:
    """Where the wanted fields lie among some columns."""

    def __init__(self, columns: Sequence[str], options: ReadOptions) -> None:
        self.columns = columns
        self.missing: list[str] = []  # asked for by name, and not there
        self._positions = {field_key(name): index for index, name in reversed(list(enumerate(columns)))}
        found = [self._named(name) for name in options.text_fields] or [self._usual(_USUAL_TEXT)]
        self.text = list(dict.fromkeys(index for index in found if index is not None))
        self.title = self._named(options.title_field) if options.title_field else self._usual(_USUAL_TITLE)
        if self.title in self.text and (len(self.text) == 1 or not options.title_field):
            self.title = None
        self.text = [index for index in self.text if index != self.title]
        self.id = self._named(options.id_field) if options.id_field else self._usual(_USUAL_ID)
        self.kept = {name: self._named(name) for name in options.keep_fields}
        for name in options.optional_fields:
            if (index := self._positions.get(field_key(name))) is not None:
                self.kept.setdefault(name, index)

    def _named(self, name: str) -> int | None:
        index = self.columns.index(name) if name in self.columns else self._positions.get(field_key(name))
        if index is None:
            self.missing.append(name)
        return index

    def _usual(self, names: Iterable[str]) -> int | None:
        return next((self._positions[name] for name in names if name in self._positions), None)

    def source(self, values: Sequence[Any], place: str) -> Source:
        """`place` is the id of a row that has none."""
        row_id = "" if self.id is None else as_text(values[self.id]).strip()
        title = "" if self.title is None else as_text(values[self.title])
        if len(self.text) == 1:
            text = as_text(values[self.text[0]])
        else:
            text = "\n\n".join([part for index in self.text if (part := as_text(values[index]))])
        kept = (
            {name: None if at is None else values[at] for name, at in self.kept.items()} if self.kept else {}
        )
        return Source(row_id or place, "row", text, title, kept)


def as_text(value: Any, depth: int = 0) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        if depth >= limits.JSON_DEPTH:
            raise too_deep()
        items = value.values() if isinstance(value, dict) else value
        return "\n\n".join([as_text(item, depth + 1) for item in items])
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def too_deep() -> TfidfError:
    return TfidfError(f"JSON is nested deeper than the limit of {limits.JSON_DEPTH} levels")


def missing_fields(names: Sequence[str], columns: Iterable[str]) -> str:
    """The message for fields that are not there. With no names, it is the text that was not found."""
    shown = [printable(name[:40]) for name in map(one_line, columns) if name]
    listed = ", ".join(shown[:_COLUMNS_LISTED]) + ", ..." * (len(shown) > _COLUMNS_LISTED)
    fault = (
        f"no field {', '.join(map(repr, names))}" if names else "no text field (name it with --text-field)"
    )
    return f"{fault}; the columns are: {listed or 'none'}"
