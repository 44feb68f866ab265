"""Splices tags into a header of `Key: value` lines, as Pelican reads it."""

import re
from collections.abc import Sequence

from tfidf_cli.documents import TfidfError
from tfidf_cli.readers.front_matter.finding import find_header, header_entries
from tfidf_cli.tagging.editing.style import inserted, newline_of


def with_header_tags(text: str, field: str, tags: Sequence[str]) -> str:
    header = find_header(text)
    assert header
    lines = header_entries(header.block(text)).get(field.lower(), [])
    if len(lines) > 1:
        raise TfidfError(f"its header gives {field!r} more than one line")
    block = text[header.start : header.end]
    if entry := re.search(rf"(?i)(?<![^\r\n]) {{0,3}}{re.escape(field)}:[^\r\n]*", block):
        separator = "; " if ";" in lines[0] else ", "
        joint = separator if lines[0] and not lines[0].endswith(separator[0]) else " "
        end = header.start + entry.start() + len(entry[0].rstrip())
        return inserted(text, end, joint + separator.join(tags))
    key = field.capitalize() if block.lstrip()[0].isupper() else field
    end = header.start + len(block.rstrip("\r\n"))
    return inserted(text, end, f"{newline_of(text)}{key}: {', '.join(tags)}")
