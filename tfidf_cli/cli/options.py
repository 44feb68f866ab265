"""The options that commands share, as click decorators, with the topic that --help lists each under."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from tfidf_cli.cli.help import MAIN, TopicOption
from tfidf_cli.cli.output import FORMATS
from tfidf_cli.options import DECLARED

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Any], Any]

READING, WORDS, SCORING, SHOWING, RUNNING = "Reading", "Words and phrases", "Scoring", "Output", "Running"
FILE = click.Path(path_type=Path, readable=False)
PATH = click.Path(readable=False)


def typed(text: str) -> str:
    """Under an ASCII locale, Python leaves the bytes of a Chinese argument undecoded."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def option(topic: str, *names: str, help: str, **details: Any) -> Decorator:
    """An option left out is None, so that the library's default, or that of --stats, applies."""
    if details.get("type") is FILE:
        details.setdefault("metavar", "FILE")
    if details.get("metavar") in ("NAME", "FIELD", "EXPR"):
        details.setdefault("type", typed)
    return click.option(*names, cls=TopicOption, topic=topic, help=help, **details)


def choice(topic: str, name: str, choices: Any, help: str, default: object = "") -> Decorator:
    text = f"{help}: {', '.join(choices)}." + f" [default: {default}]" * bool(default)
    metavar = "CODE" if name == "--language" else "NAME"
    return option(topic, name, type=click.Choice(list(choices)), metavar=metavar, help=text)


def flag(topic: str, name: str, help: str) -> Decorator:
    """Each has an opposite, to undo a settings file."""
    opposite = name.replace("--no-", "--") if name.startswith("--no-") else f"--no-{name[2:]}"
    return option(topic, f"{name}/{opposite}", default=None, help=help)


def options(*listed: Decorator) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for each in reversed(listed):
            command = each(command)
        return command

    return decorate


def declared(topic: str, names: str) -> Decorator:
    """The library's options of these names."""
    return options(*(_declared(topic, name) for name in names.split()))


def _declared(topic: str, name: str) -> Decorator:
    kind, known = DECLARED[name]
    spelt = known.spelt.split() or [f"--{name.replace('_', '-')}"]
    if not known.value:
        return flag(topic, spelt[0], known.help)
    if not isinstance(known.value, str):
        return choice(topic, spelt[0], known.value, known.help, known.default)
    details: dict[str, Any] = {"metavar": known.value, "multiple": known.repeats}
    if known.value == "FILE" or kind in (int, float):
        details["type"] = FILE if known.value == "FILE" else kind
    if name == "jobs":
        details["default"] = 0  # the command uses every core; a library must be asked to start processes
    return option(
        topic, *spelt, name, help=known.help + f" [default: {known.default}]" * bool(known.default), **details
    )


def top_k(help: str, default: int = 10) -> Decorator:
    limits = click.IntRange(1, 10**9)
    return option(
        MAIN, "-k", "--top-k", type=limits, default=default, metavar="N", help=f"{help} [default: {default}]"
    )


def output(help: str = "Write to FILE; its extension picks the format.", required: bool = False) -> Decorator:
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
explain = flag(SHOWING, "--explain", "Show why each result has its score.")
replace = option(
    MAIN, "--replace", is_flag=True, help="Overwrite statistics that were built from other paths."
)
keep_fields = declared(SHOWING, "keep_fields")
one_spelling = declared(SHOWING, "one_spelling")
group_by = declared(SHOWING, "group_by")
reading = declared(
    READING,
    "input_format encoding html read_hidden text_fields title_field id_field include exclude where "
    "passages passage_size",
)
analysis = options(
    declared(MAIN, "stopwords user_dict"),
    declared(WORDS, "replace_stopwords synonyms vocabulary language max_words pos stemmer segmenter preset"),
)
idf, idf_by, norm = declared(SCORING, "idf"), declared(SCORING, "idf_by"), declared(SCORING, "norm")
stats, weights = declared(SCORING, "stats"), declared(SCORING, "weights")
min_confidence = declared(SCORING, "min_confidence")
title_weight = declared(SCORING, "title_weight")
weighting = declared(SCORING, "stats tf idf idf_file idf_by min_df max_df")
ranking = options(weighting, declared(SCORING, "rank norm title_weight lead_weight by_paragraph weights"))
running = options(
    declared(RUNNING, "jobs scheduler no_cache"), flag(RUNNING, "--quiet", "Print only results and errors.")
)
