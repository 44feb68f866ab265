"""tfidf tokens"""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from operator import attrgetter, itemgetter
from typing import Any

from tfidf_cli.analysis.inspection import Token
from tfidf_cli.cli import options
from tfidf_cli.cli.help import command
from tfidf_cli.cli.output import Record, flat_view
from tfidf_cli.cli.run import started

_COLUMNS = ("text", "term", "tag", "word_class", "kept", "reason")
_KEYS = [field.name for field in fields(Token)]
_values, _cells = attrgetter(*_KEYS), itemgetter(*_COLUMNS)


@command("""
echo '我们用Node.js重写了后端' | tfidf tokens
tfidf tokens post.md --user-dict terms.txt -f jsonl
""")
@options.options(
    options.paths, options.printing, options.reading, options.analysis, options.stats, options.running
)
def tokens(paths: Sequence[str], **given: Any) -> None:
    """Show each token, and why it was kept or dropped."""

    def rows(record: Record) -> Iterator[Sequence[Any]]:
        return ((record["id"], *_cells(token)) for token in record["tokens"])

    with started(paths, given) as run:
        records = (
            {"id": name, "tokens": [dict(zip(_KEYS, _values(token), strict=True)) for token in found]}
            for name, found in run.corpus().tokens()
        )
        run.write(records, flat_view(("id", *_COLUMNS), rows))
