"""The bounds on one input. docs/limits.md lists them."""

from tfidf_cli.documents import TfidfError

MB = 1024 * 1024

TEXT_BYTES = 64 * MB  # a text file, one row, a word list, or the text taken out of a PDF
MARKUP_BYTES = 16 * MB
PACKED_BYTES = 256 * MB
UNPACKED_BYTES = 512 * MB
XML_BYTES = 128 * MB
XML_TAGS = 4_000_000
SHEET_CELLS = 10_000_000
PARQUET_ROWS = 20_000_000
PARQUET_UNPACKED_BYTES = 2048 * MB
PDF_STREAM_BYTES = 48 * MB
PDF_PAGES = 20_000
HTML_DEPTH = 2_000
HTML_TAGS = 1_000_000
HTML_ATTRIBUTES = 1_000  # of one tag
HTML_RULES_BY_TAGS = 200_000_000  # the style rules that show or hide something, times the tags
FRONT_MATTER_CHARACTERS = 1_000_000
MAIL_PARTS = 10_000
MAIL_HEADER_CHARACTERS = 10_000  # the rest of a header is not read
JSON_DEPTH = 100
JSON_VALUES = 5_000_000  # in one row


def too_large(what: str, limit: int) -> TfidfError:
    return TfidfError(f"{what} is larger than the limit of {limit // MB} MB")


def check_tag_count(tags: int) -> None:
    if tags > HTML_TAGS:
        raise TfidfError(f"the markup has more than the limit of {HTML_TAGS:,} tags")
