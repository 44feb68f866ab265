"""Puts passages together again, for a reader who asks for their whole document."""

from collections.abc import Sequence

from tfidf_cli.documents import Document, Layout


def joined(passages: Sequence[Document]) -> Document:
    """One document with all of their text, in which code is still known to be code."""
    first, *others = passages
    parts, code = [first.body] if first.body else [], list(first.layout.code)
    size = sum(len(part) + 1 for part in parts)
    for passage in others:
        body_start = size + len(passage.text) - len(passage.body)
        code += ((body_start + offset, length) for offset, length in passage.layout.code)
        parts.append(passage.text)
        size += len(passage.text) + 1
    return Document(first.title, "\n".join(parts), layout=Layout(code=code))
