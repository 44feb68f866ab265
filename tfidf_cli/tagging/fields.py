"""Which field holds the tags."""

from collections.abc import Mapping, Sequence
from typing import Any

from tfidf_cli.sites.tag_values import split

USUAL_FIELDS = ("tags", "keywords", "标签", "標籤", "关键词", "關鍵詞")  # in order of preference


def names_of(field: str) -> tuple[str, ...]:
    return ("tags", "tag") if field == "tags" else (field,)


def values_in(row: Mapping[str, Any], fields: Sequence[str]) -> dict[str, Any]:
    """The value of each of these fields that a row has. A name that has a value comes before an empty one."""
    values = {field: [row[name] for name in names_of(field) if name in row] for field in fields}
    return {field: next(filter(split, own), None) for field, own in values.items() if own}


def choose_field(documents: Sequence[Mapping[str, Any]]) -> str:
    used = (name for name in USUAL_FIELDS if any(split(values.get(name)) for values in documents))
    present = (name for name in USUAL_FIELDS if any(name in values for values in documents))
    return next(used, None) or next(present, USUAL_FIELDS[0])
