"""Hexo: https://hexo.io/docs/front-matter"""

from pathlib import Path

from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import FileTime, Generator, changes_address, has_underscore_prefix
from tfidf_cli.sites.generators.jekyll import POST_FOLDERS
from tfidf_cli.sites.post import Location, Post


class Hexo(Generator):
    name = "Hexo"
    opening, closing = r"(?:---|;;;)?", r"(?:-{3,}|;;;)[ \t]*"
    reads_html_posts = notices_edits_by_time = True

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        """Jekyll's settings file has the same name, and may point to a folder called source too."""
        files = settings.files_in(folder, "_config.yml", "_config.yaml", "_config.json")
        entries = (settings.entries_of(files[0]) or {}) if files else None
        if entries is None or "source" in entries:
            return False
        has_posts = settings.files_in(folder / "source", *POST_FOLDERS)
        return bool(
            has_posts or "source_dir" in entries or '"hexo"' in settings.text_of([folder / "package.json"])
        )

    def read_settings(self) -> None:
        self._settings = self.settings_in(settings.files_in(self.root, "_config.y*ml", "_config.json"))
        self.folders = self.below_root(settings.strings(self._settings.get("source_dir")) or ["source"])
        self.hides_future_posts = self._settings.get("future") is False
        self.ignored = [
            glob for key in ("skip_render", "ignore") for glob in settings.strings(self._settings.get(key))
        ]

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        """Other pages have no tags."""
        return place.parts[0] in POST_FOLDERS and not has_underscore_prefix(Path(*place.parts[1:]))

    def locations(self, field: str) -> list[Location]:
        singular = {"tags": [("tag",)], "categories": [("category",)]}
        return [*super().locations(field), *singular.get(field, [])]

    def objection(self, post: Post, field: str) -> str | None:
        variable = "category" if field == "categories" else field
        if f":{variable}" in str(self._settings.get("permalink")):
            return changes_address(field)
        return super().objection(post, field)

    def dated_by(self, post: Post) -> FileTime:
        """`date` defaults to the file's creation time, and `updated` to its modification time."""
        created = FileTime.NONE if post.entries.get("date") else FileTime.CREATED
        return created | (FileTime.NONE if post.entries.get("updated") else FileTime.MODIFIED)
