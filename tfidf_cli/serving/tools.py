"""The four tools, as plain methods. Their docstrings are what an assistant reads to choose among them."""

import time
from collections.abc import Callable
from threading import Lock
from typing import Any

from tfidf_cli.corpus import Corpus, DocumentText
from tfidf_cli.documents import TfidfError

Result = dict[str, Any]

MOST_RESULTS = 50
PIECE_CHARACTERS = (
    8_000  # No text in a result is longer, so that one call cannot fill an assistant's context.
)
LONGEST_TEXT = 1_000_000
_SECONDS_FRESH = 1.0


class Tools:
    def __init__(self, corpus: Corpus, clock: Callable[[], float] = time.monotonic) -> None:
        self._corpus, self._clock = corpus, clock
        self._checked, self._checking = -_SECONDS_FRESH + clock(), Lock()

    def _fresh(self, top_k: int = 1) -> Corpus:
        """The files are looked at when a call comes, so an idle server does nothing."""
        if not 1 <= top_k <= MOST_RESULTS:
            raise TfidfError(f"top_k must be from 1 to {MOST_RESULTS}")
        with self._checking:
            if (now := self._clock()) - self._checked >= _SECONDS_FRESH:
                self._corpus.refresh()
                self._checked = now
        return self._corpus

    def search(self, query: str, top_k: int = 5, where: list[str] | None = None) -> Result:
        """Find the passages that best match a query, in Chinese, English or another language.

        Each hit has its id, its text, and where it lies: document, heading, and lines or page.
        The search is by words, so use those that the documents would use. "A phrase" is required, -word is
        excluded, prefix* finds any ending, and AND, OR and NOT work in capitals.
        `where` keeps only documents whose fields match, such as ["folder=guides", "date>=2024-01-01"].
        """
        hits = self._fresh(top_k).search(query, top_k, where=where)
        found = []
        for hit in hits:
            place = {"document": hit.document, "heading": hit.heading, "lines": hit.lines, "page": hit.page}
            entry = {"id": hit.id, "score": round(hit.score, 3)}
            entry |= {name: value for name, value in place.items() if value is not None} | hit.fields
            found.append(entry | _piece(hit.snippet if hit.text is None else hit.text, 0))
        return {"hits": found} | ({"notes": hits.notes} if hits.notes else {})

    def read(self, id: str, offset: int = 0) -> Result:
        """Read a passage, such as "guide.md#3", or a whole document, such as "guide.md".

        The passages around "guide.md#3" are "guide.md#2" and "guide.md#4". A long text comes in pieces:
        if the result has next_offset, call again with that as the offset.
        """
        parts = self._fresh().read(id)
        text = "\n".join(part.text for part in parts)
        if not 0 <= offset <= len(text):
            raise TfidfError(f"offset must be from 0 to {len(text)}")
        piece = _piece(text, offset)
        shown = _overlapping(parts, offset, piece.get("next_offset", len(text)))
        place = dict(shown[0].fields)
        if "lines" in place and "lines" in shown[-1].fields:
            place["lines"] = [place["lines"][0], shown[-1].fields["lines"][-1]]
        if (last_page := shown[-1].fields.get("page")) != place.get("page"):
            place["last_page"] = last_page
        return {"id": id, "title": parts[0].title, **place, "characters": len(text), **piece}

    def keywords(self, text: str | None = None, id: str | None = None, top_k: int = 10) -> Result:
        """Say what a passage or document (by id), or any text, is about. Give either id or text.

        A keyword's confidence is the chance that a careful reader would accept it.
        """
        if text and len(text) > LONGEST_TEXT:
            raise TfidfError(f"the text is longer than {LONGEST_TEXT:,} characters")
        entries = [
            {"term": keyword.term, "score": round(keyword.score, 3), "count": keyword.count}
            | ({} if keyword.confidence is None else {"confidence": round(keyword.confidence, 2)})
            for keyword in self._fresh(top_k).keywords_of(top_k, id=id, text=text)
        ]
        return {"keywords": entries}

    def similar(self, id: str, top_k: int = 5) -> Result:
        """Find the passages that are most like a passage or a whole document, with the terms that
        they share.
        """
        corpus = self._fresh(top_k)
        return {
            "similar": [
                {
                    "id": other.id,
                    "score": round(other.score, 3),
                    **corpus.read(other.id)[0].fields,
                    "terms": other.terms,
                }
                for other in corpus.similar_to(id, top_k)
            ]
        }


def _piece(text: str, start: int) -> Result:
    """It ends with a line, if one ends in its second half."""
    end = start + PIECE_CHARACTERS
    if end >= len(text):
        return {"text": text[start:]}
    end = text.rfind("\n", end - PIECE_CHARACTERS // 2, end) + 1 or end
    return {"text": text[start:end], "next_offset": end}


def _overlapping(parts: list[DocumentText], start: int, end: int) -> list[DocumentText]:
    """The parts that these characters of their joined text come from."""
    found, first = [], 0
    for part in parts:
        last = first + len(part.text)
        if first < max(end, start + 1) and start <= last:
            found.append(part)
        first = last + 1
    return found
