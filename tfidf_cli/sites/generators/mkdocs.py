"""MkDocs, with the tags plugin of Material: https://squidfunk.github.io/mkdocs-material/plugins/tags/"""

from pathlib import Path

from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import Generator
from tfidf_cli.sites.post import Location, value_at


class MkDocs(Generator):
    name = "MkDocs"
    closing = r"(?:---|\.\.\.)[ \t]*"

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        return bool(settings.files_in(folder, "mkdocs.y*ml"))

    def read_settings(self) -> None:
        entries = self.settings_in(settings.files_in(self.root, "mkdocs.y*ml"))
        self.folders = self.below_root(settings.strings(entries.get("docs_dir")) or ["docs"])
        lines = str(entries.get("exclude_docs") or "").split("\n")
        self.ignored = [glob for line in lines if (glob := line.partition("#")[0].strip().lstrip("/"))]
        plugins = entries.get("plugins")
        listed = plugins if isinstance(plugins, list) else [plugins]
        options = next(filter(None, (value_at(each, ("tags",)) for each in listed)), None)
        # A tag outside this list stops the build.
        self._allowed = settings.strings(value_at(options, ("tags_allowed",)))
        self._key = value_at(options, ("tags_name_property",)) or "tags"

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        return place.parts[0] != "templates" and path.suffix != ".mdx"

    def locations(self, field: str) -> list[Location]:
        return super().locations(str(self._key) if field == "tags" else field)

    def spelling(self, tag: str) -> str | None:
        return None if self._allowed and tag not in self._allowed else super().spelling(tag)
