"""tfidf tokens"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import partial
from operator import attrgetter
from typing import Any

from tfidf_cli.analysis.inspection import Token
from tfidf_cli.cli import options
from tfidf_cli.cli.help import command
from tfidf_cli.cli.output import TEXT_FORMATS, Record, View, flat_view, text_of
from tfidf_cli.cli.run import started

_COLUMNS = ("text", "term", "tag", "word_class", "kept", "reason")
_KEYS = [field.name for field in fields(Token)]
_values, _cells = attrgetter(*_KEYS), attrgetter(*_COLUMNS)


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


def _as_text(file_format: str, documents: list[tuple[str, list[Token]]]) -> str:
    shown = _entries if file_format in ("json", "jsonl") else list
    return text_of(({"id": name, "tokens": shown(found)} for name, found in documents), _VIEW, file_format)


def _entries(found: Iterable[Token]) -> list[Any]:
    return [dict(zip(_KEYS, _values(token), strict=True)) for token in found]
