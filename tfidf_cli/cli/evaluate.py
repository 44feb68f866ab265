"""tfidf evaluate, and tfidf tune"""

import os
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tfidf_cli.cli import options
from tfidf_cli.cli.cells import as_json
from tfidf_cli.cli.help import command
from tfidf_cli.cli.options import SCORING, flag, option
from tfidf_cli.cli.output import Record, View, flat_view
from tfidf_cli.cli.run import started
from tfidf_cli.documents import TfidfError
from tfidf_cli.files import own_format
from tfidf_cli.keyphrases.model.weights import FORMAT
from tfidf_cli.options import Options
from tfidf_cli.version import __version__

if TYPE_CHECKING:
    from tfidf_cli.training.gold import Evaluation

_LOG_FORMAT = "tfidf-experiment"
_tag_field = option(
    options.READING,
    "--tag-field",
    metavar="NAME",
    help="The field with the known keywords. [default: keywords, tags, 关键词 or 标签]",
)


@command("""
tfidf evaluate tagged.jsonl
tfidf evaluate tagged.csv --max-words 2 --log experiments.jsonl
""")
@options.options(options.paths, options.printing, _tag_field)
@option(
    options.SHOWING,
    "--log",
    type=options.PATH,
    metavar="FILE",
    help="Append the settings and figures to FILE, as JSONL.",
)
@options.options(options.reading, options.analysis, options.ranking, options.running)
def evaluate(paths: Sequence[str], log: str | None, tag_field: str | None, **given: Any) -> None:
    """Score the ranking against known keywords.

    Documents need a 'keywords' or 'tags' field. Figures are percentages at 5, 10 and 15 keywords.
    'keyword_forms' may list each keyword's accepted forms. With 'acceptable', which lists terms that
    are no fault, the columns match, subject and poor are added.
    """
    with started(paths, given) as run:
        if log and os.path.isfile(log) and os.path.getsize(log) and own_format(log) != _LOG_FORMAT:
            raise TfidfError(f"{log} exists and is not an experiment log; choose another name")
        records, view = tabulated([run.corpus().evaluate(tag_field=tag_field)])
        run.write(records, view)
        if log:
            _append(log, run.paths, given, records)


def tabulated(results: Sequence["Evaluation"]) -> tuple[list[Record], View]:
    records = [
        {"k": k, **asdict(figures), "documents": result.documents}
        | (asdict(result.agreement) if result.agreement else {})
        for result in results
        for k, figures in result.at.items()
    ]
    return records, flat_view(tuple(records[0]), lambda record: [tuple(record.values())])


def _append(log: str, paths: Sequence[str], given: dict[str, Any], figures: list[Record]) -> None:
    def written(value: Any) -> Any:
        return (
            list(map(written, value))
            if isinstance(value, tuple)
            else str(value)
            if isinstance(value, Path)
            else value
        )

    chosen = {
        name: value for name, value in given.items() if name in Options.__annotations__ and name != "jobs"
    }
    entry = {
        "format": _LOG_FORMAT,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "tfidf": __version__,
        "paths": paths,
        "settings": {name: written(value) for name, value in chosen.items() if value not in (None, ())},
        "figures": figures,
    }
    with open(log, "a", encoding="utf-8", errors="backslashreplace") as file:
        file.write(f"{as_json(entry)}\n")


@command("""
tfidf tune tagged.jsonl -o weights.json
tfidf keywords posts/ --weights weights.json
""")
@options.options(
    options.paths, options.output("The weights file to write.", True), options.output_format, _tag_field
)
@option(
    SCORING,
    "--importance",
    type=float,
    multiple=True,
    metavar="X",
    help="How much a PATH counts; give it once for each. [default: 1]",
)
@flag(SCORING, "--from-scratch", "Start from neutral weights, not from the shipped ones or --weights.")
@options.options(options.reading, options.analysis, options.weighting, options.weights, options.running)
def tune(
    paths: Sequence[str], from_scratch: bool, importance: Sequence[float], tag_field: str | None, **given: Any
) -> None:
    """Fit the ranking to your own tagged documents.

    Documents need the fields that 'evaluate' reads, and each PATH is a corpus of its own. Prints F1@10 before
    tuning, and after it by five-fold cross-validation.
    """
    with started(paths, given, FORMAT) as run:
        target, run.output = run.output, None
        if target is None:
            raise TfidfError("tune writes its weights to a file: give -o weights.json")
        first, *others = (run.corpus([path]) for path in run.paths)
        result = first.tune(
            *others, from_scratch=bool(from_scratch), importance=importance, tag_field=tag_field
        )
        result.weights.save(target)
        columns = ("path", "documents", "before", "after")
        figures = zip(run.paths, result.documents, result.before, result.after, strict=True)
        records = (dict(zip(columns, row, strict=True)) for row in figures)
        run.write(records, flat_view(columns, lambda record: [tuple(record.values())]))
        if sum(result.after) < sum(result.before):
            run.note("tuning did not help on these documents; keep the weights that you started from")
