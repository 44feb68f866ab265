"""tfidf tag"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from tfidf_cli.cli import options
from tfidf_cli.cli.help import MAIN, command
from tfidf_cli.cli.options import SHOWING, flag, option
from tfidf_cli.cli.output import Record, View, field_columns_of, flat_view, kept_cells, with_fields
from tfidf_cli.cli.run import from_settings_file, started
from tfidf_cli.documents import Problem, TfidfError

if TYPE_CHECKING:
    from tfidf_cli.tagging.results import DocumentTags, Tagging


@command(
    """
tfidf tag content/posts
tfidf tag content/posts --write
tfidf tag content/posts -o tags.csv
tfidf tag content/posts --apply tags.csv
tfidf tag content/posts - --explain < draft.md
tfidf tag questions.csv -k 3 -o tags.csv
""",
    common="--top-k --output --apply --write --all --save --vocabulary --stopwords --tag-field --explain",
)
@options.paths
@option(
    MAIN,
    "-k",
    "--top-k",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Tags for each document; --write takes none past N. [default: as many as are likely]",
)
@option(
    MAIN,
    "--tag-field",
    metavar="NAME",
    help="The field with the tags. [default: tags, keywords, 标签 or 关键词]",
)
@flag(MAIN, "--all", "Also suggest additions for documents that have tags.")
@option(MAIN, "--write", is_flag=True, help="Add the tags to the front matter of the Markdown files.")
@option(
    MAIN,
    "--apply",
    type=options.FILE,
    help="Write exactly the tags of this reviewed table, which has id and tag columns.",
)
@option(
    MAIN,
    "--save",
    type=options.PATH,
    metavar="FILE",
    help="Write the set of tags, one a line, to edit and give to --vocabulary.",
)
@options.printing
@flag(SHOWING, "--explain", "Show which similar documents have each tag, and where the text mentions it.")
@options.options(options.keep_fields, options.reading, options.analysis, options.running)
def tag(paths: Sequence[str], top_k: int | None, write: bool, **given: Any) -> None:
    """Suggest tags for posts, and write them into the posts.

    With - among the paths, suggest tags only for the post on stdin.
    """
    from tfidf_cli.tagging.results import check_new

    site = [path for path in paths if path != "-"]
    with started(paths, given) as run:
        if write and "-" in run.paths:
            raise TfidfError("--write edits files; it cannot go with a post on stdin")
        _ = run.format  # a wrong -o must stop the run before a post is edited
        if given["save"]:
            run.guard_saved(given["save"])
            check_new(given["save"])
        explain = bool(given["explain"]) and not given["apply"]
        if given["apply"]:
            _refuse_beside_apply(given | {"top_k": top_k})
            tagging, write = run.corpus().apply_tags(given["apply"], tag_field=given["tag_field"]), True
        else:
            post = run.corpus(["-"], input_format=None, where=None) if site and "-" in paths else None
            tagging = run.corpus(site).tags(
                top_k,
                to=post,
                tag_field=given["tag_field"],
                include_tagged=bool(given["all"]),
                explain=explain,
                write=write,
            )
        run.stop_if_nothing_was_read()
        run.progress.stop()
        if given["save"]:
            tagging.save_vocabulary(given["save"])
        if not given["apply"]:
            run.note(_learning(tagging))
        for each in tagging:
            if each.not_written:
                run.problem(Problem(each.id, f"not written: {each.not_written}"))
        if outcome := _added(tagging) if given["apply"] else _outcome(tagging, write, bool(given["all"])):
            run.note(outcome)
        run.write((_record(each, write) for each in tagging), _view(run.field_columns, explain))


def _view(field_columns: Sequence[str], explain: bool) -> View:
    def rows(record: Record) -> Iterator[Sequence[Any]]:
        for rank, tag in enumerate(record["tags"], 1):
            why = [_why(tag["explain"])] if explain else []
            cells = (tag["term"], tag["score"], "new" * tag["new"], *why)
            yield record["id"], rank, *cells, *kept_cells(record, field_columns)

    return flat_view(("id", "rank", "tag", "score", "new", *["why"] * explain), rows, field_columns)


def tabulated(found: Sequence["DocumentTags"]) -> tuple[Iterable[Record], View]:
    explain = any(tag.explain for document in found for tag in document.tags)
    return (_record(document, False) for document in found), _view(field_columns_of(found), explain)


def _refuse_beside_apply(given: dict[str, Any]) -> None:
    for name in ("top_k", "all", "explain", "save"):
        if given[name] and not from_settings_file(name):
            option_name = "--" + name.replace("_", "-")
            raise TfidfError(f"--apply writes exactly the table's tags; it cannot go with {option_name}")


def _record(found: "DocumentTags", write: bool) -> Record:
    tags = [
        {"term": tag.term, "score": tag.score, "new": tag.new}
        | ({"explain": asdict(tag.explain)} if tag.explain else {})
        for tag in found.tags
    ]
    record: Record = {"id": found.id, "tags": tags, "existing": found.existing}
    return with_fields(record | ({"written": found.written} if write else {}), found.fields)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _why(reason: dict[str, Any]) -> str:
    parts = []
    if reason["mentions"]:
        title = ", in the title" * reason["in_title"]
        parts.append(f"{_counted(reason['mentions'], 'mention')}{title}: “{reason['snippet']}”")
    if reason["similar"]:
        parts.append(f"like {', '.join(reason['similar'])}")
    return "; ".join(parts) or "not mentioned, and no similar document has it"


def _learning(tagging: "Tagging") -> str:
    if not tagging.tagged:
        return f"found no {tagging.field!r} to learn from, so the tags are subjects that documents share"
    field = f" in {tagging.field!r}" * (tagging.field != "tags")
    learned = (
        f"learned {_counted(tagging.site_tags, 'tag')}{field} from {_counted(tagging.tagged, 'document')}"
    )
    if not (accuracy := tagging.accuracy):
        return f"{learned}, too few for a cross-validated accuracy"
    figures = f"precision {accuracy.precision:.0f}%, recall {accuracy.recall:.0f}%, F1 {accuracy.f1:.0f}%"
    return f"{learned}; cross-validated top 3: {figures}"


def _outcome(tagging: "Tagging", write: bool, include_tagged: bool) -> str:
    if not tagging.documents:
        return "every document has tags; --all suggests additions" * (
            bool(tagging.tagged) and not include_tagged
        )
    parts = [_added(tagging)] * write
    if bare := sum(not each.tags and not each.existing for each in tagging):
        parts.append(f"no likely tag for {_counted(bare, 'document')}")
    return "; ".join(parts)


def _added(tagging: "Tagging") -> str:
    written = [each for each in tagging if each.written]
    tags = sum(len(each.tags) for each in written)
    return f"added {_counted(tags, 'tag')} to {_counted(len(written), 'file')}"
