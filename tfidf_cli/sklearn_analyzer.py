"""This tool's analysis as a callable for scikit-learn. Users' pickles name this module."""

import reprlib
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any, Unpack

import numpy as np

from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import TfidfError
from tfidf_cli.options import Options
from tfidf_cli.readers import ReadOptions, one_source, parse
from tfidf_cli.resolving import resolve

_PARAMETERS = (*(field.name for field in fields(AnalysisSettings)), "html", "read_hidden", "stats")


class Analyzer:
    """For `TfidfVectorizer(analyzer=Analyzer())`. It pickles with the contents of its word lists."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._prepare(options)

    def _prepare(self, options: Mapping[str, Any]) -> None:
        # An iterator would be empty when `set_params` reads it again.
        options = {
            name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()
        }
        settings, _ = resolve(options)
        if settings.passage_size:
            raise TfidfError("passages makes many documents of one text; use a Corpus for that")
        self._reading, self._analysis = settings.reading, settings.analysis
        self._phrases, self._options = settings.phrases_in_vectors, options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The options as they were given. Those that change the terms are always listed, if only as None."""
        return dict.fromkeys(_PARAMETERS) | self._options

    def set_params(self, **options: Unpack[Options]) -> "Analyzer":
        """A wrong option raises TfidfError, and changes nothing."""
        self._prepare(self._options | options)
        return self

    def __sklearn_clone__(self) -> "Analyzer":
        """scikit-learn would read the word lists' files again, and they may have changed or gone."""
        clone = object.__new__(type(self))
        vars(clone).update(vars(self))
        return clone

    def __repr__(self) -> str:
        given = (
            f"{name}={reprlib.repr(value)}" for name, value in self._options.items() if value is not None
        )
        return f"Analyzer({', '.join(given)})"

    def __getstate__(self) -> dict[str, Any]:
        """Plain values only, so that a pickle names no other class of ours."""
        reading = {
            "html": self._reading.html,
            "clean": self._reading.clean,
            "read_hidden": self._reading.read_hidden,
        }
        return {"reading": reading, "analysis": self._analysis.as_dict(), "phrases": self._phrases}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_reading" in state:  # Version 0.1.0 pickled the settings objects themselves.
            reading, analysis = state["_reading"], state["_analysis"].as_dict()
            # That version detected no language, and a fitted model's features must stay the same.
            if not analysis["preset"]:
                analysis["language"] = "en"
            state = {
                "reading": {"html": reading.html, "clean": reading.clean},
                "analysis": analysis,
                "phrases": state["_phrases"],
            }
        self._reading, self._analysis = ReadOptions(**state["reading"]), AnalysisSettings(**state["analysis"])
        self._phrases = state["phrases"]
        # The options that give these settings, with each word list's entries in place of its file.
        usual = AnalysisSettings().as_dict() | {"html": "main", "read_hidden": False}
        own = self._analysis.as_dict() | {
            "html": self._reading.html,
            "read_hidden": self._reading.read_hidden,
        }
        self._options = {name: value for name, value in own.items() if value != usual.get(name)}
        if self._phrases:
            self._options["max_words"] = self._analysis.max_words

    def __call__(self, text: str) -> list[str]:
        """The terms of the text's vector in their normal forms, each as often as it occurs."""
        batch = analyzer_for(self._analysis).analyze([parse(one_source(text, self._reading), self._reading)])
        terms = batch.terms if self._phrases else batch.word_terms
        rows = np.flatnonzero(terms.in_vectors(self._phrases))
        rows = rows[np.argsort(terms.first_token[rows], kind="stable")]
        names = batch.normal_forms_of_runs(terms.first_token[rows], terms.size[rows])
        return [name for name, count in zip(names, terms.count[rows], strict=True) for _ in range(count)]
