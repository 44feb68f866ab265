"""Paths for a result that is handed on, which must not say where on the machine the input is kept."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath

from tfidf_cli.readers.text.characters import printable


def shortest_names(folders: Iterable[PurePath]) -> dict[PurePath, tuple[str, ...]]:
    """The outermost of these folders, each with as few of its last names as tell it from the others."""
    given = set(folders)
    unnamed = {folder for folder in given if given.isdisjoint(folder.parents)}
    names: dict[PurePath, tuple[str, ...]] = {}
    length = 0
    while unnamed:
        length += 1
        ends = Counter(folder.parts[-length:] for folder in unnamed)
        names |= {folder: folder.parts[-length:] for folder in unnamed if ends[folder.parts[-length:]] == 1}
        unnamed -= names.keys()
    return {folder: tuple(name for name in own if name != folder.anchor) for folder, own in names.items()}


def leads_outside(path: str) -> bool:
    """Whether a path names folders above the working folder."""
    return os.path.isabs(path) or os.path.normpath(path).startswith(os.pardir)


class ShortPaths:
    """Makes ids and folders start at the last name of whichever of these paths they lie in."""

    def __init__(self, paths: Iterable[str]) -> None:
        paths = list(paths)
        folders = {path.rstrip(os.sep) for path in paths if os.path.isdir(path)}
        typed = {*folders, *(os.path.dirname(path) for path in paths if not os.path.isdir(path))}
        places = {folder: PurePath(os.path.abspath(folder)) for folder in typed if folder.strip(os.sep)}
        names = shortest_names(places.values())
        self._short = {}
        for folder, place in places.items():
            top = next(each for each in (place, *place.parents) if each in names)
            # Files that lie in one folder need no name for it.
            start = names[top] if folders or len(names) > 1 else ()
            self._short[printable(folder)] = "/".join((*start, *place.relative_to(top).parts))
        self.is_empty = not self._short
        longest_first = sorted(self._short, key=len, reverse=True)
        self._folder = re.compile(rf"(?<!\S)({'|'.join(map(re.escape, longest_first))})([/\\]+|(?!\S))")

    def shortened(self, text: str) -> str:
        """An id, a folder, or a text that lists several."""
        return text if self.is_empty else self._folder.sub(self._replacement, text)

    def _replacement(self, found: re.Match[str]) -> str:
        short, goes_on = self._short[found[1]], bool(found[2])
        return short + "/" * bool(short) if goes_on else short or "."
