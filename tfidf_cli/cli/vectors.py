"""tfidf vectors"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from tfidf_cli.cli import options
from tfidf_cli.cli.help import MAIN, command
from tfidf_cli.cli.output import flat_view, text_output, with_fields, write
from tfidf_cli.cli.run import started
from tfidf_cli.documents import TfidfError
from tfidf_cli.vectors.matrix import MATRIX_EXTENSIONS, labels_path
from tfidf_cli.vectors.reduced import MOST_DIMENSIONS


@command("""
tfidf vectors train.jsonl -o train.npz
tfidf vectors new.jsonl --stats train.json -o new.npz
tfidf vectors posts/ --dimensions 100 -o lsa.npz
""")
@options.options(
    options.paths, options.output("Write to FILE: .npz, .mtx or .jsonl. [default: JSONL on stdout]")
)
@options.option(
    MAIN,
    "--dimensions",
    type=click.IntRange(1, MOST_DIMENSIONS),
    metavar="N",
    help="Reduce each vector to N numbers, by latent semantic analysis.",
)
@options.options(
    options.keep_fields, options.reading, options.analysis, options.weighting, options.norm, options.running
)
def vectors(paths: Sequence[str], dimensions: int | None, **given: Any) -> None:
    """Write the sparse document-term matrix, or its LSA vectors.

    With --stats, the columns are those of the statistics, whatever the documents.
    """
    with started(paths, given) as run:
        extension = Path(run.output or "stdout.jsonl").suffix.lower()
        if extension not in (*MATRIX_EXTENSIONS, ".jsonl"):
            raise TfidfError(f"{run.output}: vectors are written as .npz, .mtx or .jsonl")
        if run.output and extension == ".mtx":
            run.guard(labels_path(run.output))
        found = run.corpus().vectors(dimensions)
        run.stop_if_nothing_was_read()
        if run.output and extension in MATRIX_EXTENSIONS:
            found.save(run.output)
            return
        records = (
            with_fields({"id": name, "vector": row}, fields)
            for name, row, fields in zip(found.ids, found.rows(), found.fields, strict=True)
        )
        with text_output(run.output) as stream:
            write(records, flat_view((), lambda record: ()), "jsonl", stream, False, bool(run.keep_fields))
