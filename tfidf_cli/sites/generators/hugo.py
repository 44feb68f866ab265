"""Hugo: https://gohugo.io/content-management/"""

import re
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import FileTime, Generator, replaces_inherited
from tfidf_cli.sites.post import Location, Post, value_at

_PAGE_SUFFIXES = (".md", ".markdown", ".html")


class Hugo(Generator):
    name = "Hugo"
    opening, closing = r"\s*(?:(?:---|\+\+\+).*)?", r"(?:---|\+\+\+)[ \t]*|"
    new_front_matter = ""
    reads_html_posts = True

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        if settings.data_files(folder, "hugo", "config/_default/*"):
            return True
        # Many other programs have a file called config.toml or config.yaml.
        files = settings.data_files(folder, "config")
        text = settings.text_of(files)
        has_own_key = "contentDir" in text or (
            re.search("baseURL|baseurl", text) and (folder / "content").is_dir()
        )
        return bool(files and (has_own_key or settings.files_in(folder, "archetypes", "layouts")))

    def read_settings(self) -> None:
        files = settings.data_files(self.root, "hugo") or settings.data_files(self.root, "config")
        entries = self.settings_in(files)
        for path in settings.data_files(self.root, "config/_default/*"):
            own = self.settings_in([path])
            entries |= own if path.stem in ("hugo", "config") else {path.stem: own}
        self._settings = _in_lower_case(entries)
        self.hides_future_posts = self._settings.get("buildfuture") is not True
        self._section_cascades = cache(self._cascades_in)
        self._found_pages: dict[tuple[Path, str], list[Path]] = {}
        tables = [self._settings, *_tables(self._settings.get("languages"))]
        names = [name for table in tables for name in settings.strings(table.get("contentdir"))]
        for module in _tables([self._settings.get("module")]):
            mounts = _tables(module.get("mounts"))
            names += [
                str(each.get("source")) for each in mounts if str(each.get("target")).startswith("content")
            ]
        self.folders = self.below_root(names if "contentdir" in self._settings else [*names, "content"])

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        for pattern in settings.strings(self._settings.get("ignorefiles")):
            with suppress(re.error):
                if re.search(pattern, path.as_posix()):
                    return False
        # _index.md is a section's list page. Beside or below an index.md, other files are its resources.
        bundles = [each for each in path.parents[: len(place.parts) - 1] if self._pages(each, "index")]
        name = path.name.partition(".")[0]
        return name != "_index" and (not bundles or (bundles == [path.parent] and name == "index"))

    def _pages(self, folder: Path, name: str) -> list[Path]:
        """A translation has its language in its name, as index.fr.md does. Each folder is listed once."""
        if (folder, name) not in self._found_pages:
            found = settings.files_in(folder, f"{name}.*")
            self._found_pages[folder, name] = [page for page in found if page.suffix in _PAGE_SUFFIXES]
        return self._found_pages[folder, name]

    def locations(self, field: str) -> list[Location]:
        return [*super().locations(field), ("params", field)]

    def location_in(self, post: Post, field: str) -> Location | None:
        """Keys may be in any case, and `params.tags` overrides `tags` even if it is empty."""
        return next((own for each in self.locations(field)[::-1] for own in post.spellings_of(each)), None)

    def objection(self, post: Post, field: str) -> str | None:
        taxonomies = self._settings.get("taxonomies")
        if field == "tags" and isinstance(taxonomies, dict) and "tags" not in taxonomies.values():
            return "the site's taxonomies do not include 'tags'; name one of them with --tag-field"
        if not self.location_in(post, field) and settings.mentions_key(self._cascades(post.path), field):
            return replaces_inherited(field)
        return super().objection(post, field)

    def _cascades(self, path: Path) -> list[Any]:
        folders = (folder for folder in reversed(path.parents) if self.place_of(folder) is not None)
        return [
            self._settings.get("cascade"),
            *(own for each in folders for own in self._section_cascades(each)),
        ]

    def _cascades_in(self, folder: Path) -> list[Any]:
        sections = (Post(page, settings.text_of([page])) for page in self._pages(folder, "_index"))
        return [_in_lower_case(section.entries).get("cascade") for section in sections]

    def inherited(self, path: Path) -> list[Any]:
        """A cascade is a table or a list of them, and each may be aimed at some paths."""
        address = "/" + self.path_of(path.parent if path.stem == "index" else path.with_suffix("")).lower()

        def applies(table: dict[str, Any]) -> bool:
            target = table.get("target") or table.get("_target")
            pattern, kind = (str(value_at(target, (key,)) or "*").lower() for key in ("path", "kind"))
            # A pattern may list several between braces.
            patterns = pattern[1:-1].split(",") if pattern.startswith("{") else [pattern]
            return ("page" in kind or kind == "*") and any(fnmatchcase(address, each) for each in patterns)

        listed = (each if isinstance(each, list) else [each] for each in self._cascades(path))
        return [table for own in listed for table in map(_in_lower_case, _tables(own)) if applies(table)]

    def dated_by(self, post: Post) -> FileTime:
        uses_file = ":filemodtime" in str(self._settings.get("frontmatter")).lower()
        return FileTime.MODIFIED if uses_file else FileTime.NONE


def _tables(value: Any) -> list[dict[str, Any]]:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [item for item in items if isinstance(item, dict)]


def _in_lower_case(value: Any) -> Any:
    """Hugo ignores the case of its settings' keys."""
    return (
        {key.lower(): _in_lower_case(item) for key, item in value.items()}
        if isinstance(value, dict)
        else value
    )
