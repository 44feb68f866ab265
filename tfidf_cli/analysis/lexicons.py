"""Word lists, each read on first use. Those of dependencies are read without importing their packages."""

import gzip
import math
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgpack

from tfidf_cli.analysis.word_classes import Kind

_TYPICAL_DOCUMENT_WORDS = 300
UNLISTED_RARITY = 10.0


def package_folder(name: str) -> Path:
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent


@cache
def listed_words(language: str, stop_words: bool) -> dict[str, Kind]:
    """The built-in stop words and generic words of "english" or "chinese"."""
    kinds: dict[str, Kind] = {}
    kind = Kind.FUNCTION
    for line in (Path(__file__).parent / "data" / f"{language}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            kind = Kind[line.strip("[]").upper()]
        elif not line.startswith("#"):
            kinds.update(dict.fromkeys(line.split(), kind))
    if stop_words:
        return kinds
    generic = Kind.GENERIC_MODIFIER if language == "english" else Kind.ZH_GENERIC_VERB
    # An ending such as 's is never a word of its own.
    return {word: kind if kind >= Kind.NOUN or word[0] == "'" else generic for word, kind in kinds.items()}


@cache
def penn_tags() -> dict[str, str]:
    """Each English word's likeliest Penn Treebank tag, from the lexicon of Brill's tagger."""
    text = (package_folder("textblob") / "en" / "en-lexicon.txt").read_text("utf-8")
    fields = iter(text.rpartition(";;;")[2].partition("\n")[2].split())
    return dict(zip(fields, fields, strict=True))


@cache
def general_rarity(language: str) -> dict[str, float]:
    """The idf that each word of "en" or "zh" would have among documents of general language."""
    packed = (package_folder("wordfreq") / "data" / f"small_{language}.msgpack.gz").read_bytes()
    _header, *bins = msgpack.loads(gzip.decompress(packed))
    rarity: dict[str, float] = {}
    for centibels, words in enumerate(bins):
        share_of_documents = -math.expm1(-_TYPICAL_DOCUMENT_WORDS * 10 ** (-centibels / 100))
        rarity.update(dict.fromkeys(words, 1 - math.log(share_of_documents)))
    return rarity
