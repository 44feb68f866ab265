"""Gives a document the fields that a run asks for, from its front matter."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from tfidf_cli.documents import Unreadable
from tfidf_cli.readers import limits
from tfidf_cli.readers.decoding import decode
from tfidf_cli.readers.fields import FieldMap, field_key
from tfidf_cli.readers.front_matter.entries import load_entries, metadata
from tfidf_cli.readers.front_matter.finding import FrontMatter, find_fenced, find_in_markdown
from tfidf_cli.readers.options import ReadOptions
from tfidf_cli.readers.text.characters import unify_line_ends

# A name and a value, as a person sees them whatever the syntax around them.
_STATEMENT = re.compile(
    r"""(?:^|[{,])[ \t]*+["']?([\w.-]{1,80}+)["']?[ \t]*+[:=：](?=([^\n]{0,200}))""", re.M
)
# How front matter starts when a slip keeps it from being found: with a fence that is misspelt, never closed
# or below a comment or heading; with a brace; or with its first entry.
_FAULTY_START = re.compile(
    r"\s*+(?:(?:<!--.*?-->|# [^\n]*+)\s*+)?(?:[-+;]{2}|[—–]|\{\s*+[\"'\w]|[\w-]++[ \t]*+[:=：])", re.S
)
_START_OF_PROSE = re.compile(r"\n\n(?![ \t]*+[\"']?[\w.-]++[\"']?[ \t]*+[:=：]|[-+;#\[\s])")


def _fields(find: Callable[[str], FrontMatter | None], data: bytes, options: ReadOptions) -> dict[str, Any]:
    """Those in a table, such as [params], are found too."""
    if not options.keep_fields and not _may_name(data, options.optional_fields):
        return {}
    text = decode(data, options.encoding)
    found = find(text)
    entries = metadata(text, found) if found else {}
    for table, inner in list(entries.items()):
        for name, value in inner.items() if isinstance(inner, dict) else ():
            entries.setdefault(name, value)
            entries.setdefault(f"{table}.{name}", value)
    values = list(entries.values())
    kept = FieldMap(list(entries), options).kept
    fields = {name: None if index is None else values[index] for name, index in kept.items()}

    # A post that plainly says `private: true` must not pass for one that says nothing.
    block = found.block(text) if found else _faulty_front_matter(text)
    statements = _statements(block)
    for name in (*options.keep_fields, *options.optional_fields):
        said = statements.get(field_key(name.rpartition(".")[2]))
        if said and (kept.get(name) is None or (found and _is_contradicted(said, block, found.kind, name))):
            fields[name] = Unreadable(", ".join(said))
    return fields


of_markdown = partial(_fields, find_in_markdown)
of_page = partial(_fields, find_fenced)


def _may_name(data: bytes, names: tuple[str, ...]) -> bool:
    """Spares most files from being decoded here as well as in `parse`."""
    letters = data.lower().translate(None, b"_- \0")
    keys = (field_key(name.rpartition(".")[2]) for name in names)
    return any(not key.isascii() or key.encode() in letters for key in keys)


def _faulty_front_matter(text: str) -> str:
    """The lines above the first paragraph of prose, if they look as if they were meant for front matter."""
    top = unify_line_ends(text[: limits.FRONT_MATTER_CHARACTERS])
    if not (start := _FAULTY_START.match(top)):
        return ""
    prose = _START_OF_PROSE.search(top, start.end())
    return top[: prose.start()] if prose else top


def _statements(block: str) -> dict[str, list[str]]:
    """The different values that are written after each name."""
    said: dict[str, dict[str, None]] = defaultdict(dict)
    for name, value in _STATEMENT.findall(block):
        said[field_key(name)][value.strip()] = None
    return {name: list(values) for name, values in said.items()}


def _is_contradicted(said: list[str], block: str, kind: str, name: str) -> bool:
    """Whether a field is given twice. In a sound block, that may be once at the top and once in a table."""
    if len(said) < 2:
        return False
    if load_entries(block, kind) is None:
        return True
    return kind == "yaml" and len(re.findall(rf"(?im)^{re.escape(name)}[ \t]*:", block)) > 1
