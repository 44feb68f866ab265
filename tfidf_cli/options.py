"""Each option, declared once for the library, the command and the settings file; and their checking."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, TypedDict

from tfidf_cli.analysis import word_lists
from tfidf_cli.analysis.analyzer import normaliser
from tfidf_cli.analysis.languages.language import package_folder
from tfidf_cli.analysis.settings import (
    ANALYSIS_VERSION,
    LANGUAGE_CODES,
    PRESETS,
    SEGMENTERS,
    STEMMERS,
    AnalysisSettings,
)
from tfidf_cli.documents import TfidfError
from tfidf_cli.engine.parallel import available_cores
from tfidf_cli.engine.tasks import Settings
from tfidf_cli.files import FilePath
from tfidf_cli.keyphrases.model import Weights
from tfidf_cli.keyphrases.scoring import RANKS, Ranking
from tfidf_cli.option_types import checked
from tfidf_cli.readers import HTML_MODES, INPUT_FORMATS, ReadOptions, normalise, read_text
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics
from tfidf_cli.statistics.formulas import DEFAULT_IDF, DEFAULT_TF, IDF, NORM, TF
from tfidf_cli.statistics.idf_file import IdfTable
from tfidf_cli.statistics.weighting import PRESET_FORMULAS, DfBound, Weighting

WordList = FilePath | Iterable[str | FilePath]  # a file; or entries (str) and files (Path)
Names = str | Iterable[str]
_FIXED_BY_PRESETS = {
    "max_words": 1,
    "stemmer": "none",
    "pos": (),
    "synonyms": (),
    "vocabulary": (),
    "language": None,
}


@dataclass(frozen=True)
class Option:
    """How an option looks on the command line and in a settings file."""

    value: str | Iterable[str]  # what --help calls its value, or its choices; "" for a flag
    help: str
    default: object = ""  # for --help: the settings classes apply it
    repeats: bool = False
    spelt: str = ""  # where that is not its name with hyphens


# fmt: off
class Options(TypedDict, total=False):
    """Each has the meaning of the command-line option of the same name."""

    input_format: Annotated[str, Option(INPUT_FORMATS, "Read input as", "by extension or content")]
    encoding: Annotated[str, Option("NAME", "The documents' encoding.", "detected")]
    html: Annotated[str, Option(HTML_MODES, "How much of a web page counts", "main")]
    read_hidden: Annotated[bool, Option(
        "", "Also read what a file does not show: notes, hidden slides, rows and text, quoted mail.")]
    text_fields: Annotated[Names, Option(
        "NAME", "The field of each row with its text. May repeat.", repeats=True, spelt="--text-field")]
    title_field: Annotated[str, Option("NAME", "The field with its title.")]
    id_field: Annotated[str, Option("NAME", "The field with its id.")]
    keep_fields: Annotated[Names, Option(
        "NAME", "Copy a field of each row to the output. May repeat.", repeats=True, spelt="--keep-field")]
    include: Annotated[Names, Option("GLOB", "In folders, read only these. May repeat.", repeats=True)]
    exclude: Annotated[Names, Option("GLOB", "In folders, pass these over. May repeat.", repeats=True)]
    where: Annotated[Names, Option(
        "EXPR", "Read only documents whose field matches, such as 'stars<=2'. May repeat.", repeats=True)]
    language: Annotated[str, Option(LANGUAGE_CODES, "The documents' language", "detected for each")]
    preset: Annotated[str, Option(PRESETS, "Reproduce the words and scores of")]
    max_words: Annotated[int, Option(
        "N", "The longest phrase.", f"{AnalysisSettings.max_words} in keywords, 1 in vectors")]
    pos: Annotated[Names, Option("TAGS", "Keep only these jieba tags, by prefix, such as n,v,a.")]
    stemmer: Annotated[str, Option(STEMMERS, "How English words are matched", AnalysisSettings.stemmer)]
    segmenter: Annotated[str, Option(SEGMENTERS, "What cuts Chinese", AnalysisSettings.segmenter)]
    user_dict: Annotated[WordList, Option(
        "FILE", "Terms to keep whole, one a line, in jieba's format.", repeats=True)]
    stopwords: Annotated[WordList, Option(
        "FILE", "Words and phrases to leave out, one a line; !word lets one in.", repeats=True)]
    replace_stopwords: Annotated[bool, Option("", "Use --stopwords in place of the built-in lists.")]
    synonyms: Annotated[WordList, Option(
        "FILE", "Lines such as 'Kubernetes, k8s': all count as the first.", repeats=True)]
    vocabulary: Annotated[WordList, Option(
        "FILE", "Take keywords only from this list of tags.", repeats=True)]
    stats: Annotated[FilePath | CorpusStatistics, Option(
        "FILE", "Use these saved statistics and their settings, not the input's own.")]
    group_by: Annotated[Names, Option(
        "FIELD", "Group the documents by each value of FIELD, or by 'folder'. May repeat.", repeats=True)]
    idf_by: Annotated[str, Option(
        "FIELD", "Keep separate statistics for each value of FIELD, or each 'folder'.")]
    rank: Annotated[str, Option(RANKS, "How keywords are ranked", Ranking.rank)]
    tf: Annotated[str, Option(TF, "Term frequency", DEFAULT_TF)]
    idf: Annotated[str, Option(
        IDF, "Inverse document frequency", f"{DEFAULT_IDF}; in keywords, blended with general language")]
    idf_file: Annotated[FilePath, Option("FILE", "Take idf from a file in jieba's format.")]
    norm: Annotated[str, Option(NORM, "Scale each document's scores", "l2; none with --rank tfidf")]
    min_df: Annotated[str | float, Option(
        "N", "Leave out terms in fewer documents: a count (2) or a share (1%).")]
    max_df: Annotated[str | float, Option(
        "N", "Leave out terms in more documents: a count, or a share (85%, 0.85).")]
    title_weight: Annotated[float, Option(
        "W", "What being in the title is worth; 1 is nothing.", "fitted; 2 in search")]
    lead_weight: Annotated[float, Option("W", "The same for the first paragraph.", "fitted")]
    by_paragraph: Annotated[bool, Option("", "Take tf in each paragraph, and merge by length.")]
    weights: Annotated[FilePath | Weights, Option(
        "FILE", "The factors' weights, as 'tfidf tune' writes them.")]
    one_spelling: Annotated[bool, Option("", "Spell each keyword as most of the corpus does.")]
    jobs: Annotated[int, Option("N", "Processes to use.", "all cores", spelt="-j --jobs")]
    scheduler: Annotated[str, Option("ADDRESS", "Analyse on the Dask cluster at tcp://HOST:PORT.")]
    no_cache: Annotated[bool, Option("", "Neither use the cache nor add to it.")]
# fmt: on


# Each option's type and declaration.
DECLARED: dict[str, tuple[Any, Option]] = {
    name: (hint.__origin__, hint.__metadata__[0]) for name, hint in Options.__annotations__.items()
}


def resolve(options: Mapping[str, Any]) -> tuple[Settings, Ranking]:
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
    if given.get("jobs", 1) < 0:
        raise TfidfError("--jobs must be 1 or more, or 0 for all cores")

    stats = given.get("stats")
    if stats is not None and not isinstance(stats, CorpusStatistics):
        from tfidf_cli.engine.saved_statistics import open_statistics

        stats = open_statistics(stats, bool(given.get("no_cache")))
    analysis = _analysis(given, stats)
    clean = analysis.preset not in ("sklearn", "jieba")
    reading = ReadOptions(**_fields_of(ReadOptions, given), clean=clean)
    ranking = _ranking(given, analysis)
    run: dict[str, Any] = _fields_of(Settings, given) | {"jobs": given.get("jobs", 1) or available_cores()}
    if stats:
        run["idf_by"] = stats.idf_by
    phrases = given["max_words"] > 1 if "max_words" in given else bool(stats and stats.phrases_in_vectors)
    return Settings(reading, analysis, ranking.weighting, stats, phrases, **run), ranking


def check_top_k(top_k: int) -> None:
    if checked("top_k", top_k, int) < 1:
        raise TfidfError("--top-k must be 1 or more")


def check_types(kind: Any, **arguments: Any) -> None:
    """For a method's own arguments. None stands for the default."""
    for name, value in arguments.items():
        if value is not None:
            checked(name, value, kind)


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
        settings = settings.in_language(given["language"])  # the file was built from any language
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
    if "weights" in chosen and not isinstance(chosen["weights"], Weights):
        chosen["weights"] = Weights.load(chosen["weights"])
    if analysis.preset == "jieba" and "idf" not in chosen:
        chosen.setdefault("idf_file", package_folder("jieba") / "analyse" / "idf.txt")
    if "idf_file" in chosen:
        path = os.fspath(chosen["idf_file"])
        chosen["idf_file"] = IdfTable.parse(read_text(path), path, normaliser(analysis))
    if analysis.preset:
        if chosen.get("rank", "tfidf") != "tfidf":
            raise TfidfError(f"--preset ranks by bare tf x idf; it cannot go with --rank {chosen['rank']}")
        preset = dict(PRESET_FORMULAS[analysis.preset], rank="tfidf")
        if "idf_file" in chosen:
            preset.pop("idf", None)
        chosen = preset | chosen
    return Ranking(Weighting(**_fields_of(Weighting, chosen)), **_fields_of(Ranking, chosen))
