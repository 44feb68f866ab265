"""Docusaurus: https://docusaurus.io/docs/blog"""

import re
from pathlib import Path

from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import FileTime, Generator, has_underscore_prefix
from tfidf_cli.sites.post import Post

_DATE_IN_PATH = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?")


class Docusaurus(Generator):
    name = "Docusaurus"
    paths_start_at_root = True

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        return bool(settings.files_in(folder, "docusaurus.config.*"))

    def read_settings(self) -> None:
        code = settings.code_of(settings.files_in(self.root, "docusaurus.config.*"))
        named = [path for path in settings.strings_set_to("path", code) if not path.startswith(("/", "src"))]
        translated = settings.files_in(self.root, "i18n/*/docusaurus-plugin-content-[bd]*")
        self.folders = [*self.below_root([*named, "blog", "docs", "versioned_docs"]), *translated]
        # With this setting, a tag that tags.yml does not define stops the build.
        is_strict = "throw" in settings.strings_set_to("onInlineTags", code)
        files = [path for folder in self.folders for path in settings.files_in(folder, "tags.yml")]
        self._defined = [list(self.settings_in([path])) for path in files] if is_strict else []

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        return not has_underscore_prefix(place)

    def spelling(self, tag: str) -> str | None:
        return super().spelling(tag) if all(tag in defined for defined in self._defined) else None

    def dated_by(self, post: Post) -> FileTime:
        """A post without a date takes that of its first commit, or else the file's creation time."""
        is_dated = post.entries.get("date") or _DATE_IN_PATH.search(str(self.place_of(post.path)))
        return FileTime.NONE if is_dated else FileTime.CREATED
