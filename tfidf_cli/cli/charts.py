"""A workbook's native charts. They refer to cells, so they follow a reader's edits."""

from typing import Any, NamedTuple

_MOST_BARS, _MOST_LINES = 40, 8
_COLOURS = ("#2F9C93", "#B4482A", "#3F5B9B", "#E0A526", "#7A4E9E", "#5C8A2E", "#C2588F", "#606A6D")
_SHARE_AXIS = {
    "num_format": "0%",
    "min": 0,
    "major_gridlines": {"visible": True, "line": {"color": "#E3E3E3"}},
}


class Chart(NamedTuple):
    """A chart of shares. Its columns count from 0."""

    kind: str  # "bars" has a bar for each row, "lines" a line for each row, and "grid" only shades the cells.
    title: str
    names: int  # This column has the rows' names.
    values: range


def draw(chart: Chart, book: Any, page: Any, columns: int, rows: int) -> None:
    """The table has this many columns, and this many rows below its header."""
    first, last = chart.values[0], chart.values[-1]
    if chart.kind == "bars":
        rows, drawn = min(rows, _MOST_BARS), book.add_chart({"type": "bar"})
        drawn.add_series(
            {
                "categories": [page.name, 1, chart.names, rows, chart.names],
                "values": [page.name, 1, first, rows, first],
                "fill": {"color": _COLOURS[0]},
                "data_labels": {"value": True, "num_format": "0%"},
                "gap": 40,
            }
        )
        drawn.set_y_axis({"reverse": True})
        drawn.set_x_axis(_SHARE_AXIS)
        drawn.set_legend({"none": True})
        place, size = (0, columns + 1), {"width": 640, "height": 140 + 26 * rows}
    else:
        page.conditional_format(
            1, first, rows, last, {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#7CC7C0"}
        )
        if chart.kind == "grid":
            return
        drawn = book.add_chart({"type": "line"})
        for row, colour in zip(range(1, min(rows, _MOST_LINES) + 1), _COLOURS, strict=False):
            drawn.add_series(
                {
                    "name": [page.name, row, chart.names],
                    "categories": [page.name, 0, first, 0, last],
                    "values": [page.name, row, first, row, last],
                    "line": {"color": colour, "width": 2},
                }
            )
        drawn.set_y_axis(_SHARE_AXIS)
        place, size = (rows + 2, 0), {"width": 980, "height": 420}
    drawn.set_title({"name": chart.title, "name_font": {"size": 13}})
    drawn.set_size(size)
    page.insert_chart(*place, drawn)
    page.set_landscape()
    page.fit_to_pages(1, 0)
