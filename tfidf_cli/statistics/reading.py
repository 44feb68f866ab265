"""Reads statistics files, which no other module does. docs/file-formats.md describes them."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, compress, repeat
from operator import not_
from typing import Any

import numpy as np

from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.arrays import Integers, bounds_of
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, parse_own_json, read_bytes
from tfidf_cli.statistics.json_blocks import Block, outline
from tfidf_cli.statistics.migration import RESPELT_UNTIL, rename_terms
from tfidf_cli.statistics.tables import Slice, slices_of
from tfidf_cli.statistics.term_counts import Part, TermCounts

FORMAT, VERSION = "tfidf-statistics", 1
PART_SIZES = ("documents", "length", "shortest", "longest")
_DEFAULTS = AnalysisSettings()


class StatisticsFile:
    """A statistics file, in which everything except the terms is read and checked at once.

    The terms are parsed each time that they are asked for.
    """

    def __init__(self, content: bytes, name: FilePath) -> None:
        """The content is kept, because the file may change while it is in use. `name` is for messages."""
        self.content, self._name = content, name
        members = parse_own_json(content, name, FORMAT, VERSION, outline)
        with self._naming_damage():
            # This has every member of a CorpusStatistics but its terms.
            self.head = _head_of(members)
            self._written_parts = members["parts"]
            self._dropped_words = {
                label: _texts(part["dropped_words"]) for label, part in members["parts"].items()
            }
            self._sizes = {
                label: [_count(part[key]) for key in PART_SIZES] for label, part in members["parts"].items()
            }
        self.is_migrated = self.head["analysis_version"] < RESPELT_UNTIL and not self.head["settings"].preset

    @classmethod
    def read(cls, path: FilePath) -> "StatisticsFile":
        return cls(read_bytes(path), path)

    def empty_parts(self) -> dict[str, Part]:
        """Returns the parts with their numbers of documents and words, but without their terms."""
        return {label: Part(*sizes) for label, sizes in self._sizes.items()}  # type: ignore[arg-type]

    def dropped_words(self, label: str) -> set[str]:
        """Returns the words of a part that only ever occur as stop words or numbers."""
        return set(self._dropped_words[label])

    def slices(self) -> Iterator[Slice]:
        """Yields the terms a few thousand at a time, so that a large file is never parsed all at once."""
        return slices_of(self.parts()) if self.is_migrated else self._written_slices()

    def parts(self) -> dict[str, Part]:
        parts = self.empty_parts()
        for label, kind, terms, _ in self._written_slices():
            getattr(parts[label], kind).update(terms)
        for label, part in parts.items():
            part.content = part.words.keys() - self._dropped_words[label]
            if self.is_migrated:
                rename_terms(part, self.head["settings"], self.head["analysis_version"])
        return parts

    def _written_slices(self) -> Iterator[Slice]:
        with self._naming_damage():
            for label, written in self._written_parts.items():
                for kind in ("words", "phrases"):
                    block = written[kind]
                    for terms in block.slices() if isinstance(block, Block) else [block]:
                        yield Slice(label, kind, terms, _checked_df(terms, written["documents"]))

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except KeyError as error:
            raise TfidfError(f"{self._name}: damaged statistics file: {error} is missing") from error
        except (TypeError, ValueError, AttributeError, OverflowError, RecursionError, TfidfError) as error:
            raise TfidfError(f"{self._name}: damaged statistics file: {error}") from error


def _head_of(content: dict[str, Any]) -> dict[str, Any]:
    settings = {key: _setting(key, value) for key, value in content["settings"].items()}
    settings.setdefault("language", content.get("language"))
    max_words = settings.get("max_words", 1)
    if not isinstance(content["idf_by"], str | None):
        raise ValueError("idf_by is not text")
    return {
        "settings": AnalysisSettings(**settings),
        "analysis_version": _count(content["analysis_version"]),
        "idf_by": content["idf_by"],
        "paths": list(_texts(content["paths"])),
        "pruned_below": _count(content["phrases_pruned_below"]),
        # A file without this key shows that --max-words was given only if it is not the default.
        "phrases_in_vectors": bool(
            content.get("phrases_in_vectors", max_words not in (1, _DEFAULTS.max_words))
        ),
    }


def _setting(key: str, value: Any) -> Any:
    if key not in vars(_DEFAULTS):
        raise ValueError(f"the setting {key!r:.40} is unknown to this version of tfidf")
    default = getattr(_DEFAULTS, key)
    if default == ():
        return _texts(value)
    if default is not None and type(value) is not type(default):
        raise ValueError(f"{key} cannot be {value!r:.40}")
    return value


def _texts(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) and value.strip() for value in values):
        raise ValueError(f"{values!r:.40} is not a list of texts")
    return tuple(values)


def _count(value: Any) -> int:
    if type(value) is not int or not 0 <= value < 2**62:
        raise ValueError(f"{value!r:.40} is not a count")
    return value


def _checked_df(terms: TermCounts, documents: int) -> Integers:
    """Checks the counts, and returns the document frequency of each term.

    There may be millions of terms, so no step is a Python loop.
    """
    values = list(terms.values())
    is_spelt = list(map(isinstance, values, repeat(dict)))
    spelt: list[Any] = list(compress(values, is_spelt))
    counts = [*chain.from_iterable(map(dict.values, spelt)), *compress(values, map(not_, is_spelt))]
    if set(map(type, counts)) <= {int} and all(spelt):
        numbers, bounds = np.array(counts, np.int64), bounds_of(np.fromiter(map(len, spelt), np.int64))
        df, has_spellings = np.zeros(len(values), np.int64), np.array(is_spelt, bool)
        df[has_spellings] = np.add.reduceat(numbers[: bounds[-1]], bounds[:-1])
        df[~has_spellings] = numbers[bounds[-1] :]
        if numbers.min(initial=1) >= 1 and max(numbers.max(initial=0), df.max(initial=0)) <= documents:
            return df
    raise ValueError("a term's document count is not a whole number from 1 to the number of documents")
