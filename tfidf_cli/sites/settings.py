"""Reads a site's settings without running any of its code."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers import read_text
from tfidf_cli.readers.front_matter.entries import load_entries

_KINDS = {".yml": "yaml", ".yaml": "yaml", ".toml": "toml", ".json": "json"}
_JAVASCRIPT_COMMENT = re.compile(r"(?<!\S)(?://.*|/\*(?s:.*?)(?:\*/|\Z))")


def files_in(folder: Path, *patterns: str) -> list[Path]:
    with suppress(OSError):
        return [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    return []


def data_files(folder: Path, *stems: str) -> list[Path]:
    """The YAML, TOML and JSON files of these names."""
    return [path for path in files_in(folder, *(f"{stem}.*" for stem in stems)) if path.suffix in _KINDS]


def text_of(paths: Iterable[Path]) -> str:
    texts = []
    for path in paths:
        with suppress(TfidfError):
            texts.append(read_text(path) if path.is_file() else "")
    return "\n".join(texts)


def entries_of(path: Path) -> dict[str, Any] | None:
    """None if the file has a syntax error."""
    text = text_of([path])
    return load_entries(text, _KINDS[path.suffix]) if re.search(r"(?m)^[ \t]*[^#\s-]", text) else {}


def code_of(paths: Iterable[Path]) -> str:
    """JavaScript without its comments, in which templates show settings that are not in force."""
    return _JAVASCRIPT_COMMENT.sub("", text_of(paths))


def strings_set_to(name: str, code: str) -> list[str]:
    """The strings that JavaScript plainly gives to a property, as in `input: "src"`."""
    return re.findall(rf"""\b{name}["']?\s*[:(]\s*["'`]([^"'`\n]*)""", code)


def strings(value: Any) -> tuple[str, ...]:
    """A setting that may be one string or several."""
    return tuple(
        item for item in (value if isinstance(value, list | tuple) else [value]) if isinstance(item, str)
    )


def mentions_key(value: Any, key: str) -> bool:
    """Whether a table has this key, at any depth."""
    if isinstance(value, dict):
        return any(name.lower() == key.lower() or mentions_key(item, key) for name, item in value.items())
    return isinstance(value, list) and any(mentions_key(item, key) for item in value)
