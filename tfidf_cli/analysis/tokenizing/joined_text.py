"""The texts of several documents as one string, so that they can be tokenized together."""

from collections.abc import Sequence

import numpy as np

from tfidf_cli.arrays import Indices, bounds_of
from tfidf_cli.documents import Document


class JoinedText:
    """Each document's text is followed by a line break. All offsets are into `text`."""

    def __init__(self, documents: Sequence[Document]) -> None:
        texts = [document.text for document in documents]
        self.text = "\n".join([*texts, ""])
        # Document n runs from bounds[n] to bounds[n + 1].
        self.bounds: Indices = bounds_of([len(text) + 1 for text in texts])
        # Each row says where a document's title, body and lead start, and where its lead ends.
        landmarks = np.array(list(map(_landmarks, documents)), np.intp).reshape(-1, 4)
        self.landmarks: Indices = landmarks + self.bounds[:-1, None]
        # These are the start and end of each code block.
        self.code = [
            (body + offset, body + offset + length)
            for document, body in zip(documents, self.landmarks[:, 1].tolist(), strict=True)
            for offset, length in document.layout.code
        ]


def _landmarks(document: Document) -> tuple[int, int, int, int]:
    body_start = len(document.title) + 1 if document.title else 0
    lead_start = 0
    for _ in range(document.lead):
        lead_start = document.body.find("\n", lead_start) + 1
    lead_end = document.body.find("\n", lead_start)
    return (
        0,
        body_start,
        body_start + lead_start,
        body_start + (len(document.body) if lead_end < 0 else lead_end),
    )
