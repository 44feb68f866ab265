"""Chooses each document's suggestions, given the tags that the site has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from tfidf_cli.arrays import Array, run_starts
from tfidf_cli.tagging.features import Features, Pairs
from tfidf_cli.tagging.mentions import Mentions
from tfidf_cli.tagging.model import Model
from tfidf_cli.tagging.results import Tag
from tfidf_cli.tagging.ridge import Ridge
from tfidf_cli.tagging.starter.choice import most_tags, starter_tags
from tfidf_cli.tagging.tag_set import TagNames, TagSet, overlap, same
from tfidf_cli.tagging.texts import Texts
from tfidf_cli.training.gold import Accuracy

CONFIDENT = 0.3  # the least chance at which a tag is offered unasked
CONFIDENT_ADDITION = 0.8  # the same for a tagged document, whose author has passed the tag over once
_FEW = 20  # tagged documents
_FEWEST_TO_JUDGE = 5
_JUDGED = 3  # suggestions


class Tagger:
    def __init__(
        self, texts: Texts, names: TagNames, tags: Sequence[Sequence[str]], earlier: "Tagger | None" = None
    ) -> None:
        """`tags` has a list for each document. An `earlier` tagger of these texts may save some work."""
        self._texts, self._names, self._tags = texts, names, tags
        self.tag_set = TagSet(tags, names)
        if earlier and earlier.tag_set.names == self.tag_set.names:
            self.mentions = earlier.mentions
        if earlier and np.array_equal(earlier.tag_set.tagged, self.tag_set.tagged):
            self._ridge = earlier._ridge

    @cached_property
    def mentions(self) -> Mentions:
        return Mentions(self._texts, self.tag_set.names)

    @cached_property
    def _ridge(self) -> Ridge:
        return Ridge(self._texts.vectors, self.tag_set.tagged)

    @cached_property
    def _features(self) -> Features:
        return Features(self._texts, self.tag_set, self.mentions, self._ridge)

    @cached_property
    def model(self) -> Model:
        return Model(self._features, self.tag_set)

    def suggest(self, existing: Mapping[int, Sequence[str]], top_k: int | None) -> dict[int, list[Tag]]:
        """For the documents in `existing`, tags other than those that it gives for them."""
        tagged = len(self.tag_set.tagged)
        if tagged >= _FEW or (tagged and 4 * tagged >= len(self._texts)):
            return self._learned(existing, top_k, offers_new=True)
        return self._shared(existing, top_k)

    def _shared(self, existing: Mapping[int, Sequence[str]], top_k: int | None) -> dict[int, list[Tag]]:
        """The site's few tags where they are likely, and then the shared set."""
        found = self._learned(existing, None, offers_new=False)
        seeds = starter_tags(self._texts, self._names, self.tag_set.spellings, top_k)
        # A small or varied site shares too little. There a document's own keywords beat unrelated tags.
        is_varied = 2 * len({tag.term for own in seeds for tag in own}) < most_tags(len(self._texts))
        is_varied &= bool(top_k) or 2 * sum(map(bool, seeds)) <= len(seeds)
        for document, own in existing.items():
            if top_k or not own:
                tags = found[document] = self._distinct([*found[document], *seeds[document]], own, top_k)
                if is_varied and (top_k or not tags):
                    found[document] = self._distinct([*tags, *self._keywords(document)], own, top_k or 1)
        if short := {
            document: [*own, *(tag.term for tag in found[document])]
            for document, own in existing.items()
            if len(found[document]) < (top_k or 0)
        }:
            # These places are filled as if the site had been given the shared tags.
            seeded = [own or [tag.term for tag in tags] for own, tags in zip(self._tags, seeds, strict=True)]
            known = set(self.tag_set.spellings)
            for document, more in (
                Tagger(self._texts, self._names, seeded)._learned(short, top_k, False).items()
            ):
                fill = [Tag(tag.term, tag.score, tag.term not in known) for tag in more]
                found[document] = self._distinct([*found[document], *fill], existing[document], top_k)
        for tags in found.values():
            for better, tag in pairwise(tags):
                tag.score = min(tag.score, better.score)
        return found

    def _keywords(self, document: int) -> Iterator[Tag]:
        on_site = dict(zip(self.tag_set.keys.tolist(), self.tag_set.spellings, strict=True))
        for row in range(*self._texts.bounds[document : document + 2]):
            key, share = self._texts.keywords[["key", "share"]][row].tolist()
            term = on_site.get(key) or self._new_spelling(self._texts.terms[row])
            yield Tag(term, round(share, 3), key not in on_site)

    def _learned(
        self, existing: Mapping[int, Sequence[str]], top_k: int | None, offers_new: bool
    ) -> dict[int, list[Tag]]:
        found: dict[int, list[Tag]] = {document: [] for document in existing}
        documents = np.array([document for document in existing if self._texts.has_words[document]], int)
        if not len(self.tag_set) or not len(documents):
            return found
        for pairs in self._features.blocks(documents, top_k or 0):
            chances = self.model.chances(pairs)
            wanted = (offers_new | (pairs.tag >= 0)) & (chances >= (0 if top_k else CONFIDENT))
            for document, tags in self._ranked(pairs, chances, wanted):
                own = existing[document]
                floor = CONFIDENT_ADDITION if own and not top_k else 0
                found[document] = self._distinct((tag for tag in tags if tag.score >= floor), own, top_k)
        return found

    def _ranked(self, pairs: Pairs, chances: Array, wanted: Array) -> Iterator[tuple[int, Iterator[Tag]]]:
        def tags_of(rows: Array) -> Iterator[Tag]:
            for row in rows:
                is_new = bool(pairs.tag[row] < 0)
                term = (
                    self._texts.terms[pairs.keyword[row]]
                    if is_new
                    else self.tag_set.spellings[pairs.tag[row]]
                )
                yield Tag(self._new_spelling(term) if is_new else term, round(float(chances[row]), 3), is_new)

        order = np.flatnonzero(wanted)
        order = order[np.lexsort((-chances[order], pairs.document[order]))]
        for start, end in pairwise([*run_starts(pairs.document[order]).tolist(), len(order)]):
            yield int(pairs.document[order[start]]), tags_of(order[start:end])

    @cached_property
    def _house_style(self) -> tuple[bool, str]:
        """Whether nearly all of the site's tags are in lower case, and what most have between their words."""
        cased = [tag for tag in self.tag_set.spellings if tag.lower() != tag.upper()]
        gaps = {gap: sum(gap in tag for tag in cased) + (gap == " ") for gap in " -_"}
        is_lower = len(cased) >= 3 and sum(map(str.islower, cased)) >= 0.9 * len(cased)
        return is_lower, max(gaps, key=gaps.__getitem__)

    def _new_spelling(self, keyword: str) -> str:
        if self._names.vocabulary:
            return keyword
        is_lower, gap = self._house_style
        return (keyword.lower() if is_lower else keyword).replace(" ", gap)

    def _distinct(self, tags: Iterable[Tag], own: Sequence[str], top_k: int | None) -> list[Tag]:
        """The best tags that do not repeat a better one, or one that the document has."""
        chosen: list[Tag] = []
        terms, name = list(own), self._names.name
        for tag in tags:
            repeats = overlap if tag.new else same
            if not any(name(tag.term) == name(term) or repeats(tag.term, term) for term in terms):
                chosen.append(tag)
                terms.append(tag.term)
                if len(chosen) == top_k:
                    break
        return chosen

    def accuracy(self) -> Accuracy | None:
        if len(self.tag_set.tagged) < _FEWEST_TO_JUDGE:
            return None
        pairs, documents, name = self.model.pairs, self.model.documents, self._names.name
        right = 0
        for document, tags in self._ranked(pairs, self.model.cross_validated(), pairs.document >= 0):
            own = set(map(name, self._tags[document]))
            right += sum(name(tag.term) in own for tag in self._distinct(tags, (), _JUDGED))
        places, known = _JUDGED * len(documents), self.tag_set.matrix[documents].nnz
        return Accuracy(100 * right / places, 100 * right / known, 200 * right / (places + known))
