"""Adds tags to a document's text. An edit is accepted only if it parses to exactly what was meant."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers.fields import field_key
from tfidf_cli.readers.text.front_matter import FrontMatter, find_front_matter, metadata
from tfidf_cli.tagging.editing.style import Style, newline_of
from tfidf_cli.tagging.editing.toml_block import TomlBlock
from tfidf_cli.tagging.editing.yaml_block import YamlBlock
from tfidf_cli.tagging.fields import names_of, split

_BLOCKS: dict[str, type[YamlBlock] | type[TomlBlock]] = {"yaml": YamlBlock, "toml": TomlBlock}
_FENCES = {"yaml": "---", "toml": "+++"}
# A fence that is never closed, or Pelican's header lines: new front matter above them would hide them.
_OTHER_METADATA = re.compile(r"\ufeff?\s*(?:---|\+\+\+|;;;|(?:title|date|tags|author|slug) *:)", re.I)


class Editor:
    """Writes tags as the file does or, where it shows no style, as most of the `examples` do."""

    def __init__(self, field: str, at_spaces: bool = False, examples: Iterable[str] = ()) -> None:
        self._field, self._at_spaces = field, at_spaces
        kinds: Counter[str] = Counter()
        styles = []
        for text in examples:
            with suppress(TfidfError):
                if (found := find_front_matter(text)) and found.kind in _BLOCKS:
                    kinds[found.kind] += 1
                    if path := self._path_in(metadata(text, found)):
                        styles.append(_block_of(text, found, path).style(at_spaces))
        self._kind = max(kinds, key=kinds.__getitem__, default="yaml")
        shown = list(filter(None, styles))
        path = _commonest([style.path for style in shown] or [tuple(field.split(".", 1))])
        self._styles = {kind: _usual_style(kind, path, shown) for kind in _BLOCKS}

    def _path_in(self, entries: dict[str, Any]) -> tuple[str, ...] | None:
        """Where the reader finds the field: at the top, or else in a table. One with tags comes first."""
        paths: list[tuple[str, ...]] = [(name,) for name in entries]
        paths += [(name, key) for name, table in entries.items() if isinstance(table, dict) for key in table]
        found = [
            path
            for wanted in map(field_key, names_of(self._field))
            for path in paths
            if wanted in (field_key(path[-1]), field_key(".".join(path)))
        ]
        return min(found, key=lambda path: not split(_value_at(entries, path)), default=None)

    def add(self, text: str, tags: Sequence[str], ascii_only: bool = False) -> str:
        """Raises TfidfError, with the reason, if that cannot be done safely."""
        newline = newline_of(text)
        if not (found := find_front_matter(text)):
            if _OTHER_METADATA.match(text):
                raise TfidfError(
                    "it begins with something like front matter that is not YAML or TOML in fences"
                )
            at, fence = int(text.startswith("\ufeff")), _FENCES[self._kind] + newline
            text = text[:at] + fence + fence + text[at:]
            found = FrontMatter(self._kind, at + len(fence), at + len(fence), at + 2 * len(fence))
        if found.kind not in _BLOCKS:
            raise TfidfError("only YAML and TOML front matter can be edited")
        before = metadata(text, found)
        path = self._path_in(before) or self._styles[found.kind].path
        block = _block_of(text, found, path)
        value = _value_at(before, path)
        old = split(value, self._at_spaces)
        style = replace(block.style(self._at_spaces) or self._styles[found.kind], ascii_only=ascii_only)
        for edit in () if isinstance(value, dict) else block.edits(old, tags, style, newline):
            edited = text[: found.start] + edit + text[found.end :]
            now = find_front_matter(edited)
            if now and edited[now.end :] == text[found.end :]:
                after = metadata(edited, now)
                extended = _value_at(after, path)
                is_complete = split(extended, self._at_spaces) == [*old, *tags]
                is_complete &= not isinstance(value, list) or extended == [*value, *tags]
                if is_complete and _without(after, path) == _without(before, path):
                    with suppress(TfidfError):
                        _block_of(edited, now, path)  # the reader forgives syntax errors; a site does not
                        return edited
        raise TfidfError(f"{'.'.join(path)!r} cannot be extended without changing something else")


def _block_of(text: str, found: FrontMatter, path: tuple[str, ...]) -> YamlBlock | TomlBlock:
    return _BLOCKS[found.kind](text[found.start : found.end], path)


def _commonest(values: Iterable[Any]) -> Any:
    return Counter(values).most_common(1)[0][0]


def _usual_style(kind: str, path: tuple[str, ...], styles: Sequence[Style]) -> Style:
    own = [style for style in styles if style.kind == kind]
    if not own:
        return Style(kind, path)
    form = _commonest(style.form for style in own)
    return _commonest(style for style in own if style.form == form)


def _value_at(entries: Any, path: tuple[str, ...]) -> Any:
    for name in path:
        entries = entries.get(name) if isinstance(entries, dict) else None
    return entries


def _without(entries: dict[str, Any], path: tuple[str, ...]) -> dict[str, Any]:
    rest = dict(entries)
    inner = rest.pop(path[0], None)
    if path[1:] and (others := _without(inner, path[1:]) if isinstance(inner, dict) else inner):
        rest[path[0]] = others
    return rest
