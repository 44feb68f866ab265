"""This tool's analysis as a callable for scikit-learn. Users' pickles name this module."""

from typing import Any, Unpack

import numpy as np

from tfidf_cli.analysis.analyzer import batch_of
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import Source
from tfidf_cli.options import Options, resolve
from tfidf_cli.readers import ReadOptions, parse


class Analyzer:
    """For `TfidfVectorizer(analyzer=Analyzer())`. It pickles with the contents of its word lists."""

    def __init__(self, **options: Unpack[Options]) -> None:
        settings, _ = resolve(options)
        self._reading, self._analysis = settings.reading, settings.analysis
        self._phrases = settings.phrases_in_vectors

    def __getstate__(self) -> dict[str, Any]:
        """Plain values only, so that a pickle names no other class of ours."""
        reading = {"html": self._reading.html, "clean": self._reading.clean}
        return {"reading": reading, "analysis": self._analysis.as_dict(), "phrases": self._phrases}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_reading" in state:  # version 0.1.0 pickled the settings objects themselves
            vars(self).update(state)
            state = self.__getstate__()
            if not self._analysis.preset:  # it detected no language, and a fitted model's features must stay
                state["analysis"]["language"] = "en"
        self._reading, self._analysis = ReadOptions(**state["reading"]), AnalysisSettings(**state["analysis"])
        self._phrases = state["phrases"]

    def __call__(self, text: str) -> list[str]:
        """The terms of the text's vector in their normal forms, each as often as it occurs."""
        batch = batch_of([parse(Source("", "row", text), self._reading)], self._analysis)
        terms = batch.terms if self._phrases else batch.word_terms
        rows = np.flatnonzero(terms.in_vectors(self._phrases))
        rows = rows[np.argsort(terms.token[rows], kind="stable")]
        names = batch.named(terms.token[rows], terms.size[rows])
        return [name for name, count in zip(names, terms.count[rows], strict=True) for _ in range(count)]
