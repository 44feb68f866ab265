"""Names for the page that give away neither the folders above the input nor what was ruled out."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import takewhile
from pathlib import PurePath

from tfidf_cli.fields.folders import FOLDER
from tfidf_cli.fields.where.condition import Condition
from tfidf_cli.readers import InputFile
from tfidf_cli.readers.short_paths import ShortPaths, shortest_names
from tfidf_cli.report.content import Label

_PATHS_NAMED = 3


def corpus_name(paths: Sequence[str]) -> str:
    """The inputs' own names if they are few, and else that of their folder. It may be empty."""
    places = [PurePath(os.path.abspath(path)) for path in dict.fromkeys(paths) if path != "-"]
    if len(places) > _PATHS_NAMED:
        places = [PurePath(*_shared(place.parts for place in places))]
    home = PurePath(os.path.expanduser("~"))
    shown = (place for place in places if not home.is_relative_to(place))
    return ", ".join(dict.fromkeys(place.stem if os.path.isfile(place) else place.name for place in shown))


def labels_of(
    ids: Sequence[str], texts: Sequence[str], paths: Sequence[str], files: Sequence[InputFile]
) -> list[Label]:
    """A link is the document's id. A row's number, or an id that repeats, would lead to another document
    once rows are added, so a digest of the text stands for it."""
    relative = _relative_files(paths, files)
    found = [_located(document_id, relative) for document_id in ids]
    used = {file for file, _ in found if file}
    shared = len(_shared(file[:-1] for file in used))
    is_numbered = not paths and list(ids) == list(map(str, range(len(ids))))  # a program's bare texts
    names = ["/".join(file) + rest for file, rest in found]
    repeats, taken = Counter(names), Counter[str]()
    labels = []
    for (file, rest), name, text in zip(found, names, texts, strict=True):
        kind = "place" if is_numbered or (file and rest) else "file" if file else "row"
        link = name
        if kind == "place" or repeats[name] > 1 or not name:
            link = "~" + sha256(text.encode(errors="replace")).hexdigest()[:10]
        taken[link] += 1
        shown = "/".join(file[shared:]) + rest
        labels.append(Label(shown, link if taken[link] == 1 else f"{link}~{taken[link]}", kind))
    return labels


def _shared(paths: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    """The parts that all of the paths start with."""
    return tuple(
        parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))
    )


def _relative_files(paths: Sequence[str], files: Sequence[InputFile]) -> dict[str, tuple[str, ...]]:
    """Each file's path by its id. It starts from the named paths, so that a new file changes no other's."""
    named = [PurePath(os.path.abspath(path)) for path in dict.fromkeys(paths) if path != "-"]
    names = shortest_names(place if os.path.isdir(place) else place.parent for place in named)
    relative: dict[str, tuple[str, ...]] = {}
    for file in files:
        if file.path:
            place = PurePath(os.path.abspath(file.path))
            top = next(each for each in place.parents if each in names)
            relative[file.id] = (*(names[top] if len(names) > 1 else ()), *place.relative_to(top).parts)
        else:
            relative[file.id] = (file.id,)
    return relative


def conditions_shown(where: Sequence[str], paths: ShortPaths) -> list[str]:
    """What `!=` rules out is just what the page must not name."""
    shown = []
    for condition in map(Condition, where):
        value = "…" if condition.excludes and condition.value else paths.shortened(condition.value)
        if os.path.isabs(value) and condition.field == FOLDER:
            value = PurePath(value).name
        shown.append(f"{condition.field}{condition.operator}{value}")
    return shown


def _located(document_id: str, relative: dict[str, tuple[str, ...]]) -> tuple[tuple[str, ...], str]:
    """A document's file, and the rest of its id, such as ":12". A row with its own id has no file."""
    file = document_id
    while file and file not in relative:
        file = file.rpartition(":")[0]
    return relative.get(file, ()), document_id[len(file) :]
