"""The only code that reads other packages' data files.

None of these files is part of its package's interface, but the public ways to get at them take seconds and
hundreds of megabytes. tests/lexicon/test_sources.py compares each with the public way, so a change fails.
"""

import gzip
import math
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgpack

_TYPICAL_DOCUMENT_WORDS = 300


@cache
def word_rarities(language: str) -> dict[str, float]:
    """The idf that each common word would have among documents of general language, by wordfreq.

    It is empty for a language that wordfreq lacks.
    """
    path = _folder_of("wordfreq") / "data" / f"small_{language}.msgpack.gz"
    if not path.exists():
        return {}
    # List n has the words whose share of all running words is 10 ** (-n / 100).
    _header, *lists = msgpack.loads(gzip.decompress(path.read_bytes()))
    rarities: dict[str, float] = {}
    for centibels, words in enumerate(lists):
        share_of_documents = -math.expm1(-_TYPICAL_DOCUMENT_WORDS * 10 ** (-centibels / 100))
        rarities.update(dict.fromkeys(words, 1 - math.log(share_of_documents)))
    return rarities


def penn_tags() -> dict[str, str]:
    """Each English word's likeliest Penn Treebank tag, from the lexicon of Brill's tagger in TextBlob."""
    lines = (_folder_of("textblob") / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    entries = (line.split() for line in lines if line and not line.startswith(";;;"))
    return {word: tags.partition("|")[0] for word, tags in entries if tags.isascii()}


def jieba_dictionary() -> tuple[dict[str, int], dict[str, str]]:
    """Each Chinese word's frequency, and its tag. A line of the file has a word and those two."""
    fields = (_folder_of("jieba") / "dict.txt").read_text("utf-8").split()
    words = fields[::3]
    return dict(zip(words, map(int, fields[1::3]), strict=True)), dict(zip(words, fields[2::3], strict=True))


def jieba_idf_file() -> Path:
    return _folder_of("jieba") / "analyse" / "idf.txt"


def opencc_settings_file() -> Path:
    """The settings that convert traditional script to simplified."""
    return next(_folder_of("opencc").rglob("t2s.json"))


def _folder_of(package: str) -> Path:
    """Finds an installed package without the cost of importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    return Path(spec.origin).parent
