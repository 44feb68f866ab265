"""Step 2: the weights that turn measurements into named factors, and their file."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tfidf_cli.analysis.languages import CODES
from tfidf_cli.analysis.word_classes import Kind
from tfidf_cli.arrays import Array
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath, read_own_json, write_atomically
from tfidf_cli.keyphrases.features import CLASS_FACTORS, CLASS_MEASURES, FACTORS, MEASURES, NO_CLASS, Features
from tfidf_cli.keyphrases.selection import OVERLAPS

FORMAT, VERSION = "tfidf-weights", 1
LARGEST_WEIGHT = 10
_MEASURE_ROWS = {name: row for row, name in enumerate(MEASURES)}
_CLASS_ROWS = {name: row for row, name in enumerate(CLASS_MEASURES)}
_KINDS = {kind.name.lower(): kind for kind in Kind}


@dataclass(frozen=True)
class LanguageWeights:
    measures: Array  # MEASURES x (short document, long document)
    classes: Array  # CLASS_MEASURES x word classes
    overlap: Array  # a multiplier for each of OVERLAPS

    @classmethod
    def zero(cls) -> "LanguageWeights":
        classes = np.zeros((len(CLASS_MEASURES), NO_CLASS + 1))
        return cls(np.zeros((len(MEASURES), 2)), classes, np.ones(len(OVERLAPS)))


@dataclass(frozen=True)
class Weights:
    languages: Mapping[str, LanguageWeights]

    def _stacked(self, part: str) -> Array:
        return np.stack([getattr(self.languages[language], part) for language in CODES])

    def overlap(self, languages: Array) -> Array:
        """(documents, OVERLAPS)"""
        return self._stacked("overlap")[languages]

    def log_factors(self, features: Features) -> dict[str, Array]:
        language = features.batch.header["language"].astype(int)
        short, long = self._stacked("measures")[language].T
        weights = (short + (long - short) * features.length_scale).astype(np.float32)
        logs = {}
        for factor, measures in FACTORS.items():
            logs[factor] = total = np.zeros(len(features.size), np.float32)
            for name in measures:
                weight = weights[_MEASURE_ROWS[name]]
                if weight.any():
                    total += features.of_document(weight) * features.measure(name)
        classes = self._stacked("classes").astype(np.float32)
        offset = features.of_document(language * (NO_CLASS + 1))
        for factor, measures in CLASS_FACTORS.items():
            logs[factor] = total = np.zeros(len(features.size), np.float32)
            for name in measures:
                total += classes[:, _CLASS_ROWS[name]].take(offset + features.measure(name))
        return logs

    def to_json(self) -> str:
        languages = {language: _described(self.languages[language]) for language in CODES}
        text = json.dumps({"format": FORMAT, "version": VERSION, **languages}, indent=1)
        # A pair of weights, or a table of classes, reads best on one line.
        flat = r'\[[^\[\]]*\]|\{(?:\s*"\w+": [-\d.]+,?)+\s*\}'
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
            return cls({language: _parsed(content[language]) for language in CODES})
        except KeyError as error:
            raise TfidfError(f"{path}: bad weights file: {error} is missing or unknown") from error
        except (TypeError, ValueError, AttributeError) as error:
            raise TfidfError(f"{path}: bad weights file: {error}") from error


@cache
def default_weights() -> Weights:
    return Weights.load(Path(__file__).with_name("weights.json"))


def _described(weights: LanguageWeights) -> dict[str, Any]:
    described: dict[str, Any] = {
        factor: {name: weights.measures[_MEASURE_ROWS[name]].tolist() for name in measures}
        for factor, measures in FACTORS.items()
    }
    for factor, measures in CLASS_FACTORS.items():
        rows = {name: weights.classes[_CLASS_ROWS[name]].tolist() for name in measures}
        described[factor] = {
            name: {label: row[kind] for label, kind in _KINDS.items() if row[kind]}
            for name, row in rows.items()
        }
    return {**described, "overlap": dict(zip(OVERLAPS, weights.overlap.tolist(), strict=True))}


def _parsed(factors: Mapping[str, Any]) -> LanguageWeights:
    weights = LanguageWeights.zero()
    for factor, entries in factors.items():
        for name, value in entries.items():
            if factor == "overlap" and name in OVERLAPS:
                weights.overlap[OVERLAPS.index(name)] = _number(name, value, 0.001, 1)
            elif name in CLASS_FACTORS.get(factor, ()):
                for label, weight in value.items():
                    weights.classes[_CLASS_ROWS[name], _KINDS[label]] = _number(label, weight)
            elif name in FACTORS.get(factor, ()):
                pair = value if isinstance(value, list) and len(value) == 2 else [value]
                weights.measures[_MEASURE_ROWS[name]] = [_number(name, weight) for weight in pair]
            else:
                raise KeyError(f"{factor}.{name}")
    return weights


def _number(name: str, value: Any, low: float = -LARGEST_WEIGHT, high: float = LARGEST_WEIGHT) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}")
    return value
