"""A document's digest is a hash of all that decides it, and is the key of its record."""

import hashlib
from collections.abc import Mapping

from tfidf_cli.analysis.records import citation_in
from tfidf_cli.documents import Source

# A digest is the hash of the source, and then the number of the passage, from 0.
_HASH_BYTES, _NUMBER_BYTES = 12, 4
DIGEST_BYTES = _HASH_BYTES + _NUMBER_BYTES


def digest_of(source: Source) -> bytes:
    """That of its whole document, or of its first passage."""
    digest = hashlib.sha256(
        f"{source.format} {len(source.title)} {source.title}".encode("utf-8", "surrogatepass")
    )
    content = source.content
    digest.update(content if isinstance(content, bytes) else content.encode("utf-8", "surrogatepass"))
    return sibling(digest.digest(), 0)


def sibling(digest: bytes, number: int) -> bytes:
    """The digest of another passage of the same source."""
    return digest[:_HASH_BYTES] + number.to_bytes(_NUMBER_BYTES)


def siblings(digest: bytes, records: Mapping[bytes, bytes]) -> list[bytes]:
    """The digests of all of a source's documents. There are none if its first record is missing."""
    if digest not in records:
        return []
    citation = citation_in(records[digest])
    return [sibling(digest, number) for number in range(citation.passages)] if citation else [digest]
