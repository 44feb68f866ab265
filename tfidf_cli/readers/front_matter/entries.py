"""Reads the entries of front matter as values that JSON can hold."""

import json
import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any

from tfidf_cli.documents import Document, Unreadable
from tfidf_cli.readers import limits
from tfidf_cli.readers.fields import as_text, field_key
from tfidf_cli.readers.front_matter.finding import FrontMatter, header_entries
from tfidf_cli.readers.text.characters import one_line

_INDENTING_TABS = re.compile(r"^\t+", re.M)
_ENTRY_START = re.compile(r"""\n(?=[\w"'\[])""")
_ENTRY = re.compile(r"([^:=\n]+)[:=](.*)", re.S)
_NAMES_A_SECRET = re.compile(
    "pass(?:w|phrase|code|$)|pwd|secret|token|credential|key$|密[码碼钥鑰]|口令"
).search
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{0,9}[1-9])?", re.A)  # 007 and 1.10 stay text
_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T]+(\d\d?)(:\d\d[\d:.]*) ?(Z|[+-][\d:]+)?)?")


def metadata(text: str, found: FrontMatter) -> dict[str, Any]:
    """A syntax error costs only its own entry, which is kept as Unreadable text."""
    block = found.block(text)
    if found.kind == "header":
        return {name: "\n".join(lines) for name, lines in header_entries(block).items()}
    if (entries := load_entries(block, found.kind)) is not None:
        return entries
    entries = {}
    table = entries
    # Hexo reads a tab as two spaces, so its users indent with tabs, which YAML forbids.
    for part in _ENTRY_START.split(_INDENTING_TABS.sub(lambda tabs: "  " * len(tabs[0]), block)):
        if part.startswith("["):  # in TOML, the entries from here on belong to this table
            table = entries[part.split("]")[0].strip("[")] = {}
        elif loaded := load_entries(part, found.kind):
            table.update(loaded)
        elif entry := _ENTRY.match(part):
            table.setdefault(entry[1].strip("\"' "), Unreadable(entry[2].strip().strip("\"'")))
    return entries


def read_below(text: str, found: FrontMatter | None, read: Callable[[str, str], Document]) -> Document:
    """Has `read(body, title)` read the text below the front matter. The other values go into its layout."""
    if not found:
        return read(text, "")
    entries = metadata(text, found)
    titles = [entries.pop(name) for name in list(entries) if field_key(name) == "title"]
    document = read(text[found.body :], one_line(as_text(titles[0])) if titles else "")
    values = "\n".join(
        filter(None, (one_line(", ".join(_texts_in({name: entries[name]}))) for name in entries))
    )
    return replace(document, layout=document.layout._replace(metadata=values))


def _texts_in(value: Any) -> Iterator[str]:
    """Switches say nothing of the subject, and a password must never show in a snippet."""
    if isinstance(value, dict):
        value = [item for name, item in value.items() if not _NAMES_A_SECRET(field_key(name))]
    if isinstance(value, list):
        for item in value:
            yield from _texts_in(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def load_entries(block: str, kind: str) -> dict[str, Any] | None:
    """The entries of YAML, TOML or JSON, or None if it has a syntax error or is no mapping."""
    with suppress(ValueError, RecursionError):
        if kind == "toml":
            import tomllib

            value = tomllib.loads(block)
        elif kind == "json":
            value = json.loads(block if block.lstrip().startswith("{") else f"{{{block}}}", strict=False)
        else:
            value = _load_yaml(block)
        return _portable(value) if isinstance(value, dict) else None
    return None


def _portable(value: Any, depth: int = 0) -> Any:
    if depth > limits.JSON_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        return {_portable(str(key)): _portable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_portable(item, depth + 1) for item in value]
    if isinstance(value, str):
        return value.encode(errors="ignore").decode()  # without halves of surrogate pairs
    if isinstance(value, date | time):
        return value.isoformat()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _load_yaml(block: str) -> Any:
    """Built from the parser's events: its loaders read `no` as false, and bound neither depth nor aliases."""
    import yaml

    events: Any = yaml.parse(block, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    anchors: dict[str, tuple[Any, int]] = {}  # the value, and its length with aliases written out
    repeated = 0

    def values(depth: int) -> Iterator[Any]:
        nonlocal repeated
        for event in events:
            value: Any
            before, start, end = repeated, event.start_mark.index, event.end_mark.index
            if isinstance(event, yaml.CollectionEndEvent):
                return
            if depth > limits.JSON_DEPTH or repeated > limits.FRONT_MATTER_CHARACTERS:
                raise RecursionError
            if isinstance(event, yaml.AliasEvent):
                value, size = anchors.get(event.anchor or "", (f"*{event.anchor}", 0))
                repeated += size
                yield value
                continue
            if isinstance(event, yaml.ScalarEvent):
                value = event.value if event.style else _plain_scalar(event.value)
            elif isinstance(event, yaml.CollectionStartEvent):
                value, end = list(values(depth + 1)), len(block)
                if isinstance(event, yaml.MappingStartEvent):
                    value = dict(zip(map(str, value[::2]), value[1::2], strict=True))
            else:
                continue
            if event.anchor:
                anchors[event.anchor] = value, end - start + repeated - before
            yield value

    try:
        return next(values(0), None)
    except yaml.YAMLError:
        return None


def _plain_scalar(written: str) -> Any:
    if written.lower() in _CONSTANTS:
        return _CONSTANTS[written.lower()]
    if _NUMBER.fullmatch(written):
        return json.loads(written)
    if match := _DATE.fullmatch(written):
        with suppress(ValueError):
            day = date(*map(int, match.groups()[:3]))
            clock = match[4] and time.fromisoformat(f"{match[4]:0>2}{match[5]}{match[6] or ''}")
            return datetime.combine(day, clock) if clock else day
    return written
