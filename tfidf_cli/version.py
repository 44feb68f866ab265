"""The version of this tool, and of everything else that decides what the analysis of a document is."""

import hashlib
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

__version__ = "0.3.0"

# A lexicon is made by this code and from these packages.
_LEXICON_CODE = (
    "columns.py",
    "documents.py",
    "lexicon/*.py",
    "analysis/languages/**/*.py",
    "analysis/languages/**/*.txt",
)
_LEXICON_PACKAGES = ("jieba", "nltk", "pystemmer", "rjieba", "simplemma", "textblob", "wordfreq")
# What the cache holds depends on these as well.
_CACHE_CODE = (
    "readers/**/*.py",
    "analysis/**/*.py",
    "passages/*.py",
    "statistics/*.py",
    "search/**/*.py",
    "vectors/lsa.py",
)
_CACHE_PACKAGES = (
    "chardet",
    "firecrawl-anydoc",
    "lxml",
    "opencc",
    "pypdfium2",
    "pyromark",
    "pysubs2",
    "pyyaml",
    "regex",
    "selectolax",
    "trafilatura",
)


@cache
def environment() -> dict[str, str]:
    """Cached records and those of remote workers are used only where this is the same."""
    code = digest_of_code((*_LEXICON_CODE, *_CACHE_CODE))
    return {"tfidf-cli": f"{__version__}+{code}"} | _versions_of((*_LEXICON_PACKAGES, *_CACHE_PACKAGES))


@cache
def lexicon_version() -> str:
    """A stored lexicon is used only where this is the same."""
    inputs = digest_of_code(_LEXICON_CODE), _versions_of(_LEXICON_PACKAGES)
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]


def digest_of_code(patterns: Iterable[str]) -> str:
    """A short hash of this package's files that match the patterns. It is the same on every system."""
    digest = hashlib.sha256()
    for pattern in patterns:
        for path in sorted(Path(__file__).parent.glob(pattern), key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]


def _versions_of(packages: Iterable[str]) -> dict[str, str]:
    from importlib.metadata import distributions

    versions = {
        name: next((found.version for found in distributions(name=name)), "none") for name in packages
    }
    return {"Unicode": unicodedata.unidata_version} | versions
