"""Where static site generators keep their posts."""

import os
from collections.abc import Iterable
from glob import glob
from pathlib import Path

JEKYLL, HEXO = "Jekyll", "Hexo"
_POST_FOLDERS = ("_posts", "_drafts")
# The names of a settings file, and the folders beside it that hold the posts.
_LAYOUTS = (
    (("_config.y*ml",), [pattern for name in _POST_FOLDERS for pattern in (name, os.path.join("*", name))]),
    (("hugo.*", "config.*", "zola.toml", os.path.join("config", "_default")), ["content"]),
)


def content_folders(path: str) -> list[str]:
    """A site's root also holds a README, themes and built pages, which must not be tagged."""

    def found(patterns: Iterable[str]) -> list[str]:
        return [name for pattern in patterns for name in sorted(glob(pattern, root_dir=path))]

    for settings, folders in _LAYOUTS if os.path.isdir(path) else ():
        if found(settings) and (names := found(folders)):
            return [name if path in (".", "./") else os.path.join(path, name) for name in names]
    return [path]


def generator_of(post: str) -> str | None:
    folders = Path(post).absolute().parts
    place = next((place for place, name in enumerate(folders) if name in _POST_FOLDERS), None)
    return None if place is None else HEXO if folders[place - 1] == "source" else JEKYLL
