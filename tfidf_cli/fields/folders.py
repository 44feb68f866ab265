"""Defines the field `folder`, which every file has."""

import os
from pathlib import PurePath

from tfidf_cli.fields.values import folded
from tfidf_cli.readers import InputFile

FOLDER = "folder"


class FolderPath(str):
    """The value of FOLDER where it is a file's folder, and not a column of that name."""

    named = ""  # This is the folder that the user named, which is this one or one above it.

    @classmethod
    def of(cls, file: InputFile) -> "FolderPath":
        path = os.path.dirname(file.id) or "."
        folder = cls(path)
        folder.named = path if file.folder is None else file.folder
        return folder

    def lies_in(self, other: str) -> bool:
        """Says whether this folder is in `other`, which is a path or the names of folders at any depth.

        If the user gave an absolute path, the folders above it only say where the input is kept, so their
        names do not count.
        """
        own_names, wanted = _names(os.path.abspath(self)), _names(other)
        if own_names[: len(path := _names(os.path.abspath(other)))] == path:
            return True
        start = os.path.dirname(os.path.abspath(self.named))
        below = own_names[len(_names(start)) :]
        return bool(wanted) and any(
            names[depth : depth + len(wanted)] == wanted
            for names in (below, () if os.path.isabs(self) else _names(self))
            for depth in range(len(names))
        )


def _names(path: str) -> tuple[str, ...]:
    return tuple(map(folded, PurePath(path).parts))
