"""The version of this tool, and of everything that decides what a document's analysis is."""

import hashlib
import unicodedata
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
    from importlib.metadata import distributions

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
    for name in _DISTRIBUTIONS:
        versions[name] = next((found.version for found in distributions(name=name)), "none")
    return versions
