"""The library's handle on a statistics file."""

import os
from collections.abc import Sequence

from tfidf_cli.analysis.settings import check_choice
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath
from tfidf_cli.index import statistics_file
from tfidf_cli.index.named_statistics import NamedStatistics, merge
from tfidf_cli.index.overview import Overview, overview, word_frequencies
from tfidf_cli.ranking.formulas import IDF, idf_of
from tfidf_cli.ranking.settings import DEFAULT_IDF


class CorpusStatistics:
    """From `Corpus.statistics()`, `load` or `merge`. Pass it as `stats=` to score new documents."""

    def __init__(self, named: NamedStatistics) -> None:
        self.named = named

    @classmethod
    def load(cls, path: FilePath) -> "CorpusStatistics":
        return cls(statistics_file.load(path))

    @classmethod
    def merge(cls, paths: Sequence[FilePath]) -> "CorpusStatistics":
        if not paths or len(set(map(os.path.realpath, paths))) < len(paths):
            raise TfidfError(
                "merge takes one or more files, each once: a repeat would count its documents twice"
            )
        return cls(merge((os.fspath(path), statistics_file.load(path)) for path in paths))

    def save(self, path: FilePath, replace: bool = False) -> None:
        """Statistics of other paths are overwritten only with `replace`; other files never are."""
        statistics_file.check_replaceable(path, self.named.paths, replace)
        statistics_file.save(self.named, path)

    def overview(self, top_k: int = 10) -> Overview:
        return overview(self.named, top_k)

    def idf_text(self, idf: str = DEFAULT_IDF) -> str:
        """For `jieba.analyse.set_idf_path` and `idf_file=`."""
        check_choice("idf", idf, tuple(IDF))
        words, df = word_frequencies(self.named)
        values = idf_of(idf, sum(part.documents for part in self.named.parts.values()), df)
        return "".join(f"{word} {value:.9f}\n" for word, value in zip(words, values.tolist(), strict=True))
