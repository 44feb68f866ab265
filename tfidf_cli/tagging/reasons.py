"""Why a tag is suggested: which similar documents have it, and where the text mentions it."""

from collections.abc import Mapping, Sequence

import numpy as np

from tfidf_cli.tagging.mentions import Mentions
from tfidf_cli.tagging.results import Reason, Tag
from tfidf_cli.tagging.tag_set import TagNames, TagSet
from tfidf_cli.tagging.texts import Texts

_SIMILAR = 3
_LEAST_COSINE = 0.05
_MOST_COMPARED = 2000  # of a tag's documents
_CONTEXT = 25  # characters on each side of a mention


def explain(
    texts: Texts, names: TagNames, site: TagSet, ids: Sequence[str], found: Mapping[int, Sequence[Tag]]
) -> None:
    """Fills in `explain` of each tag in `found`, which is by document."""
    columns = {tag.term: 0 for own in found.values() for tag in own}
    if not columns:
        return
    columns = {term: column for column, term in enumerate(columns)}
    mentions = Mentions(texts, list(map(names.name, columns)))
    by_tag = site.matrix.T.tocsr()
    holders = {
        names.identity(tag): by_tag.indices[slice(*by_tag.indptr[column : column + 2])][:_MOST_COMPARED]
        for column, tag in enumerate(site.spellings)
    }
    every_text = (text for each in texts.collections for batch in each.batches() for text in batch.texts)
    for document, text in enumerate(every_text):
        if not found.get(document):
            continue
        places = mentions.places(np.array([document])).toarray()[0]
        vector = texts.vectors[document].toarray()[0]
        for tag in found[document]:
            others = holders.get(names.identity(tag.term), np.zeros(0, int))
            cosines = texts.vectors[others] @ vector
            best = np.argsort(-cosines, kind="stable")[:_SIMILAR]
            similar = [ids[other] for other in others[best[cosines[best] >= _LEAST_COSINE]]]
            count, in_title, _, start, end = mentions.rows[places[columns[tag.term]]].tolist()
            tag.explain = Reason(similar, count, in_title, _snippet(text, start, end) if count else "")


def _snippet(text: str, start: int, end: int) -> str:
    """Within its line, and without parts of words where the text has spaces."""
    before = text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    if len(before) == _CONTEXT:
        before = "…" + before.split(" ", 1)[-1]
    if len(after) == _CONTEXT:
        after = after.rsplit(" ", 1)[0] + "…"
    return before + text[start:end] + after
