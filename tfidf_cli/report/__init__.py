"""One self-contained HTML page for browsing a corpus.

content.py   what the caller supplies
limits.py    how much of it the page holds
payload.py   the same content in the shape that the page's script reads
page.py      the payload and the files in assets/, put together
"""

from tfidf_cli.report.content import Entry, Mark, Theme
from tfidf_cli.report.limits import MAX_DOCUMENTS
from tfidf_cli.report.page import render

__all__ = ["MAX_DOCUMENTS", "Entry", "Mark", "Theme", "render"]
