"""Describes pairs of a document and a tag that it might have.

A tagged document is described as if it had no tags: its own are taken out of every count.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from tfidf_cli.arrays import Array, find, ranges
from tfidf_cli.tagging.mentions import Mentions, earliness
from tfidf_cli.tagging.ridge import Ridge
from tfidf_cli.tagging.tag_set import TagSet
from tfidf_cli.tagging.texts import Texts

_PREDICTED = 20  # the ridge regression's best tags are candidates, besides those that are mentioned
_NEW = 8  # and so are those of the best keywords that are no tags yet
_CELLS_IN_BLOCK = 3_000_000


@dataclass
class Pairs:
    """Each array has one row for a pair."""

    document: Array
    tag: Array  # a column of the TagSet, or -1 for a new tag
    keyword: Array  # for a new tag, its row in Texts.keywords
    mention: Array  # its row in Mentions.rows
    is_right: Array  # whether the document has the tag
    features: Array  # pairs x len(NAMES)

    @classmethod
    def joined(cls, parts: list["Pairs"]) -> "Pairs":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


KNOWN = (
    *("known", "ridge", "ridge_to_best", "frequency", "keyword_rank", "name_in_text", "name_in_title"),
    *("usually_mentioned", "mentioned", "mentioned_ridge", "count", "tfidf_to_best", "idf", "in_title"),
    *("early", "name_length", "precision", "title_precision", "weighted_precision"),
)
NEW = ("new", "new_rank", "new_share", "new_count", "new_in_title", "new_df", "new_on_site")
NAMES = (*KNOWN, *NEW)


class Features:
    def __init__(self, texts: Texts, tags: TagSet, mentions: Mentions, ridge: Ridge) -> None:
        self._texts, self._tags, self._mentions = texts, tags, mentions
        self._ridge, self._known = ridge, tags.matrix[tags.tagged]
        rows = mentions.rows
        # For each row of the mentions: 1 for any; 1 for one in the title; and more for a prominent one.
        strength = rows["count"] / (rows["count"] + 2) + rows["in_title"] / 2
        self._kinds = np.array([rows["count"] > 0, rows["in_title"], strength**2], np.float32)
        places = mentions.places(tags.tagged)
        right = places.multiply(self._known > 0).tocsr()
        # kinds x tags: the mentions in tagged documents, and those in documents that have the tag.
        self._seen, self._led_to_tag = (
            np.array([np.bincount(cells.indices, kind[cells.data], len(tags)) for kind in self._kinds])
            for cells in (places, right)
        )
        order = np.lexsort((-tags.counts, tags.keys))
        keys, firsts = np.unique(tags.keys[order], return_index=True)
        self._keyword_tags = np.append(order[firsts], -1)[find(keys, texts.keywords["key"])]

    def blocks(self, documents: Array, top_k: int = 0) -> Iterator[Pairs]:
        """Each document has at least `top_k` candidates, if the site has as many tags."""
        step = max(_CELLS_IN_BLOCK // max(len(self._tags), 2000), 1)
        for first in range(0, len(documents), step):
            yield self._pairs(documents[first : first + step], top_k)

    def _pairs(self, documents: Array, top_k: int) -> Pairs:
        own = self._tags.matrix[documents].toarray() > 0
        sizes = np.diff(self._texts.bounds)[documents]
        keywords = ranges(self._texts.bounds[documents], sizes)
        rows, tags = np.repeat(np.arange(len(documents)), sizes), self._keyword_tags[keywords]
        ranks = self._texts.keywords["rank"][keywords]
        # A tag that only this document has would be new to the site without it.
        is_right, is_known = (tags >= 0) & own[rows, tags], tags >= 0
        is_known &= self._tags.counts[tags] > is_right
        keyword_ranks = np.zeros(own.shape, np.float32)
        keyword_ranks[rows[is_known], tags[is_known]] = ranks[is_known].astype(np.float32) ** -0.5
        new = ~is_known & (ranks <= max(_NEW, top_k))
        return Pairs.joined(
            [
                self._known_pairs(documents, own, keyword_ranks, top_k),
                self._new_pairs(documents[rows[new]], keywords[new], is_right[new]),
            ]
        )

    def _known_pairs(self, documents: Array, own: Array, keyword_ranks: Array, top_k: int) -> Pairs:
        """`own` and `keyword_ranks` are documents x tags."""
        mentions, counts, tagged = self._mentions, self._tags.counts, len(self._tags.tagged)
        predicted, places = self._ridge.predict(documents, self._known), mentions.places(documents).toarray()
        in_text, in_title = mentions.parts(documents)
        exists = ~own | (counts > 1)
        wanted = (places > 0) | (in_title > 0.5)
        best = min(_PREDICTED + top_k, len(counts))
        # Where the text says nothing, the commonest tags come first.
        order = np.where(exists, predicted + (counts / tagged / 1000).astype(np.float32), -np.inf)
        np.put_along_axis(wanted, np.argpartition(order, -best, axis=1)[:, -best:], True, axis=1)
        rows, tags = pair = np.nonzero(wanted & exists)

        def to_best(values: Array, floor: float) -> Array:
            highest = np.zeros(len(documents), values.dtype)
            np.maximum.at(highest, rows, values)
            return values / (highest[rows] + floor)

        is_right, is_tagged, mention = own[pair], (own.sum(axis=1) > 0)[rows], mentions.rows[places[pair]]
        kinds = self._kinds[:, places[pair]]
        mentioned, titled, strength = kinds[0], kinds[1], np.sqrt(kinds[2])
        seen, led = self._seen[:, tags] - kinds * is_tagged, self._led_to_tag[:, tags] - kinds * is_right
        uses, ridge = counts[tags] - is_right, predicted[pair].clip(0)
        idf = np.log((len(self._texts) + 1) / (mentions.df[tags] + 0.5))
        # Each share is smoothed towards what is usual, so that one or two documents move it little.
        weighted_precision = (led[2] + 0.15) / (seen[2] + 0.5)
        title_precision = (led[1] + 2 * weighted_precision) / (seen[1] + 2)
        columns = {
            "known": 1,
            "ridge": np.sqrt(ridge),
            "ridge_to_best": to_best(ridge, 0.05),
            "frequency": np.log((uses + 0.5) / tagged),
            "keyword_rank": keyword_ranks[pair],
            "name_in_text": in_text[pair] * (1 - mentioned),
            "name_in_title": in_title[pair] * (1 - titled),
            "usually_mentioned": -np.log(1 - (led[0] + 0.7) / (uses + 1)) * (1 - mentioned),
            "mentioned": mentioned,
            "mentioned_ridge": mentioned * np.sqrt(ridge),
            "count": np.log1p(mention["count"]),
            "tfidf_to_best": to_best(np.log1p(mention["count"] + 2 * titled) * idf, 1),
            "idf": mentioned * idf / np.log(len(self._texts) + 1),
            "in_title": titled,
            "early": earliness(mention),
            "name_length": mentioned * np.log(mentions.words[tags].clip(0.5)),
            "precision": mentioned * np.log((led[0] + 0.3) / (seen[0] + 1.5)),
            "title_precision": titled * np.log(title_precision / (1 - title_precision)),
            "weighted_precision": strength * weighted_precision,
        }
        table = _table(columns, len(rows))
        return Pairs(documents[rows], tags, np.full(len(rows), -1), places[pair], is_right, table)

    def _new_pairs(self, documents: Array, rows: Array, is_right: Array) -> Pairs:
        keywords, counts = self._texts.keywords[rows], self._tags.counts
        columns = {
            "new": 1,
            "new_rank": -np.log(keywords["rank"].astype(np.float32)),
            "new_share": np.sqrt(keywords["share"]),
            "new_count": np.log1p(keywords["count"]),
            "new_in_title": keywords["in_title"],
            "new_df": np.log(self._texts.keyword_df[self._texts.keyword_ids[rows]]),
            # The chance that the site's next tag is a new one (Good, 1953).
            "new_on_site": np.log((np.sum(counts == 1) + 0.5) / (counts.sum() + 1)),
        }
        nothing = np.zeros(len(rows), int)
        return Pairs(documents, nothing - 1, rows, nothing, is_right, _table(columns, len(rows)))


def _table(columns: dict, size: int) -> Array:
    table = np.zeros((size, len(NAMES)), np.float32)
    for name, values in columns.items():
        table[:, NAMES.index(name)] = values
    return table
