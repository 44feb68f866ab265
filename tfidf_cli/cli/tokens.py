"""tfidf tokens"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

from tfidf_cli.analysis.inspection import Columns, Token
from tfidf_cli.cli import options
from tfidf_cli.cli.cells import delimited_columns
from tfidf_cli.cli.help import command
from tfidf_cli.cli.output import DELIMITERS, TEXT_FORMATS, Record, View, flat_view, text_of
from tfidf_cli.cli.run import started

_COLUMNS = ("text", "term", "tag", "word_class", "kept", "reason")
_KEYS = [field.name for field in fields(Token)]
_cells = attrgetter(*_COLUMNS)


@command("""
echo '我们用Node.js重写了后端' | tfidf tokens
tfidf tokens post.md --user-dict terms.txt -f jsonl
""")
@options.options(
    options.paths, options.printing, options.reading, options.analysis, options.stats, options.running
)
def tokens(paths: Sequence[str], **given: Any) -> None:
    """Show each token, and why it was kept or dropped."""
    with started(paths, given) as run:
        if run.format in TEXT_FORMATS:
            run.write_pieces(run.corpus().printed_tokens(partial(_as_text, run.format)), _VIEW)
        else:
            run.write(*tabulated(run.corpus().tokens()))


def tabulated(documents: Iterable[tuple[str, list[Token]]]) -> tuple[Iterable[Record], View]:
    return ({"id": name, "tokens": found} for name, found in documents), _VIEW


def _rows(record: Record) -> Iterator[Sequence[Any]]:
    return map((record["id"],).__add__, map(_cells, record["tokens"]))


_VIEW = flat_view(("id", *_COLUMNS), _rows)


def _as_text(file_format: str, documents: list[tuple[str, Columns]]) -> str:
    """There are millions of tokens, so no object is made for each."""
    if file_format in DELIMITERS:
        columns = [[name for name, own in documents for _ in own[0]]]
        columns += [
            list(chain.from_iterable(own[place] for _, own in documents)) for place in range(len(_COLUMNS))
        ]
        return delimited_columns(columns, DELIMITERS[file_format])
    records = (
        {"id": name, "tokens": [dict(zip(_KEYS, values, strict=True)) for values in zip(*own, strict=True)]}
        for name, own in documents
    )
    return text_of(records, _VIEW, file_format)
