"""Turns the options that a user gives into validated settings, once."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypedDict

from tfidf_cli.analysis import lexicons, word_lists
from tfidf_cli.analysis.analyzer import namer
from tfidf_cli.analysis.settings import ANALYSIS_VERSION, AnalysisSettings
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath
from tfidf_cli.index.idf_file import IdfTable
from tfidf_cli.index.named_statistics import NamedStatistics
from tfidf_cli.parallel import available_cores
from tfidf_cli.pipeline.saved_statistics import CorpusStatistics
from tfidf_cli.ranking.settings import PRESET_FORMULAS, DfBound, RankSettings
from tfidf_cli.ranking.weights import Weights
from tfidf_cli.readers import ReadOptions, normalise, read_text

WordList = FilePath | Iterable[str | FilePath]  # a file; or entries (str) and files (Path)
Names = str | Iterable[str]
FOLDER = "folder"  # as a field: the folder that a document is in
GOLD_FIELD, STEMMED_GOLD_FIELD = "keywords", "keywords_stemmed"
_FIXED_BY_PRESETS = {"max_words": 1, "stemmer": "none", "pos": (), "synonyms": (), "vocabulary": ()}


class Options(TypedDict, total=False):
    """Each has the meaning of the command-line option of the same name."""

    input_format: str
    encoding: str
    html: str
    text_fields: Names
    title_field: str
    id_field: str
    keep_fields: Names
    include: Names
    exclude: Names
    preset: str
    max_words: int
    pos: Names
    stemmer: str
    segmenter: str
    user_dict: WordList
    stopwords: WordList
    replace_stopwords: bool
    synonyms: WordList
    vocabulary: WordList
    stats: FilePath | CorpusStatistics
    group_by: str
    idf_by: str
    rank: str
    tf: str
    idf: str
    idf_file: FilePath
    norm: str
    min_df: str | float
    max_df: str | float
    title_weight: float
    lead_weight: float
    by_paragraph: bool
    weights: FilePath | Weights
    one_spelling: bool
    jobs: int
    scheduler: str
    no_cache: bool


@dataclass(frozen=True)
class Settings:
    reading: ReadOptions
    analysis: AnalysisSettings
    ranking: RankSettings
    frozen: NamedStatistics | None
    group_by: str | None
    idf_by: str | None
    one_spelling: bool
    phrases_in_vectors: bool
    jobs: int
    scheduler: str | None
    no_cache: bool


def resolve(options: Mapping[str, Any]) -> Settings:
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := sorted(given.keys() - Options.__annotations__.keys()):
        raise TfidfError(f"unknown option {unknown[0]!r}")
    for name in given.keys() & {"text_fields", "keep_fields", "include", "exclude", "pos"}:
        given[name] = (given[name],) if isinstance(given[name], str) else tuple(given[name])
    if "pos" in given:
        given["pos"] = tuple(sorted({tag for tags in given["pos"] for tag in tags.replace(",", " ").split()}))
    for name in given.keys() & {"user_dict", "stopwords", "synonyms", "vocabulary"}:
        given[name] = _word_list(given[name], name)
    if given.get("jobs", 1) < 0:
        raise TfidfError("--jobs must be 1 or more, or 0 for all cores")

    stats = given.get("stats")
    if stats is not None and not isinstance(stats, CorpusStatistics):
        stats = CorpusStatistics.load(stats)
    frozen = stats.named if stats else None
    analysis = _analysis(given, frozen)
    reading = ReadOptions(**_fields_of(ReadOptions, given), clean=analysis.preset not in ("sklearn", "jieba"))
    return Settings(
        reading,
        analysis,
        _ranking(given, analysis),
        frozen,
        given.get("group_by"),
        frozen.idf_by if frozen else given.get("idf_by"),
        given.get("one_spelling", False),
        given.get("max_words", 1) > 1,
        given.get("jobs", 1) or available_cores(),
        given.get("scheduler"),
        given.get("no_cache", False),
    )


def check_top_k(top_k: int) -> None:
    if top_k < 1:
        raise TfidfError("--top-k must be 1 or more")


def _fields_of(kind: type, given: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: given[field.name] for field in fields(kind) if field.name in given}


def _word_list(given: WordList, option: str) -> tuple[str, ...]:
    items = [Path(given)] if isinstance(given, str | os.PathLike) else given
    texts = [item if isinstance(item, str) else read_text(os.fspath(item)) for item in items]
    # A tab separates fields, and must outlive the cleaning of white space.
    lines = ("\t".join(map(normalise, line.split("\t"))) for text in texts for line in text.splitlines())
    entries = word_lists.entries(lines)
    if option == "vocabulary" and not entries:
        raise TfidfError("the --vocabulary is empty, so nothing could be a keyword")
    return entries


def _analysis(given: Mapping[str, Any], frozen: NamedStatistics | None) -> AnalysisSettings:
    chosen = _fields_of(AnalysisSettings, given)
    if frozen is None:
        if "preset" in chosen:
            _refuse_what_a_preset_ignores(chosen)
        return AnalysisSettings(**chosen)
    if frozen.analysis_version > ANALYSIS_VERSION:
        raise TfidfError("the --stats file was built by a newer tfidf, which counts other terms; upgrade")
    built_with = vars(frozen.settings) | {"idf_by": frozen.idf_by}
    for name, value in built_with.items():
        if given.get(name, value) != value:
            was = "a different list" if isinstance(value, tuple) and value else value or "none"
            option = name.replace("_", "-")
            raise TfidfError(
                f"--{option} contradicts the --stats file, which was built with {was}; leave it out"
            )
    return frozen.settings


def _refuse_what_a_preset_ignores(chosen: Mapping[str, Any]) -> None:
    for name, neutral in _FIXED_BY_PRESETS.items():
        if chosen.get(name, neutral) != neutral:
            raise TfidfError(f"--preset has its own words; it cannot go with --{name.replace('_', '-')}")


def _ranking(given: Mapping[str, Any], analysis: AnalysisSettings) -> RankSettings:
    chosen = _fields_of(RankSettings, given)
    for name in chosen.keys() & {"min_df", "max_df"}:
        chosen[name] = DfBound.parse(name.replace("_", "-"), chosen[name])
    if "weights" in chosen and not isinstance(chosen["weights"], Weights):
        chosen["weights"] = Weights.load(chosen["weights"])
    if analysis.preset == "jieba" and "idf" not in chosen:
        chosen.setdefault("idf_file", lexicons.package_folder("jieba") / "analyse" / "idf.txt")
    if "idf_file" in chosen:
        path = os.fspath(chosen["idf_file"])
        chosen["idf_file"] = IdfTable.parse(read_text(path), path, namer(analysis))
    if not analysis.preset:
        return RankSettings(**chosen)
    if chosen.get("rank", "tfidf") != "tfidf":
        raise TfidfError(f"--preset ranks by bare tf x idf; it cannot go with --rank {chosen['rank']}")
    preset: dict[str, Any] = dict(PRESET_FORMULAS[analysis.preset])
    if "idf_file" in chosen:
        preset.pop("idf", None)
    chosen["rank"] = "tfidf"
    return RankSettings(**(preset | chosen))
