"""Every option that commands share, defined once, with the topic that --help lists it under."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from tfidf_cli.analysis.settings import PRESETS, SEGMENTERS, STEMMERS, AnalysisSettings
from tfidf_cli.cli.help import MAIN, TopicOption
from tfidf_cli.cli.output import FORMATS
from tfidf_cli.ranking.formulas import IDF, NORM, TF
from tfidf_cli.ranking.settings import DEFAULT_IDF, DEFAULT_TF, RANKS
from tfidf_cli.readers.options import HTML_MODES, INPUT_FORMATS

Command = TypeVar("Command", bound=Callable[..., Any])
Option = Callable[[Any], Any]

READING, WORDS, SCORING, SHOWING, RUNNING = "Reading", "Words and phrases", "Scoring", "Output", "Running"
FILE = click.Path(path_type=Path, readable=False)
PATH = click.Path(readable=False)


def typed(text: str) -> str:
    """Under an ASCII locale, Python leaves the bytes of a Chinese argument undecoded."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def option(topic: str, *names: str, help: str, **details: Any) -> Option:
    """An option left out is None, so that the library's default, or that of --stats, applies."""
    if details.get("type") is FILE:
        details.setdefault("metavar", "FILE")
    if details.get("metavar") in ("NAME", "FIELD"):
        details.setdefault("type", typed)
    return click.option(*names, cls=TopicOption, topic=topic, help=help, **details)


def choice(topic: str, name: str, choices: Any, help: str, default: str = "") -> Option:
    text = f"{help}: {', '.join(choices)}." + f" [default: {default}]" * bool(default)
    return option(topic, name, type=click.Choice(list(choices)), metavar="NAME", help=text)


def flag(topic: str, name: str, help: str) -> Option:
    """Each has an opposite, to undo a settings file."""
    opposite = name.replace("--no-", "--") if name.startswith("--no-") else f"--no-{name[2:]}"
    return option(topic, f"{name}/{opposite}", default=None, help=help)


def options(*listed: Option) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for each in reversed(listed):
            command = each(command)
        return command

    return decorate


def top_k(help: str, default: int = 10) -> Option:
    limits = click.IntRange(1, 10**9)
    return option(
        MAIN, "-k", "--top-k", type=limits, default=default, metavar="N", help=f"{help} [default: {default}]"
    )


def output(help: str = "Write to FILE; its extension picks the format.", required: bool = False) -> Option:
    return option(MAIN, "-o", "--output", type=PATH, metavar="FILE", required=required, help=help)


paths = click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
output_format = option(
    MAIN,
    "-f",
    "--format",
    type=click.Choice(FORMATS),
    metavar="NAME",
    help=f"{', '.join(FORMATS)}. [default: table on a terminal, else tsv]",
)
printing = options(output_format, output())
explain = flag(SHOWING, "--explain", "Show the numbers that multiply to each score.")
replace = option(
    MAIN, "--replace", is_flag=True, help="Overwrite statistics that were built from other paths."
)
keep_fields = option(
    SHOWING,
    "--keep-field",
    "keep_fields",
    multiple=True,
    metavar="NAME",
    help="Copy a field of each row to the output. May repeat.",
)
one_spelling = flag(SHOWING, "--one-spelling", "Spell each keyword as most of the corpus does.")

reading = options(
    choice(READING, "--input-format", INPUT_FORMATS, "Read input as", "by extension or content"),
    option(READING, "--encoding", metavar="NAME", help="The documents' encoding. [default: detected]"),
    choice(READING, "--html", HTML_MODES, "How much of a web page counts", "main"),
    option(
        READING,
        "--text-field",
        "text_fields",
        multiple=True,
        metavar="NAME",
        help="The field of each row with its text. May repeat.",
    ),
    option(READING, "--title-field", metavar="NAME", help="The field with its title."),
    option(READING, "--id-field", metavar="NAME", help="The field with its id."),
    option(
        READING, "--include", multiple=True, metavar="GLOB", help="In folders, read only these. May repeat."
    ),
    option(
        READING, "--exclude", multiple=True, metavar="GLOB", help="In folders, pass these over. May repeat."
    ),
)

analysis = options(
    option(
        MAIN,
        "--stopwords",
        type=FILE,
        multiple=True,
        help="Words and phrases to leave out, one a line; !word lets one in.",
    ),
    option(
        MAIN,
        "--user-dict",
        type=FILE,
        multiple=True,
        help="Terms to keep whole, one a line, in jieba's format.",
    ),
    flag(WORDS, "--replace-stopwords", "Use --stopwords in place of the built-in lists."),
    option(
        WORDS,
        "--synonyms",
        type=FILE,
        multiple=True,
        help="Lines such as 'Kubernetes, k8s': all count as the first.",
    ),
    option(
        WORDS, "--vocabulary", type=FILE, multiple=True, help="Take keywords only from this list of tags."
    ),
    option(
        WORDS,
        "--max-words",
        type=int,
        metavar="N",
        help=f"The longest phrase. [default: {AnalysisSettings.max_words} in keywords, 1 in vectors]",
    ),
    option(WORDS, "--pos", metavar="TAGS", help="Keep only these jieba tags, by prefix, such as n,v,a."),
    choice(WORDS, "--stemmer", STEMMERS, "How English words are matched", AnalysisSettings.stemmer),
    choice(WORDS, "--segmenter", SEGMENTERS, "What cuts Chinese", AnalysisSettings.segmenter),
    choice(WORDS, "--preset", PRESETS, "Reproduce the words and scores of"),
)

idf = choice(
    SCORING,
    "--idf",
    IDF,
    "Inverse document frequency",
    f"{DEFAULT_IDF}; in keywords, blended with general language",
)
idf_by = option(
    SCORING,
    "--idf-by",
    metavar="FIELD",
    help="Keep separate statistics for each value of FIELD, or each 'folder'.",
)
title_weight = option(
    SCORING,
    "--title-weight",
    type=float,
    metavar="W",
    help="What being in the title is worth; 1 is nothing. [default: fitted; 2 in search]",
)
norm = choice(SCORING, "--norm", NORM, "Scale each document's scores", "l2; none with --rank tfidf")
stats = option(
    SCORING, "--stats", type=FILE, help="Use these saved statistics and their settings, not the input's own."
)
weighting = options(
    stats,
    choice(SCORING, "--tf", TF, "Term frequency", DEFAULT_TF),
    idf,
    option(SCORING, "--idf-file", type=FILE, help="Take idf from a file in jieba's format."),
    idf_by,
    option(
        SCORING,
        "--min-df",
        metavar="N",
        help="Leave out terms in fewer documents: a count (2) or a share (1%).",
    ),
    option(
        SCORING,
        "--max-df",
        metavar="N",
        help="Leave out terms in more documents: a count, or a share (85%, 0.85).",
    ),
)
weights = option(SCORING, "--weights", type=FILE, help="The factors' weights, as 'tfidf tune' writes them.")
ranking = options(
    weighting,
    choice(SCORING, "--rank", RANKS, "How keywords are ranked", "factors"),
    norm,
    title_weight,
    option(
        SCORING,
        "--lead-weight",
        type=float,
        metavar="W",
        help="The same for the first paragraph. [default: fitted]",
    ),
    flag(SCORING, "--by-paragraph", "Take tf in each paragraph, and merge by length."),
    weights,
)

running = options(
    option(
        RUNNING,
        "-j",
        "--jobs",
        type=int,
        default=0,
        metavar="N",
        help="Processes to use. [default: all cores]",
    ),
    option(RUNNING, "--scheduler", metavar="ADDRESS", help="Analyse on the Dask cluster at tcp://HOST:PORT."),
    flag(RUNNING, "--no-cache", "Neither read nor write the cache."),
    flag(RUNNING, "--quiet", "Print only results and errors."),
)
