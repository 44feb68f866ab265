"""Step 2: the curves that turn measurements into named factors, and their file.

The model is a generalised additive one with pairs (Lou, Caruana, Gehrke and Hooker, 2013): the log of a
factor is the sum of some curves, each of one measurement or of two.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.arrays import Array, bounds_of
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, read_own_json, write_atomically
from tfidf_cli.keyphrases.evidence import Evidence
from tfidf_cli.keyphrases.features import LEVELS, MEASUREMENTS, FeatureMatrix, Measurement
from tfidf_cli.keyphrases.selection import OVERLAPS

FORMAT, VERSION = "tfidf-weights", 2
FITTED = ("en", "zh")  # the languages that have weights of their own
FITTED_AS = np.array([FITTED.index(language.weights) for language in LANGUAGES])
SHORTLIST = "shortlist"  # the factor that picks the candidates on which the others are worked out
LARGEST_WEIGHT = 100
PAIR = " * "
_LARGEST_LOG = 30  # of a factor, so that the product of them all is a number
_UNITS = 1 << 12  # of a log factor
_CANDIDATES_AT_ONCE = 2000


def measurement(name: str) -> Measurement:
    if name in MEASUREMENTS:
        return MEASUREMENTS[name]
    from tfidf_cli.keyphrases.weights_v1 import MEASUREMENTS_V1

    return MEASUREMENTS_V1[name]


@cache
def interpolation(levels: int, knots: int) -> Array:
    """(levels, knots): turns the values at evenly spaced knots into a value for each level."""
    places = np.linspace(0, levels - 1, knots)
    return np.array([np.interp(np.arange(levels), places, knot) for knot in np.eye(knots)]).T


@dataclass(frozen=True)
class Curve:
    names: tuple[str, ...]  # one measurement, or two
    knots: Array  # the log factor at each knot or class, with one axis for each measurement

    @cached_property
    def table(self) -> Array:
        """The log factor for each of `cells`."""
        table = self.knots
        for axis, name in enumerate(self.names):
            by_level = interpolation(measurement(name).levels, table.shape[axis])
            table = np.moveaxis(np.tensordot(by_level, table, (1, axis)), 0, axis)
        return table.astype(np.float32).ravel()

    def cells(self, matrix: Mapping[str, Array]) -> Array:
        if len(self.names) == 1:
            return matrix[self.names[0]]
        return matrix[self.names[0]] * np.uint16(measurement(self.names[1]).levels) + matrix[self.names[1]]


@dataclass(frozen=True)
class LanguageWeights:
    factors: Mapping[str, tuple[Curve, ...]]
    overlap: Array  # a multiplier for each of OVERLAPS

    def curves(self, shortlist: bool) -> list[Curve]:
        return [
            curve for name, own in self.factors.items() if (name == SHORTLIST) == shortlist for curve in own
        ]


def matrix_for(evidence: Evidence, curves: Iterable[Curve]) -> dict[str, Array]:
    """The levels that these curves read, by measurement."""
    matrix = FeatureMatrix({name: measurement(name) for curve in curves for name in curve.names})
    return dict(zip(matrix.names, matrix.of(evidence), strict=True))


class _Stage:
    """Some factors of every language, laid out so that all their curves are one look-up."""

    def __init__(
        self, languages: Sequence[LanguageWeights], shortlist: bool, without: tuple[str, ...]
    ) -> None:
        names = dict.fromkeys(name for weights in languages for name in weights.factors)
        self.factors = [name for name in names if (name == SHORTLIST) == shortlist and name not in without]
        # The shortlist must not look at the title either, if the user has said what that is worth.
        slots = list(
            dict.fromkeys(
                (factor, curve.names)
                for factor in self.factors
                for weights in languages
                for curve in weights.factors.get(factor, ())
                if not any(word in curve.names[0] for word in without)
            )
        )
        self._matrix = FeatureMatrix({name: measurement(name) for _, own in slots for name in own})
        row = self._matrix.names.index
        cells = [
            (row(own[0]), row(own[-1]), measurement(own[-1]).levels * (len(own) > 1)) for _, own in slots
        ]
        self._firsts, self._lasts, strides = np.array(cells, np.intp).reshape(-1, 3).T
        sizes = [prod(measurement(name).levels for name in own) for _, own in slots]
        self._strides, self._starts = strides[:, None].astype(np.uint16), bounds_of(sizes)[:-1, None]
        tables = np.zeros((len(languages), sum(sizes)))
        for table, weights in zip(tables, languages, strict=True):
            curves = {
                (factor, curve.names): curve for factor, own in weights.factors.items() for curve in own
            }
            for slot, start, size in zip(slots, self._starts[:, 0], sizes, strict=True):
                table[start : start + size] = curves[slot].table if slot in curves else 0
        # Whole numbers add up alike in any order, so a text scores the same alone and in a batch.
        self._tables = np.rint(tables * _UNITS).astype(np.float32)
        self._sums = np.array([[own == factor for own, _ in slots] for factor in self.factors], np.float32)

    def log_factors(self, evidence: Evidence) -> Array:
        """(factors, candidates)"""
        levels, logs = self._matrix.of(evidence), np.zeros((len(self.factors), len(evidence)))
        tables = FITTED_AS[evidence.batch.header["language"]][evidence.document] * self._tables.shape[1]
        for first in range(0, len(evidence) if self._sums.size else 0, _CANDIDATES_AT_ONCE):
            some = slice(first, first + _CANDIDATES_AT_ONCE)
            cells = self._starts + tables[some]
            cells += levels[self._firsts, some] * self._strides + levels[self._lasts, some]
            logs[:, some] = self._sums @ self._tables.take(cells)
        return logs / _UNITS


@dataclass(frozen=True)
class Weights:
    languages: Mapping[str, LanguageWeights]

    @cached_property
    def _overlaps(self) -> Array:
        return np.stack([self.languages[code].overlap for code in FITTED])

    def overlap(self, languages: Array) -> Array:
        """(documents, OVERLAPS)"""
        return self._overlaps[FITTED_AS[languages]]

    @cached_property
    def _stages(self) -> dict[tuple[bool, tuple[str, ...]], _Stage]:
        return {}

    def factors(self, evidence: Evidence, shortlist: bool, without: Iterable[str]) -> dict[str, Array]:
        """Either the one factor that picks the shortlist, or all the others but those named in `without`."""
        key = shortlist, tuple(without)
        if key not in self._stages:
            self._stages[key] = _Stage([self.languages[code] for code in FITTED], *key)
        stage = self._stages[key]
        logs = stage.log_factors(evidence).clip(-_LARGEST_LOG, _LARGEST_LOG)
        return dict(zip(stage.factors, np.exp(logs), strict=True))

    def to_json(self) -> str:
        languages = {code: _described(self.languages[code]) for code in FITTED}
        text = json.dumps({"format": FORMAT, "version": VERSION, **languages}, indent=1)
        # A curve, or a table of classes, reads best on one line.
        flat = r'\[[^"]*\]|\{(?:\s*"\w+": [-\d.]+,?)+\s*\}'
        return re.sub(
            flat, lambda found: re.sub(r"(?<=[\[{]) | (?=[\]}])", "", " ".join(found[0].split())), text
        )

    def save(self, path: FilePath) -> None:
        with write_atomically(path) as file:
            file.write(f"{self.to_json()}\n".encode())

    @classmethod
    def load(cls, path: FilePath) -> "Weights":
        content = read_own_json(path, FORMAT, VERSION)
        try:
            if content["version"] == 1:
                from tfidf_cli.keyphrases.weights_v1 import migrated

                shipped = default_weights().languages
                content = {
                    code: migrated(content[code], _described(shipped[code])[SHORTLIST]) for code in FITTED
                }
            return cls({code: _parsed(content[code]) for code in FITTED})
        except KeyError as error:
            raise TfidfError(f"{path}: bad weights file: {error} is missing or unknown") from error
        except (TypeError, ValueError, AttributeError) as error:
            raise TfidfError(f"{path}: bad weights file: {error}") from error


@cache
def default_weights() -> Weights:
    return Weights.load(Path(__file__).with_name("weights.json"))


def _described(weights: LanguageWeights) -> dict[str, Any]:
    def written(curve: Curve) -> Any:
        classes = measurement(curve.names[0]).classes
        pairs = zip(classes, curve.knots, strict=False)
        return {label: own.tolist() for label, own in pairs if own.any()} if classes else curve.knots.tolist()

    described = {name: {PAIR.join(c.names): written(c) for c in own} for name, own in weights.factors.items()}
    return {**described, "overlap": dict(zip(OVERLAPS, weights.overlap.tolist(), strict=True))}


def _parsed(content: Mapping[str, Any]) -> LanguageWeights:
    overlap = np.ones(len(OVERLAPS))
    for name, value in content.get("overlap", {}).items():
        if name not in OVERLAPS:
            raise KeyError(f"overlap.{name}")
        overlap[OVERLAPS.index(name)] = _numbers(name, value, 0.001, 1)
    factors = {
        name: tuple(map(_curve, own, own.values())) for name, own in content.items() if name != "overlap"
    }
    return LanguageWeights(factors, overlap)


def _curve(name: str, written: Any) -> Curve:
    names = tuple(name.split(PAIR))
    first, *others = map(measurement, names)
    if first.classes:
        if unknown := written.keys() - first.classes:
            raise KeyError(f"{name}.{min(unknown)}")
        blank = np.zeros(np.shape(next(iter(written.values()), [0, 0] if others else 0))).tolist()
        written = [written.get(label, blank) for label in first.classes]
    knots = _numbers(name, written)
    if (
        knots.ndim != len(names)
        or len(others) > 1
        or any(other.classes for other in others)
        or not 2 <= knots.shape[-1] <= max(first.levels, LEVELS)
    ):
        raise ValueError(f"{name} must be a curve of one measurement or two, with 2 to {LEVELS} knots")
    return Curve(names, knots)


def _numbers(name: str, written: Any, low: float = -LARGEST_WEIGHT, high: float = LARGEST_WEIGHT) -> Array:
    numbers = np.array(written)
    if numbers.dtype.kind not in "if" or not ((numbers >= low) & (numbers <= high)).all():
        raise ValueError(f"{name} must hold numbers from {low} to {high}, not {written!r:.40}")
    return numbers.astype(float)
