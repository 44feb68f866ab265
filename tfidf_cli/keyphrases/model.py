"""Step 2: the curves that turn measurements into named factors, and their file.

The model is a generalised additive one with pairs (Lou, Caruana, Gehrke and Hooker, 2013): the log of a
factor is the sum of some curves, each of one measurement or of two.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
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
# A table of curves has this many rows for each language. No measurement has more levels.
_ROWS = 64
_FIRST_LEVELS = (FITTED_AS * _ROWS).astype(np.uint8)
_UNITS = 1 << 12  # of a log factor
_CELLS_AT_ONCE = 30_000  # few enough to stay in the processor's cache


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


def _slots(curves: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Pairs of measurements, such that each of these curves reads only those of one pair."""
    curves = list(dict.fromkeys(curves))
    pairs = [names for names in curves if len(names) == 2]
    rest = [names[0] for names in curves if not any(names[0] in pair for pair in pairs)]
    return [*pairs, *zip(rest[::2], rest[1::2] + rest[-1:], strict=False)]


def _tables(slots: Sequence[tuple[str, ...]], by_language: Sequence[Iterable[Curve]]) -> list[Array]:
    """For each slot, the sum of the curves that it holds, flattened from (languages, _ROWS, last levels)."""
    tables = {
        slot: np.zeros((len(by_language), _ROWS, measurement(slot[1]).levels), np.float32) for slot in slots
    }
    for language, curves in enumerate(by_language):
        for curve in curves:
            name = curve.names[0]
            slot = curve.names if len(curve.names) == 2 else next(slot for slot in slots if name in slot)
            rows = measurement(slot[0]).levels
            # Whole numbers add up alike in any order, so a text scores the same alone and in a batch.
            units = np.rint(curve.table * _UNITS)
            tables[slot][language, :rows] += units.reshape(rows, -1) if name == slot[0] else units
    return [table.ravel() for table in tables.values()]


class Stage:
    """Some factors of every language, laid out so that all their curves are one look-up."""

    def __init__(
        self,
        languages: Sequence[LanguageWeights],
        names: Sequence[str],
        without: tuple[str, ...],
        earlier: Sequence[str] = (),
    ) -> None:
        self.names = names
        slots: list[tuple[str, ...]] = []
        factors: list[str] = []  # of each slot
        tables: list[Array] = []
        for name in names:
            # The shortlist must not look at the title either, if the user has said what that is worth.
            curves = [
                [c for c in weights.factors.get(name, ()) if not any(word in c.names[0] for word in without)]
                for weights in languages
            ]
            own = _slots(curve.names for some in curves for curve in some)
            slots, factors = slots + own, factors + [name] * len(own)
            tables += _tables(own, curves)
        self.matrix = FeatureMatrix({name: measurement(name) for slot in slots for name in slot}, earlier)
        row = self.matrix.names.index
        cells = [(row(first), row(last), measurement(last).levels) for first, last in slots]
        self._firsts, self._lasts, strides = np.array(cells, np.intp).reshape(-1, 3).T.copy()
        self._strides = strides[:, None].astype(np.uint16)
        self._starts = bounds_of(list(map(len, tables)))[:-1, None]
        self._table = np.concatenate([np.zeros(0, np.float32), *tables]) / _UNITS
        self._sums = np.array([[own == name for own in factors] for name in names], np.float32)
        extremes = np.array([abs(table).max() / _UNITS for table in tables])
        self._may_overflow = bool(tables) and (self._sums @ extremes).max() > _LARGEST_LOG

    def logs(self, evidence: Evidence, levels: Array) -> Array:
        """(factors, candidates): the log of each, from what `matrix` measured."""
        logs = np.zeros((len(self.names), len(evidence)), np.float32)
        offsets = evidence.spread(_FIRST_LEVELS.take(evidence.batch.header["language"]))
        step = _CELLS_AT_ONCE // (len(self._starts) + 1) + 1
        for first in range(0, len(evidence) if self._sums.size else 0, step):
            some = slice(first, first + step)
            own = levels[:, some]
            cells = (own.take(self._firsts, 0) + offsets[some]) * self._strides
            cells += own.take(self._lasts, 0)
            logs[:, some] = self._sums @ self._table.take(cells + self._starts, mode="clip")
        return logs.clip(-_LARGEST_LOG, _LARGEST_LOG, out=logs) if self._may_overflow else logs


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
    def _stages(self) -> dict[tuple[str, ...], tuple[Stage, Stage]]:
        return {}

    def stages(self, without: tuple[str, ...]) -> tuple[Stage, Stage]:
        """The one factor that picks the shortlist; and all the others but those named in `without`."""
        if without not in self._stages:
            languages = [self.languages[code] for code in FITTED]
            names = dict.fromkeys(name for weights in languages for name in weights.factors)
            quick = Stage(languages, [SHORTLIST], without)
            others = [name for name in names if name not in (SHORTLIST, *without)]
            self._stages[without] = quick, Stage(languages, others, without, quick.matrix.names)
        return self._stages[without]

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
