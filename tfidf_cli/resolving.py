"""Turns the options that a user gave into the settings of a run. Wrong ones are refused here."""

import os
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from tfidf_cli.analysis.analyzer import normaliser
from tfidf_cli.analysis.settings import ANALYSIS_VERSION, AnalysisSettings
from tfidf_cli.analysis.tokenizing import list_formats
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.settings import Settings
from tfidf_cli.engine.workers import available_cores
from tfidf_cli.keyphrases.model.weights import Weights
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.lexicon.sources import jieba_idf_file
from tfidf_cli.option_types import checked
from tfidf_cli.options import DECLARED, Names, WordList
from tfidf_cli.passages import PASSAGE_SIZE
from tfidf_cli.readers import ReadOptions, normalise, read_text
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics
from tfidf_cli.statistics.idf_file import IdfTable
from tfidf_cli.statistics.reading import StatisticsFile
from tfidf_cli.statistics.weighting import PRESET_FORMULAS, DfBound, Weighting

_FIXED_BY_PRESETS = {
    "max_words": 1,
    "stemmer": "none",
    "pos": (),
    "synonyms": (),
    "vocabulary": (),
    "language": None,
}


def resolve(options: Mapping[str, Any]) -> tuple[Settings, Ranking]:
    return settings_for(with_files_read(options))


def with_files_read(options: Mapping[str, Any]) -> dict[str, Any]:
    """Checks the options' types, and puts the content of each file in place of its path."""
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := sorted(given.keys() - DECLARED.keys()):
        raise TfidfError(f"unknown option {unknown[0]!r}")
    for name, value in given.items():
        given[name] = value = checked(name, value, DECLARED[name][0])
        if DECLARED[name][0] is Names:
            given[name] = (value,) if isinstance(value, str) else tuple(value)
        elif DECLARED[name][0] is WordList:
            given[name] = _word_list(value, name)
    if "pos" in given:
        given["pos"] = tuple(sorted({tag for tags in given["pos"] for tag in tags.replace(",", " ").split()}))
    if "stats" in given and not isinstance(given["stats"], CorpusStatistics):
        from tfidf_cli.cache.statistics import open_statistics

        given["stats"] = open_statistics(given["stats"], bool(given.get("no_cache")))
    if "weights" in given and not isinstance(given["weights"], Weights):
        given["weights"] = Weights.load(given["weights"])
    if "idf_file" in given:
        given["idf_file"] = _text_and_path(given["idf_file"])
    return given


def as_plain_values(given: Mapping[str, Any]) -> dict[str, Any]:
    """Puts statistics and weights in their file formats, which later versions can read too."""
    plain = dict(given)
    if "stats" in given:
        plain["stats"] = b"".join(given["stats"].encoded())
    if "weights" in given:
        plain["weights"] = given["weights"].to_json().encode()
    return plain


def from_plain_values(plain: Mapping[str, Any]) -> dict[str, Any]:
    given = dict(plain)
    if "stats" in plain:
        given["stats"] = CorpusStatistics.of_file(StatisticsFile(plain["stats"], "stats"))
    if "weights" in plain:
        given["weights"] = Weights.from_json(plain["weights"], "weights")
    return given


def settings_for(given: Mapping[str, Any]) -> tuple[Settings, Ranking]:
    """`given` is what `with_files_read` returns."""
    if given.get("jobs", 1) < 0:
        raise TfidfError("--jobs must be 1 or more, or 0 for all cores")
    stats = given.get("stats")
    analysis = _analysis(given, stats)
    clean = analysis.preset not in ("sklearn", "jieba")
    reading = ReadOptions(**_fields_of(ReadOptions, given), clean=clean)
    ranking = _ranking(given, analysis)
    run: dict[str, Any] = _fields_of(Settings, given) | {"jobs": given.get("jobs", 1) or available_cores()}
    run["passage_size"] = _passage_size(given)
    if stats:
        run["idf_by"] = stats.idf_by
    phrases = given["max_words"] > 1 if "max_words" in given else bool(stats and stats.phrases_in_vectors)
    return Settings(reading, analysis, ranking.weighting, stats, phrases, **run), ranking


def _passage_size(given: Mapping[str, Any]) -> int | None:
    if not given.get("passages"):
        if "passage_size" in given:
            raise TfidfError("--passage-size needs --passages")
        return None
    size: int = given.get("passage_size", PASSAGE_SIZE)
    if size < 1:
        raise TfidfError("--passage-size must be 1 or more")
    return size


def _text_and_path(path: str | os.PathLike[str]) -> tuple[str, str]:
    return read_text(os.fspath(path)), os.fspath(path)


def _fields_of(kind: type, given: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: given[field.name] for field in fields(kind) if field.name in given}


def _word_list(given: WordList, option: str) -> tuple[str, ...]:
    items = [Path(given)] if isinstance(given, str | os.PathLike) else given
    texts = [item if isinstance(item, str) else read_text(os.fspath(item)) for item in items]
    # A tab separates fields, and must outlive the cleaning of white space.
    lines = ("\t".join(map(normalise, line.split("\t"))) for text in texts for line in text.splitlines())
    entries = list_formats.entries(lines)
    if option == "vocabulary" and not entries:
        raise TfidfError("the --vocabulary is empty, so nothing could be a keyword")
    return entries


def _analysis(given: Mapping[str, Any], frozen: CorpusStatistics | None) -> AnalysisSettings:
    chosen = _fields_of(AnalysisSettings, given)
    if frozen is None:
        if "preset" in chosen:
            _refuse_what_a_preset_ignores(chosen)
        return AnalysisSettings(**chosen)
    if frozen.analysis_version > ANALYSIS_VERSION:
        raise TfidfError("the --stats file was built by a newer tfidf, which counts other terms; upgrade")
    settings = frozen.settings
    if "language" in given and not (settings.language or settings.preset):
        settings = replace(settings, language=given["language"])  # The file was built from any language.
    built_with = settings.as_dict() | {"idf_by": frozen.idf_by}
    for name, value in built_with.items():
        if name in given and given[name] != value:
            was = "a different list" if isinstance(value, tuple) and value else value or "none"
            option = name.replace("_", "-")
            raise TfidfError(
                f"--{option} contradicts the --stats file, which was built with {was}; leave it out"
            )
    return settings


def _refuse_what_a_preset_ignores(chosen: Mapping[str, Any]) -> None:
    for name, neutral in _FIXED_BY_PRESETS.items():
        if chosen.get(name, neutral) != neutral:
            raise TfidfError(f"--preset has its own words; it cannot go with --{name.replace('_', '-')}")
    if chosen.get("user_dict") and chosen["preset"] in ("sklearn", "lucene"):
        raise TfidfError(f"--preset {chosen['preset']} has no dictionary; it cannot go with --user-dict")


def _ranking(given: Mapping[str, Any], analysis: AnalysisSettings) -> Ranking:
    chosen = dict(given)
    for name in chosen.keys() & {"min_df", "max_df"}:
        chosen[name] = DfBound.parse(name.replace("_", "-"), chosen[name])
    if analysis.preset == "jieba" and not chosen.keys() & {"idf", "idf_file"}:
        chosen["idf_file"] = _text_and_path(jieba_idf_file())
    if "idf_file" in chosen:
        text, path = chosen["idf_file"]
        chosen["idf_file"] = IdfTable.parse(text, path, normaliser(analysis))
    if analysis.preset:
        if chosen.get("rank", "tfidf") != "tfidf":
            raise TfidfError(f"--preset ranks by bare tf x idf; it cannot go with --rank {chosen['rank']}")
        preset = dict(PRESET_FORMULAS[analysis.preset], rank="tfidf")
        if "idf_file" in chosen:
            preset.pop("idf", None)
        chosen = preset | chosen
    return Ranking(Weighting(**_fields_of(Weighting, chosen)), **_fields_of(Ranking, chosen))
