"""From paths to clean text: `discover` finds files, `read_sources` splits them, `parse` cleans them."""

from tfidf_cli.readers.decoding import detect_encoding, read_text
from tfidf_cli.readers.discovery import InputFile, discover
from tfidf_cli.readers.fields import as_text
from tfidf_cli.readers.formats import INPUT_FORMATS, may_hold_rows
from tfidf_cli.readers.given import Text, given_table, listed, one_source
from tfidf_cli.readers.items import Item, Note, Skipped
from tfidf_cli.readers.options import HTML_MODES, ReadOptions
from tfidf_cli.readers.own_files import written_by_tfidf
from tfidf_cli.readers.sources import parse, read_sources
from tfidf_cli.readers.text.characters import normalise

__all__ = [
    "HTML_MODES",
    "INPUT_FORMATS",
    "InputFile",
    "Item",
    "Note",
    "ReadOptions",
    "Skipped",
    "Text",
    "as_text",
    "detect_encoding",
    "discover",
    "given_table",
    "listed",
    "may_hold_rows",
    "normalise",
    "one_source",
    "parse",
    "read_sources",
    "read_text",
    "written_by_tfidf",
]
