"""Obsidian: https://help.obsidian.md/tags"""

import re
from pathlib import Path

from tfidf_cli.sites import settings
from tfidf_cli.sites.generator import FileTime, Generator
from tfidf_cli.sites.post import Location, Post
from tfidf_cli.sites.tag_values import split

_TAG = r"(?!\d+(?![\w/-]))[\w/-]+"  # it cannot be all digits
# Code, comments and links are matched first, so that a # inside them is passed over.
_INLINE_TAG = re.compile(
    r"^[ >]*+(```++|~~~++)(?s:.*?)(?:^[ >]*+\1|\Z)|`[^`\n]*+`"
    r"|%%(?s:.*?)(?:%%|\Z)|\[\[[^\[\]\n]*+\]\]|<[^<>\n]*+>"
    rf"|(?<!\S)#({_TAG})",
    re.M,
)


class Obsidian(Generator):
    name = "Obsidian"

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        return bool(settings.files_in(folder, ".obsidian"))

    def read_settings(self) -> None:
        """A tag that was given to a template would be copied into each new note."""
        folder = self.root / ".obsidian"
        excluded = self.settings_in(settings.files_in(folder, "app.json")).get("userIgnoreFilters")
        templates = self.settings_in(settings.files_in(folder, "templates.json")).get("folder")
        self.ignored = [
            "*.excalidraw.md",
            *filter(None, settings.strings(excluded) + settings.strings(templates)),
        ]

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        return path.suffix == ".md"

    def tags_at(self, post: Post, location: Location) -> list[str]:
        value = post.value_at(location)
        tags = re.findall(r"[^\s,]+", value) if isinstance(value, str) else split(value)
        return [tag.removeprefix("#") for tag in tags]

    def tags_of(self, post: Post, field: str) -> list[str] | None:
        listed = super().tags_of(post, field)
        body = post.text[post.front_matter.body :] if post.front_matter else post.text
        inline = [tag for _, tag in _INLINE_TAG.findall(body) if tag] if field == "tags" else []
        return list(dict.fromkeys([*(listed or ()), *inline])) if inline else listed

    def spelling(self, tag: str) -> str | None:
        """C++ is dropped, because without its signs it would name another language."""
        joined = re.sub(r"(?<=\w)[\s.·&]+(?=\w)", "-", re.sub("['’]", "", tag))
        return joined if re.fullmatch(_TAG, joined) else None

    def dated_by(self, post: Post) -> FileTime:
        """Notes have no other dates than their files' times. Syncing needs the modification time to move."""
        return FileTime.CREATED
