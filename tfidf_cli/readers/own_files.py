"""Recognise this tool's own output, so that it is not read back as a document."""


def written_by_tfidf(head: bytes) -> bool:
    """`head` is a file's first 4096 bytes."""
    return head.startswith(b'{"format": "tfidf-')
