"""Jekyll: https://jekyllrb.com/docs/posts/"""

import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import (
    DATE_IN_NAME,
    FileTime,
    Generator,
    changes_address,
    replaces_inherited,
)
from tfidf_cli.sites.post import Location, Post, value_at

POST_FOLDERS = ("_posts", "_drafts")
_POST_NAME = re.compile(r"\d{2,4}-\d\d?-\d\d?-")
_NEVER_READ = ("vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/", "gemfiles")


class Jekyll(Generator):
    name = "Jekyll"
    closing = r"(?:---|\.\.\.)[ \t]*"
    reads_html_posts = splits_at_spaces = writes_strings = True

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        return bool(settings.data_files(folder, "_config"))

    def read_settings(self) -> None:
        files = [path for path in settings.data_files(self.root, "_config") if path.stem == "_config"]
        self._settings = self.settings_in(files)
        self.folders = self.below_root(settings.strings(self._settings.get("source")) or ["."])
        self.hides_future_posts = self._settings.get("future") is not True

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        """Posts may be in any folder called _posts, unless it is below another whose name starts with `_`."""
        special = [part for part in place.parts if part.startswith("_")]
        is_dated = special == ["_posts"] and bool(_POST_NAME.match(path.name))
        return (is_dated or special == ["_drafts"]) and not self._is_excluded(place)

    def _is_excluded(self, place: Path) -> bool:
        patterns = (
            each.lstrip("/") for each in (*_NEVER_READ, *settings.strings(self._settings.get("exclude")))
        )
        return any(fnmatchcase(place.as_posix(), f"{pattern}*") for pattern in patterns if pattern)

    def inherited(self, path: Path) -> list[Any]:
        defaults, place = self._settings.get("defaults"), self.path_of(path)

        def applies(default: Any) -> bool:
            folder = str(value_at(default, ("scope", "path")) or "").strip("/")
            is_inside = not folder or fnmatchcase(place, folder) or fnmatchcase(place, f"{folder}/*")
            return is_inside and value_at(default, ("scope", "type")) in (None, "posts")

        listed = defaults if isinstance(defaults, list) else []
        return [value_at(default, ("values",)) for default in listed if applies(default)]

    def location_in(self, post: Post, field: str) -> Location | None:
        """Where a post has both, Jekyll reads `tag` and ignores `tags`."""
        if field == "tags" and post.entries.get("tag") not in (None, False):
            return ("tag",)
        return super().location_in(post, field)

    def tags_at(self, post: Post, location: Location) -> list[str]:
        value = post.value_at(location)
        is_split = isinstance(value, str) and location in (("tags",), ("categories",))
        return value.split() if is_split else super().tags_at(post, location)

    def objection(self, post: Post, field: str) -> str | None:
        permalink = str(self._settings.get("permalink", "date"))
        defaults = self._settings.get("defaults")
        if settings.mentions_key(defaults, "permalink") and ":categories" in str(defaults):
            permalink = ":categories"
        permalink = str(post.entries.get("permalink") or permalink)
        # Each of the built-in styles, which are single words, starts with the categories.
        if field in ("category", "categories") and (permalink.isalpha() or "categories" in permalink):
            return changes_address(field)
        inherited = ("tag", "tags") if field == "tags" else (field,)
        if not self.tags_of(post, field) and any(settings.mentions_key(defaults, key) for key in inherited):
            return replaces_inherited(field)
        return super().objection(post, field) if not self._is_other_page(post) else None

    def _is_other_page(self, post: Post) -> bool:
        """A page or a collection's document, which the user has named. Without front matter it is only
        copied, and giving it some would move it to another address."""
        is_among_posts = any(part in POST_FOLDERS for part in post.path.parts)
        return not is_among_posts and bool(post.front_matter) and self.reads_front_matter(post)

    def dated_by(self, post: Post) -> FileTime:
        is_dated = post.entries.get("date") or DATE_IN_NAME.match(post.path.name)
        return FileTime.NONE if is_dated else FileTime.MODIFIED
