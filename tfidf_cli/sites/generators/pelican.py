"""Pelican: https://docs.getpelican.com/en/latest/content.html"""

import ast
from contextlib import suppress
from pathlib import Path
from typing import Any

from tfidf_cli.readers.front_matter.finding import find_header, header_entries
from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import FileTime, Generator, changes_address, replaces_inherited
from tfidf_cli.sites.post import Post
from tfidf_cli.sites.tag_values import split


class Pelican(Generator):
    """It reads lines of `Key: value`, and not YAML, even where they stand between fences."""

    name = "Pelican"
    new_front_matter = "header"

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        return bool(settings.files_in(folder, "pelicanconf.py"))

    def read_settings(self) -> None:
        self._settings = self._constants_in(self.root / "pelicanconf.py")
        usual = "content" if (self.root / "content").is_dir() else "."
        self.folders = self.below_root(settings.strings(self._settings.get("PATH")) or [usual])
        self.ignored = settings.strings(self._settings.get("IGNORE_FILES"))
        self.hides_future_posts = self._settings.get("WITH_FUTURE_DATES") is False

    def _constants_in(self, path: Path) -> dict[str, Any]:
        """The settings are a Python program, which must not be run. Its plain assignments are enough."""
        constants = {}
        try:
            statements = ast.parse(settings.text_of([path])).body
        except (SyntaxError, ValueError, RecursionError):
            self.faulty_settings.append(path.name)
            return {}
        for statement in statements:
            if isinstance(statement, ast.Assign) and isinstance(name := statement.targets[0], ast.Name):
                with suppress(ValueError, TypeError):
                    constants[name.id] = ast.literal_eval(statement.value)
        return constants

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        def is_in(setting: str, *default: str) -> bool:
            return any(map(place.is_relative_to, settings.strings(self._settings.get(setting, default))))

        return (
            is_in("ARTICLE_PATHS", "") and not is_in("PAGE_PATHS", "pages") and not is_in("ARTICLE_EXCLUDES")
        )

    def inherited(self, path: Path) -> list[Any]:
        return [self._settings.get("DEFAULT_METADATA")]

    def tags_of(self, post: Post, field: str) -> list[str] | None:
        lines = _header(post).get(field.lower())
        if lines is None:
            return None
        if _is_yaml_list(post, field):
            return split(next((post.value_at(each) for each in post.spellings_of((field,))), None))
        return [tag for tag in map(str.strip, lines[0].split(";" if ";" in lines[0] else ",")) if tag]

    def spelling(self, tag: str) -> str | None:
        return None if "," in tag or ";" in tag or not tag.isprintable() else super().spelling(tag)

    def objection(self, post: Post, field: str) -> str | None:
        header, key = _header(post), field.lower()
        if "title" not in header:
            return "it has no title in a header at its very top, so Pelican skips it"
        if key in ("category", "slug") or f"{{{key}" in str(self._settings.get("ARTICLE_URL")):
            return changes_address(field)
        has_yaml_plugin = (
            "yaml" in str(self._settings.get("PLUGINS")) and post.text.lstrip("\ufeff")[:1] == "-"
        )
        if has_yaml_plugin or _is_yaml_list(post, field):
            return "its header is YAML, which Pelican reads only through a plugin"
        if key not in header and settings.mentions_key(self._settings.get("DEFAULT_METADATA"), field):
            return replaces_inherited(field)
        return super().objection(post, field)

    def reads_front_matter(self, post: Post) -> bool:
        return True

    def dated_by(self, post: Post) -> FileTime:
        return FileTime.MODIFIED if self._settings.get("DEFAULT_DATE") == "fs" else FileTime.NONE


def _header(post: Post) -> dict[str, list[str]]:
    found = find_header(post.text)
    return header_entries(found.block(post.text)) if found else {}


def _is_yaml_list(post: Post, field: str) -> bool:
    return any(isinstance(post.value_at(each), list) for each in post.spellings_of((field,)))
