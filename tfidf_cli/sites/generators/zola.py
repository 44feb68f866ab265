"""Zola: https://www.getzola.org/documentation/content/taxonomies/"""

import re
from functools import cache
from pathlib import Path
from typing import Any

from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import Generator
from tfidf_cli.sites.post import Location, Post, value_at


class Zola(Generator):
    name = "Zola"
    opening, closing = r"\s*(?:---|\+\+\+)", r"(?:---|\+\+\+)[ \t]*"
    new_front_matter = "toml"

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        own_keys = r"""(?m)^\s*(?:["']?base_url["']?\s*=|taxonomies\s*=\s*\[|\[\[taxonomies)"""
        is_in_config = re.search(own_keys, settings.text_of([folder / "config.toml"]))
        return bool(
            settings.files_in(folder, "zola.toml") or (is_in_config and (folder / "content").is_dir())
        )

    def read_settings(self) -> None:
        self._settings = self.settings_in(settings.files_in(self.root, "zola.toml", "config.toml")[:1])
        self.folders = [self.root / "content"]
        self.ignored = settings.strings(self._settings.get("ignored_content"))
        self._is_draft_section = cache(_is_draft_section)

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        """A section's file cannot have taxonomies."""
        return path.suffix == ".md" and not path.name.startswith("_index.")

    def inherited(self, path: Path) -> list[Any]:
        """Nothing is built below a draft section, so a post's own `draft = false` must not undo this."""
        folders = (folder for folder in path.parents if self.place_of(folder) is not None)
        return [{"hidden": any(map(self._is_draft_section, folders))}]

    def locations(self, field: str) -> list[Location]:
        return super().locations(field if "." in field else f"taxonomies.{field}")

    def objection(self, post: Post, field: str) -> str | None:
        """A taxonomy that is not declared for the page's language stops the build."""
        table, name = self.locations(field)[0]
        language = value_at(self._settings, ("languages", Path(post.path.stem).suffix[1:]))
        declared = value_at(self._settings if language is None else language, ("taxonomies",))
        names = [value_at(each, ("name",)) for each in declared] if isinstance(declared, list) else []
        if not post.front_matter:
            return "it has no front matter, which Zola requires"
        if table == "taxonomies" and name not in names and not self.faulty_settings:
            return f"Zola would refuse it, because the site's settings declare no taxonomy {name!r} for it"
        return super().objection(post, field)


def _is_draft_section(folder: Path) -> bool:
    file = folder / "_index.md"
    return bool(Post(file, settings.text_of([file])).entries.get("draft"))
