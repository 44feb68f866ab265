"""A post's text and front matter."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from tfidf_cli.readers.fields import field_key
from tfidf_cli.readers.front_matter.entries import metadata
from tfidf_cli.readers.front_matter.finding import FrontMatter, find_in_markdown

Location = tuple[str, ...]  # a key, after the keys of the tables that it is in
_key_of = lru_cache(maxsize=1000)(field_key)  # a site's posts all have the same few keys


@dataclass
class Post:
    path: Path  # absolute
    text: str

    @cached_property
    def front_matter(self) -> FrontMatter | None:
        return find_in_markdown(self.text)

    @cached_property
    def entries(self) -> dict[str, Any]:
        return metadata(self.text, self.front_matter) if self.front_matter else {}

    def value_at(self, location: Location) -> Any:
        return value_at(self.entries, location)

    def has(self, location: Location) -> bool:
        table = self.value_at(location[:-1])
        return isinstance(table, dict) and location[-1] in table

    def spellings_of(self, location: Location) -> Iterator[Location]:
        """The post's locations that differ from this one at most in case, spaces, `_` and `-`."""
        for table in self.spellings_of(location[:-1]) if location[1:] else [()]:
            if isinstance(entries := self.value_at(table), dict):
                yield from ((*table, key) for key in entries if _key_of(key) == _key_of(location[-1]))


def value_at(entries: Any, location: Location) -> Any:
    for name in location:
        entries = entries.get(name) if isinstance(entries, dict) else None
    return entries
