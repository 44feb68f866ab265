"""The questions that each generator answers, with the answers that most of them share."""

import os
import re
from collections.abc import Iterable, Sequence
from enum import Flag, auto
from pathlib import Path
from typing import Any

from tfidf_cli.readers.discovery import matches
from tfidf_cli.sites import settings
from tfidf_cli.sites.post import Location, Post
from tfidf_cli.sites.tag_values import split

DATE_IN_NAME = re.compile(r"\d{4}-\d\d-\d\d")
# Files that describe a project. Only in a folder that is kept for content are they content.
PROJECT_NOTE = re.compile(
    r"(?i)(?:readme|change(?:log|s)|licen[cs]e|copying|contribut(?:ing|ors)|code[_-]of[_-]conduct)"
    r"(?:[._-][a-z]{2}(?:[_-][a-z]{2,4})?)?|(?-i:AUTHORS|HISTORY|NOTICE|SECURITY|SUPPORT)"
)


class FileTime(Flag):
    """The times of a file from which a generator takes a post's date."""

    NONE = 0
    CREATED = auto()
    MODIFIED = auto()


class Generator:
    """One site of one generator."""

    name: str
    # The front matter that it reads, as a pattern for the opening line and one for the closing line.
    opening, closing = r"---[ \t]*", r"---[ \t]*"
    new_front_matter = "yaml"  # for a post that has none; "" leaves the choice to the site's other posts
    reads_html_posts = False
    splits_at_spaces = False
    writes_strings = False  # whether several tags may be written as one string
    notices_edits_by_time = False  # whether it rebuilds a post only if the file's modification time differs
    hides_future_posts = False  # whether a post waits for its date
    paths_start_at_root = (
        False  # whether templates know a file by its path from the root, not the content folder
    )

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folders: Sequence[Path] = [root]  # where it looks for content
        self.ignored: Sequence[str] = ()  # globs, from the folder that a file is found in
        self.faulty_settings: list[str] = []
        self.read_settings()

    @classmethod
    def is_at(cls, folder: Path) -> bool:
        """Whether this folder is the root of such a site."""
        raise NotImplementedError

    def read_settings(self) -> None:
        """Sets `folders`, `ignored`, and whatever else the site's settings decide."""

    def settings_in(self, paths: Iterable[Path]) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for path in paths:
            if (own := settings.entries_of(path)) is None:
                self.faulty_settings.append(path.name)
            entries = (own or {}) | entries
        return entries

    def below_root(self, names: Iterable[str]) -> list[Path]:
        return [Path(os.path.normpath(self.root / name)) for name in names]

    # Which files are posts

    def place_of(self, path: Path) -> Path | None:
        """A file's path from the content folder that it is in."""
        return next((path.relative_to(each) for each in self.folders if path.is_relative_to(each)), None)

    def is_post(self, path: Path) -> bool:
        place = self.place_of(path)
        if place is None or (self.root in self.folders and PROJECT_NOTE.fullmatch(path.stem)):
            return False
        return not matches(self.ignored, place.as_posix()) and self.is_named_as_post(path, place)

    def is_named_as_post(self, path: Path, place: Path) -> bool:
        return True

    def path_of(self, path: Path) -> str:
        """A post's file, as the generator's templates know it."""
        place = None if self.paths_start_at_root else self.place_of(path)
        return Path(place or os.path.relpath(path, self.root)).as_posix()

    def inherited(self, path: Path) -> list[Any]:
        """The tables of defaults that the site gives a post. Later ones override earlier ones."""
        return []

    # How it reads tags

    def locations(self, field: str) -> list[Location]:
        """Where it looks for a field, in order. New tags go to the first, unless a post has another."""
        return [tuple(field.split(".", 1))]

    def location_in(self, post: Post, field: str) -> Location | None:
        return first_with_tags(post, filter(post.has, self.locations(field)))

    def tags_at(self, post: Post, location: Location) -> list[str]:
        """Most generators never split a string, so `a, b` is one tag."""
        return split([post.value_at(location)])

    def tags_of(self, post: Post, field: str) -> list[str] | None:
        """None if the post lacks the field."""
        location = self.location_in(post, field)
        return None if location is None else self.tags_at(post, location)

    # How a tag must be written

    def spelling(self, tag: str) -> str | None:
        """The tag as the site can take it, if it can. One without a letter or digit would have no address."""
        return tag if any(map(str.isalnum, tag)) else None

    def objection(self, post: Post, field: str) -> str | None:
        """Why adding tags to this post would be useless or unsafe, if it would."""
        if self.faulty_settings:
            return f"{self.faulty_settings[0]} has a syntax error, so what {self.name} reads is not known"
        if not self.is_post(post.path):
            return f"{self.name} does not take it for a post"
        if post.front_matter and not self.reads_front_matter(post):
            return f"{self.name} does not read front matter of this form"
        return None

    def reads_front_matter(self, post: Post) -> bool:
        assert post.front_matter
        kind, start, end, body = post.front_matter
        opening, closing = post.text[:start].lstrip("\ufeff"), post.text[end:body]
        return kind != "header" and all(
            re.fullmatch(pattern, line.rstrip("\r\n"))
            for pattern, line in ((self.opening, opening), (self.closing, closing))
        )

    def dated_by(self, post: Post) -> FileTime:
        return FileTime.NONE


def first_with_tags(post: Post, locations: Iterable[Location]) -> Location | None:
    """The first location that holds tags, or failing that the first one."""
    return min(locations, key=lambda location: not split(post.value_at(location)), default=None)


def has_underscore_prefix(place: Path) -> bool:
    """Several generators pass over a file if its name, or that of a folder above it, starts with `_`."""
    return any(part.startswith("_") for part in place.parts)


def replaces_inherited(field: str) -> str:
    return f"it may inherit {field!r} from the site's settings, and its own would replace those"


def changes_address(field: str) -> str:
    return f"its address is made from {field!r}, and would change"
