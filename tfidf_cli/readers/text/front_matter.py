"""The metadata at the top of a Markdown file, as Jekyll, Hugo, Zola, Hexo and Obsidian write it."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any, NamedTuple

from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import decode
from tfidf_cli.readers.fields import FieldMap, field_key
from tfidf_cli.readers.options import ReadOptions

_KINDS = {"---": "yaml", "+++": "toml", ";;;": "json"}
_OPENING = re.compile(r"\ufeff?\s*+(?:(---|\+\+\+|;;;)(yaml|toml|json)?[ \t]*(?:\r\n?|\n))?")
_CLOSING = re.compile(r"(?<![^\r\n])(---+|\+\+\+|;;;|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)")
_KEY = re.compile(r"""(?<![^\r\n])[{ \t]*+[\w"'][\w"' .-]{0,80}+[:=]""")
_USUAL_KEY = re.compile(r'(?<![^\r\n])"?(?:title|date|tags|categories|layout)"? *[:=]')
_PROSE_LINE = re.compile(r"""(?<![^\r\n])(?![\w"'-]+ *:|- )[^\s#\]}]""")
_JSON_OBJECT = re.compile(r'\{\s*"')
_ENTRY_START = re.compile(r"""\n(?=[\w"'\[])""")
_ENTRY = re.compile(r"([^:=\n]+)[:=](.*)", re.S)
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{0,9}[1-9])?", re.A)  # 007 and 1.10 stay text
_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T]+(\d\d?)(:\d\d[\d:.]*) ?(Z|[+-][\d:]+)?)?")


class FrontMatter(NamedTuple):
    """`text[start:end]` is the metadata without its fence lines, and `text[body:]` is what follows."""

    kind: str  # "yaml", "toml" or "json"
    start: int
    end: int
    body: int


def find_front_matter(text: str) -> FrontMatter | None:
    """The text may have any line ends, and a byte-order mark."""
    text = text[: limits.FRONT_MATTER_CHARACTERS]
    opening = _OPENING.match(text)
    assert opening  # every part of the pattern is optional
    start, fence = opening.end(), opening[1]
    if not fence and _JSON_OBJECT.match(text, start):
        with suppress(ValueError, RecursionError):
            end = json.JSONDecoder(strict=False).raw_decode(text, start)[1]
            return FrontMatter("json", start, end, end)
        return None
    for closing in _CLOSING.finditer(text, start):
        mark = "---" if closing[1] == "..." else closing[1][:3]
        if not fence or mark == fence:
            found = FrontMatter(opening[2] or _KINDS[mark], start, closing.start(), closing.end())
            return found if _is_metadata(text[start : found.end], bool(fence)) else None
    return None


def _is_metadata(block: str, has_opening: bool) -> bool:
    """In Markdown "---" is also a rule, or the underline of a heading. Hexo may omit the opening one."""
    if not has_opening:
        return bool(_KEY.match(block) and _USUAL_KEY.search(block)) and not _PROSE_LINE.search(block)
    return not block.strip() or bool((_USUAL_KEY if block[0] in "\r\n" else _KEY).search(block))


def read_fields(data: bytes, options: ReadOptions) -> dict[str, Any]:
    """The fields that the options ask for. Those in a table, such as [params], are found too."""
    if not options.keep_fields and not _may_name(data, options.optional_fields):
        return {}
    text = decode(data, options.encoding)
    found = find_front_matter(text)
    entries = metadata(text, found) if found else {}
    for table, inner in list(entries.items()):
        for name, value in inner.items() if isinstance(inner, dict) else ():
            entries.setdefault(name, value)
            entries.setdefault(f"{table}.{name}", value)
    values = list(entries.values())
    kept = FieldMap(list(entries), options).kept
    return {name: None if index is None else values[index] for name, index in kept.items()}


def _may_name(data: bytes, names: tuple[str, ...]) -> bool:
    """Spares most files from being decoded here as well as in `parse`."""
    letters = data.lower().translate(None, b"_- \0")
    return any(not key.isascii() or key.encode() in letters for key in map(field_key, names))


def metadata(text: str, found: FrontMatter) -> dict[str, Any]:
    """The entries, as values that JSON can hold. An entry with a syntax error is kept as text."""
    block = text[found.start : found.end].replace("\r\n", "\n").replace("\r", "\n")
    if (entries := _load(block, found.kind)) is not None:
        return entries
    entries = {}
    table = entries
    for part in _ENTRY_START.split(block):
        if part.startswith("["):  # in TOML, the entries from here on belong to this table
            table = entries[part.split("]")[0].strip("[")] = {}
        elif loaded := _load(part, found.kind):
            table.update(loaded)
        elif entry := _ENTRY.match(part):
            table.setdefault(entry[1].strip("\"' "), entry[2].strip().strip("\"'"))
    return entries


def _load(block: str, kind: str) -> dict[str, Any] | None:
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
