"""From paths to clean text: `discover` finds files, `read_sources` splits them, `parse` cleans them."""

from tfidf_cli.readers.characters import normalise
from tfidf_cli.readers.decoding import read_text
from tfidf_cli.readers.discovery import InputFile, Skipped, discover
from tfidf_cli.readers.options import INPUT_FORMATS, ReadOptions
from tfidf_cli.readers.parsing import parse
from tfidf_cli.readers.sources import read_sources

__all__ = [
    "INPUT_FORMATS",
    "InputFile",
    "ReadOptions",
    "Skipped",
    "discover",
    "normalise",
    "parse",
    "read_sources",
    "read_text",
]
