"""One self-contained HTML page for browsing a corpus.

content.py   what the caller supplies
limits.py    how much of it the page holds
payload.py   the same content in the shape that the page's script reads
page.py      the payload and the files in assets/, put together
"""

from .content import Entry, Mark, Theme
from .limits import MAX_DOCUMENTS
from .page import render

__all__ = ["MAX_DOCUMENTS", "Entry", "Mark", "Theme", "render"]
