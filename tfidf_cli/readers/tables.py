"""What CSV and XLSX share: a header somewhere near the top, then one document a row."""

from collections.abc import Iterable, Iterator, Sequence

from tfidf_cli.documents import Problem, Source, TfidfError
from tfidf_cli.readers.fields import Layout, missing_fields
from tfidf_cli.readers.options import ReadOptions

HEADER_ROWS = 50  # how far down a header is looked for


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def header_layout(cells: Sequence[str], above: Sequence[str], options: ReadOptions) -> Layout | None:
    """A header names the text column. Under a row as wide as itself, it is data that happens to."""
    layout = Layout(cells, options)
    if not layout.text:
        return None
    if filled(above) >= filled(cells) > 1 and layout.id is None and layout.title is None:
        return None
    return layout if filled(cells) > 1 or filled(above) <= 1 else None


def no_header(rows: Iterable[Sequence[str]], options: ReadOptions) -> TfidfError:
    return TfidfError(missing_fields(options.text_fields, max(rows, key=filled, default=[])))


def table_sources(
    name: str, layout: Layout, rows: Iterable[tuple[int, list[str] | TfidfError]]
) -> Iterator[Source | Problem]:
    if layout.missing:
        raise TfidfError(missing_fields(layout.missing, layout.columns))
    header = list(layout.columns)
    size, last_text = len(header), max(layout.text)
    for number, cells in rows:
        place = f"{name}:{number}"
        if isinstance(cells, TfidfError):
            yield Problem(place, str(cells))
        elif not any(map(str.strip, cells)) or cells == header:  # joined exports repeat the header
            continue
        elif len(cells) == size:
            yield layout.source(cells, place)
        elif len(cells) > last_text and not filled(cells[size:]):
            yield layout.source(cells + [""] * (size - len(cells)), place)
        else:
            yield Problem(place, f"the header has {size} cells and this row has {len(cells)}")
