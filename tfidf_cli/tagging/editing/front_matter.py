"""Adds tags to a document's text. An edit is accepted only if it parses to exactly what was meant."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.sites.generator import Generator
from tfidf_cli.sites.post import Location, Post
from tfidf_cli.tagging.editing.header_lines import with_header_tags
from tfidf_cli.tagging.editing.style import Style, newline_of
from tfidf_cli.tagging.editing.toml_block import TomlBlock
from tfidf_cli.tagging.editing.yaml_block import YamlBlock

_BLOCKS: dict[str, type[YamlBlock] | type[TomlBlock]] = {"yaml": YamlBlock, "toml": TomlBlock}
_FENCES = {"yaml": "---", "toml": "+++"}
# A fence that is never closed, or header lines: new front matter above them would hide them.
_OTHER_METADATA = re.compile(
    r"\ufeff?\s*(?:---|\+\+\+|;;;|\{\s*\"|(?:title|date|tags|author|slug) *[:=]"
    r"|(?:[a-z][\w-]* *[:=](?!//).*\n){2})",
    re.I,
)


class Editor:
    """Writes tags as the generator reads them, in the file's style or else in that of most `examples`."""

    def __init__(self, generator: Generator, field: str, examples: Iterable[Post] = ()) -> None:
        self.generator, self._field = generator, field
        kinds: Counter[str] = Counter()
        styles = []
        for post in examples:
            with suppress(TfidfError):
                if post.front_matter and post.front_matter.kind in _BLOCKS:
                    kinds[post.front_matter.kind] += 1
                    if location := generator.location_in(post, field):
                        styles.append(_block_of(post, location).style(generator.splits_at_spaces))
        self._kind = generator.new_front_matter or max(kinds, key=kinds.__getitem__, default="yaml")
        shown = list(filter(None, styles))
        location = _commonest([style.path for style in shown] or generator.locations(field)[:1])
        self._styles = {kind: _usual_style(kind, location, shown) for kind in _BLOCKS}

    def add(self, post: Post, tags: Sequence[str], ascii_only: bool = False) -> str:
        """The post's new text. Raises TfidfError, with the reason, if it cannot be made safely."""
        generator, field = self.generator, self._field
        if objection := generator.objection(post, field):
            raise TfidfError(objection)
        expected = {*(generator.tags_of(post, field) or ()), *tags}
        if self._kind == "header":
            texts: Iterable[str] = [with_header_tags(post.text, field, tags)]
        else:
            texts = self._edits(post if post.front_matter else self._with_fences(post), tags, ascii_only)
        for text in texts:
            if set(generator.tags_of(Post(post.path, text), field) or ()) == expected:
                return text
        raise TfidfError(f"{field!r} cannot be extended without changing something else")

    def _with_fences(self, post: Post) -> Post:
        if _OTHER_METADATA.match(post.text):
            raise TfidfError("it begins with something like front matter that is not YAML or TOML in fences")
        at, fence = int(post.text.startswith("\ufeff")), _FENCES[self._kind] + newline_of(post.text)
        return Post(post.path, post.text[:at] + fence + fence + post.text[at:])

    def _edits(self, post: Post, tags: Sequence[str], ascii_only: bool) -> Iterator[str]:
        """Texts in which only the tags' entry differs: first in the usual style, and then as a list."""
        generator, text, found = self.generator, post.text, post.front_matter
        if not found or found.kind not in _BLOCKS:
            raise TfidfError("only YAML and TOML front matter can be edited")
        location = generator.location_in(post, self._field) or self._styles[found.kind].path
        block, old = _block_of(post, location), generator.tags_at(post, location)
        usual = replace(
            block.style(generator.splits_at_spaces) or self._styles[found.kind], ascii_only=ascii_only
        )
        as_list = replace(usual, form="flow", separator=", ") if usual.form == "string" else usual
        for style in dict.fromkeys([usual if generator.writes_strings else as_list, as_list]):
            for edit in block.edits(old, tags, style, newline_of(text)):
                edited = Post(post.path, text[: found.start] + edit + text[found.end :])
                if _only_extends(post, edited, location, tags):
                    yield edited.text


def _only_extends(post: Post, edited: Post, location: Location, tags: Sequence[str]) -> bool:
    before, after = post.front_matter, edited.front_matter
    if not before or not after or edited.text[after.end :] != post.text[before.end :]:
        return False
    try:
        _block_of(edited, location)  # the reader forgives syntax errors; a site does not
    except TfidfError:
        return False
    value = post.value_at(location)
    if isinstance(value, dict) or (isinstance(value, list) and edited.value_at(location) != [*value, *tags]):
        return False
    return _without(edited.entries, location) == _without(post.entries, location)


def _block_of(post: Post, location: Location) -> YamlBlock | TomlBlock:
    assert post.front_matter
    kind, start, end, _ = post.front_matter
    return _BLOCKS[kind](post.text[start:end], location)


def _commonest(values: Iterable[Any]) -> Any:
    return Counter(values).most_common(1)[0][0]


def _usual_style(kind: str, path: tuple[str, ...], styles: Sequence[Style]) -> Style:
    own = [style for style in styles if style.kind == kind]
    if not own:
        return Style(kind, path)
    form = _commonest(style.form for style in own)
    return _commonest(style for style in own if style.form == form)


def _without(entries: dict[str, Any], path: tuple[str, ...]) -> dict[str, Any]:
    rest = dict(entries)
    inner = rest.pop(path[0], None)
    if path[1:] and (others := _without(inner, path[1:]) if isinstance(inner, dict) else inner):
        rest[path[0]] = others
    return rest
