"""Each option, declared once for the library, the command and the settings file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from tfidf_cli.analysis.languages import CODES
from tfidf_cli.analysis.settings import PRESETS, SEGMENTERS, STEMMERS, AnalysisSettings
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import FilePath
from tfidf_cli.keyphrases.model.weights import Weights
from tfidf_cli.keyphrases.ranking import RANKS, Ranking
from tfidf_cli.option_types import checked
from tfidf_cli.passages import PASSAGE_SIZE
from tfidf_cli.readers import HTML_MODES, INPUT_FORMATS
from tfidf_cli.statistics.corpus_statistics import CorpusStatistics
from tfidf_cli.statistics.formulas import DEFAULT_IDF, DEFAULT_TF, IDF, NORM, TF

WordList = FilePath | Iterable[str | FilePath]  # In a list, a str is an entry and a Path is a file.
Names = str | Iterable[str]


@dataclass(frozen=True)
class Option:
    """How an option looks on the command line and in a settings file."""

    value: str | Iterable[str]  # This is what --help calls its value, or its choices. A flag has "".
    help: str
    default: object = ""  # This is only shown in --help; the settings classes apply the default.
    repeats: bool = False
    spelt: str = ""  # This is the flag's spelling, where that is not the option's name with hyphens.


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
    passages: Annotated[bool, Option(
        "", "Cut documents at headings, pages and paragraphs, and take each passage as a document.")]
    passage_size: Annotated[int, Option("N", "About how many words a passage has at most.", PASSAGE_SIZE)]
    language: Annotated[str, Option(CODES, "The documents' language", "detected for each")]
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
        "FIELD", "Group by each value of FIELD, by 'folder', or by a period such as date:month. May repeat.",
        repeats=True)]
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
    min_confidence: Annotated[float, Option(
        "P", "Leave out keywords that a reader is less likely than P, from 0 to 1, to accept.")]
    one_spelling: Annotated[bool, Option("", "Spell each keyword as most of the corpus does.")]
    jobs: Annotated[int, Option("N", "The most processes to use.", "all cores", spelt="-j --jobs")]
    scheduler: Annotated[str, Option("ADDRESS", "Analyse on the Dask cluster at tcp://HOST:PORT.")]
    no_cache: Annotated[bool, Option("", "Neither use the cache nor add to it.")]
# fmt: on


# Each option's type and declaration.
DECLARED: dict[str, tuple[Any, Option]] = {
    name: (hint.__origin__, hint.__metadata__[0]) for name, hint in Options.__annotations__.items()
}


def check_top_k(top_k: int) -> None:
    if checked("top_k", top_k, int) < 1:
        raise TfidfError("--top-k must be 1 or more")


def check_types(kind: Any, **arguments: Any) -> None:
    """For a method's own arguments. None stands for the default."""
    for name, value in arguments.items():
        if value is not None:
            checked(name, value, kind)
