"""The version of this tool, and of everything that decides what a document's analysis is."""

import hashlib
import os
import sys
import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path

__version__ = "0.2.0"

_DISTRIBUTIONS = (
    *("chardet", "firecrawl-anydoc", "lxml", "pypdfium2", "pyromark", "pysubs2", "pyyaml", "selectolax"),
    "trafilatura",
    *("jieba", "nltk", "opencc", "pystemmer", "regex", "rjieba", "simplemma", "textblob", "wordfreq"),
)


@cache
def environment() -> dict[str, str]:
    """Cached records and those of remote workers are used only where this is the same."""
    package = Path(__file__).parent
    code = hashlib.sha256()
    for pattern in (
        "documents.py",
        "readers/**/*.py",
        "analysis/**/*.py",
        "analysis/**/*.txt",
        "search/*.py",
        "vectors/lsa.py",
    ):
        for path in sorted(package.glob(pattern)):
            code.update(path.read_bytes().replace(b"\r\n", b"\n"))
    versions = {"tfidf-cli": f"{__version__}+{code.hexdigest()[:8]}", "Unicode": unicodedata.unidata_version}
    in_folders = _versions_in_folder_names()
    return versions | {name: in_folders.get(name) or _stated_version(name) for name in _DISTRIBUTIONS}


def _versions_in_folder_names() -> dict[str, str]:
    """A wheel installs NAME-VERSION.dist-info. importlib.metadata would add 35 ms to every run."""
    versions: dict[str, str] = {}
    for folder in sys.path:
        with suppress(OSError):
            for entry in os.listdir(folder or "."):
                if entry.endswith(".dist-info"):
                    name, _, version = entry.removesuffix(".dist-info").rpartition("-")
                    versions.setdefault(name.lower().replace("_", "-"), version)
    return versions


def _stated_version(name: str) -> str:
    from importlib.metadata import distributions

    return next((found.version for found in distributions(name=name)), "none")
