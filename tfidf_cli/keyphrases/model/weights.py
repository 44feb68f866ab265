"""The fitted weights of each language, and their file. docs/file-formats.md describes it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tfidf_cli.analysis.languages import LANGUAGES
from tfidf_cli.arrays import Floats, Indices
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, parse_own_json, read_bytes, write_atomically
from tfidf_cli.keyphrases.measuring.evidence import Evidence
from tfidf_cli.keyphrases.measuring.matrix import LEVELS
from tfidf_cli.keyphrases.model.confidence import PREDICTORS
from tfidf_cli.keyphrases.model.curves import Curve, measurement
from tfidf_cli.keyphrases.model.factors import Factors
from tfidf_cli.keyphrases.overlaps import OVERLAPS

FORMAT, VERSION = "tfidf-weights", 3
FITTED = ("en", "zh")  # These languages have weights of their own.
# For each language, this has the position in FITTED of the weights that rank it.
FITTED_AS = np.array([FITTED.index(language.ranked_as) for language in LANGUAGES])
SHORTLIST = "shortlist"  # This factor picks the candidates for which the others are worked out.
LARGEST_WEIGHT = 100
PAIR = " * "  # This stands between the names of a curve's two measurements.


@dataclass(frozen=True)
class LanguageWeights:
    factors: Mapping[str, tuple[Curve, ...]]
    overlap: Floats  # This has a multiplier for each of OVERLAPS.
    confidence: Floats  # This has a coefficient for each of PREDICTORS.

    def curves(self, of_shortlist: bool) -> list[Curve]:
        return [
            curve
            for name, own in self.factors.items()
            if (name == SHORTLIST) == of_shortlist
            for curve in own
        ]

    def without(self, subjects: tuple[str, ...]) -> dict[str, list[Curve]]:
        """The factors without the curves that measure one of these, such as "title"."""
        return {
            name: [curve for curve in curves if not any(subject in curve.names[0] for subject in subjects)]
            for name, curves in self.factors.items()
        }


@dataclass(frozen=True)
class Weights:
    languages: Mapping[str, LanguageWeights]
    _laid_out: dict[tuple[bool, tuple[str, ...], frozenset[int]], Factors] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def factors(
        self, evidence: Evidence, of_shortlist: bool, given: tuple[str, ...] = ()
    ) -> dict[str, Floats]:
        """Each candidate's shortlist factor, or else all its other factors, by name.

        `given` names the factors that the user has set, such as "title". No curve of those is used.
        """
        languages = FITTED_AS[evidence.batch.documents.language]
        # A measurement is not taken if only an absent language's curves read it.
        present = frozenset(languages.tolist())
        if (of_shortlist, given, present) not in self._laid_out:
            by_language = [self.languages[code].without(given) for code in FITTED]
            others = dict.fromkeys(
                name for own in by_language for name in own if name not in (SHORTLIST, *given)
            )
            self._laid_out[of_shortlist, given, present] = Factors(
                [SHORTLIST] if of_shortlist else list(others),
                [own if number in present else {} for number, own in enumerate(by_language)],
            )
        factors = self._laid_out[of_shortlist, given, present]
        return dict(zip(factors.names, factors.of(evidence, languages), strict=True))

    def overlap(self, languages: Indices) -> Floats:
        """A row for each of these languages, with a multiplier for each of OVERLAPS."""
        return np.array([self.languages[code].overlap for code in FITTED])[FITTED_AS[languages]]

    def confidence(self, languages: Indices) -> Floats:
        """A row for each of these languages, with a coefficient for each of PREDICTORS."""
        return np.array([self.languages[code].confidence for code in FITTED])[FITTED_AS[languages]]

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
        return cls.from_json(read_bytes(path), path)

    @classmethod
    def from_json(cls, data: bytes, path: FilePath) -> "Weights":
        """`path` is for messages."""
        content = parse_own_json(data, path, FORMAT, VERSION)
        try:
            if content["version"] == 1:
                from tfidf_cli.keyphrases.model.weights_v1 import migrated

                shipped = default_weights().languages
                content = {
                    code: migrated(content[code], _described(shipped[code])[SHORTLIST]) for code in FITTED
                }
            return cls({code: _parsed(content[code], code) for code in FITTED})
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
    described["overlap"] = dict(zip(OVERLAPS, weights.overlap.tolist(), strict=True))
    return described | {"confidence": dict(zip(PREDICTORS, weights.confidence.tolist(), strict=True))}


def _parsed(content: Mapping[str, Any], code: str) -> LanguageWeights:
    """Confidence depends little on the factors, so a file that lacks it takes the shipped one."""
    factors = {
        name: tuple(map(_curve, own, own.values()))
        for name, own in content.items()
        if name not in ("overlap", "confidence")
    }
    overlap = _by_name("overlap", content.get("overlap", {}), dict.fromkeys(OVERLAPS, 1), 0.001, 1)
    if "confidence" not in content:
        return LanguageWeights(factors, overlap, default_weights().languages[code].confidence)
    return LanguageWeights(
        factors, overlap, _by_name("confidence", content["confidence"], dict.fromkeys(PREDICTORS, 0))
    )


def _by_name(table: str, written: Mapping[str, Any], defaults: dict[str, int], *bounds: float) -> Floats:
    if unknown := written.keys() - defaults.keys():
        raise KeyError(f"{table}.{min(unknown)}")
    return np.array(
        [float(_numbers(name, value, *bounds)) for name, value in {**defaults, **written}.items()]
    )


def _curve(name: str, written: Any) -> Curve:
    """A curve of classes is written by class, and leaves out those whose knots are all 0."""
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


def _numbers(name: str, written: Any, low: float = -LARGEST_WEIGHT, high: float = LARGEST_WEIGHT) -> Floats:
    numbers = np.array(written)
    if numbers.dtype.kind not in "if" or not ((numbers >= low) & (numbers <= high)).all():
        raise ValueError(f"{name} must hold numbers from {low} to {high}, not {written!r:.40}")
    return numbers.astype(float)
