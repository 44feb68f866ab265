"""Keywords, search, similarity and summaries for Chinese and English documents.

    >>> import tfidf_cli
    >>> tfidf_cli.keywords("The kiln is hot, so leave the kiln shut.", 1)[0].term
    'kiln'

Imports run one way: cli -> corpus -> a feature -> engine -> statistics -> analysis -> lexicon.
docs/architecture.md has a map of the modules.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tfidf_cli.documents import Problem, TfidfError
from tfidf_cli.version import __version__

if TYPE_CHECKING:
    from tfidf_cli.cli.frames import to_frame
    from tfidf_cli.corpus import Corpus
    from tfidf_cli.extractor import Extractor, keywords
    from tfidf_cli.keyphrases.extraction import Keyword
    from tfidf_cli.options import Options
    from tfidf_cli.sklearn_analyzer import Analyzer
    from tfidf_cli.statistics.corpus_statistics import CorpusStatistics

__all__ = [
    "Analyzer",
    "Corpus",
    "CorpusStatistics",
    "Extractor",
    "Keyword",
    "Options",
    "Problem",
    "TfidfError",
    "__version__",
    "keywords",
    "to_frame",
]

# These are loaded on first use, so that the command can set up NumPy, and workers import only what they run.
_MODULES = {
    "Analyzer": "sklearn_analyzer",
    "Corpus": "corpus",
    "CorpusStatistics": "statistics.corpus_statistics",
    "Extractor": "extractor",
    "Keyword": "keyphrases.extraction",
    "Options": "options",
    "keywords": "extractor",
    "to_frame": "cli.frames",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"tfidf_cli.{_MODULES[name]}"), name)
    return value
