"""This tool's analysis as a callable for scikit-learn."""

from typing import Unpack

import numpy as np

from tfidf_cli.analysis.analyzer import analyse
from tfidf_cli.analysis.records import Batch
from tfidf_cli.documents import Source
from tfidf_cli.pipeline.options import Options, resolve
from tfidf_cli.readers import parse


class Analyzer:
    """For `TfidfVectorizer(analyzer=Analyzer())`. It pickles with the contents of its word lists."""

    def __init__(self, **options: Unpack[Options]) -> None:
        settings = resolve(options)
        self._reading, self._analysis = settings.reading, settings.analysis
        self._phrases = settings.phrases_in_vectors

    def __call__(self, text: str) -> list[str]:
        """The terms of the text's vector in their normal forms, each as often as it occurs."""
        batch = Batch(analyse([parse(Source("", "row", text), self._reading)], self._analysis))
        words, table = batch.words, batch.candidates
        content, phrase = words["content"], (table["word"] < 0) & self._phrases
        firsts = np.concatenate((batch.word_tokens[content], batch.candidate_tokens[phrase]))
        sizes = np.concatenate((np.ones(content.sum(), int), table["size"][phrase]))
        counts = np.concatenate((words["count"][content], table["count"][phrase]))
        names = batch.named(firsts, sizes)
        return [names[row] for row in np.argsort(firsts, kind="stable") for _ in range(counts[row])]
