"""The keywords that tell each topic from the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise, repeat

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.mentions import KeyFinder
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.arrays import Array, bounds_of, find_rare, ranges, ranks_within, run_starts
from tfidf_cli.documents import HAN
from tfidf_cli.engine.collection import Collection
from tfidf_cli.keyphrases.extraction import BestCandidates
from tfidf_cli.lexicon.word_classes import ClassSet
from tfidf_cli.statistics.formulas import idf_of, trust_in
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.statistics.term_counts import commonest_spelling
from tfidf_cli.statistics.weighting import Weighting
from tfidf_cli.topics.clustering import NO_TOPIC
from tfidf_cli.topics.informativeness import general_rarity
from tfidf_cli.topics.kmeans import membership
from tfidf_cli.topics.seeds import mention_counts

VOTING_KEYWORDS = 15  # This many keywords of each document get a stronger vote.
# A verb or adjective is seldom a document's keyword, but may name a topic: "cancelled", "rude".
_MERE_MENTION = 0.35
_VAGUE = 0.4  # for a single character, or a word of these kinds, which says little out of context
_IS_VAGUE = ClassSet("adverb generic_noun zh_circumstance zh_generic_noun zh_generic_verb")
_IS_VERB = ClassSet("verb gerund")
_RARE, _EVERYDAY = 6, 4.5  # rarities in general language, of 10; "gives" and "takes" are everyday verbs
TELLING_WORDS = 40  # A topic is known by up to this many words.
_MEMBERS_OF_LARGE_TOPIC = 30
_SPELLINGS = 30  # mentions that decide how a term is spelt
_HAN = re.compile(f"[{HAN}]")
VOTE = np.dtype([("document", "i4"), ("key", "u8"), ("vote", "f4")])


@dataclass(slots=True)
class TopicKeyword:
    term: str
    score: float
    documents: int  # of the topic that mention it
    documents_outside: int
    key: int = field(repr=False)
    name: str = field(default="", repr=False)  # its normal form

    def is_telling(self, members: int) -> bool:
        """Whether most of the documents that have it are in its topic, and enough of them to rule
        out chance.
        """
        fewest = 3 if members >= _MEMBERS_OF_LARGE_TOPIC else 2 if members > 5 else 1
        return self.documents >= fewest and self.documents > self.documents_outside


def votes_of(best: BestCandidates, weighting: Weighting, batch: Batch, frequencies: Frequencies) -> Array:
    """A VOTE for each word and phrase of each document: its tf x idf, lowered unless it is a keyword."""
    terms, df = batch.terms, frequencies.term_df(batch)
    total = frequencies.documents[terms.document]
    weights = (1 + np.log(np.maximum(terms.count, 1))) * idf_of("smooth", total, df)
    norms = np.sqrt(np.bincount(terms.document, weights**2 * terms.in_vectors(False), len(batch)))

    rows, values = best.rows, np.maximum(best.strengths(), 1e-9)
    documents = batch.candidates.document[rows]
    word = batch.candidates.word[rows]
    as_phrase = len(batch.words) + terms.phrase_rows.searchsorted(rows)
    strength = np.zeros(len(df))
    strength[np.where(word >= 0, word, as_phrase)] = np.sqrt(
        values / values[documents.searchsorted(documents)]
    )
    weights *= (_MERE_MENTION + (1 - _MERE_MENTION) * strength) / np.maximum(norms, 1)[terms.document]
    # A few documents cannot show that a word is commonplace, so general language says so.
    rarity = np.minimum(general_rarity(batch) / _RARE, 1)
    weights[: len(rarity)] *= rarity ** (2 * (1 - trust_in(total[: len(rarity)])))
    everyday = _IS_VERB.has(batch.tokens.word_class[batch.example_tokens]) & (batch.words.rarity < _EVERYDAY)
    weights[: len(rarity)][everyday] *= _VAGUE
    starts, ends = batch.offsets(terms.first_token, terms.size)
    weights[
        (ends - starts == 1) | (_IS_VAGUE.has(batch.tokens.word_class[terms.first_token]) & (terms.size == 1))
    ] *= _VAGUE

    kept = np.flatnonzero(terms.in_vectors(True) & weighting.allows(df, total))
    votes = np.zeros(len(kept), VOTE)
    votes["document"], votes["key"], votes["vote"] = terms.document[kept], terms.key[kept], weights[kept]
    return votes


class Mentions:
    """Which documents use which terms, from the votes of every batch."""

    def __init__(self, by_batch: Sequence[Array], sizes: Sequence[int]) -> None:
        from scipy import sparse

        starts = bounds_of(sizes)
        votes = np.concatenate(by_batch)
        rows = votes["document"] + np.repeat(starts[:-1], list(map(len, by_batch)))
        self.keys, columns = np.unique(votes["key"], return_inverse=True)
        self.votes = sparse.csr_matrix((votes["vote"], (rows, columns)), (starts[-1], len(self.keys)))

    def of(self, rows: Array, keys: Sequence[int]) -> Array:
        """(rows, keys): whether each document mentions each term."""
        return self.votes[rows][:, self.keys.searchsorted(np.array(keys, np.uint64))].toarray() > 0


def has_a_keyword(mentions: Mentions, labels: Array) -> Array:
    """Whether each document has a keyword that leads its topic's list, or that is mostly in that topic."""
    topics, found = labels.max() + 1, np.zeros(len(labels), bool)
    shortlists = _shortlists(mentions, labels, topics, TELLING_WORDS)
    for topic, own in enumerate(shortlists[:-1]):
        rows = np.flatnonzero(labels == topic)
        keys = [each.key for rank, each in enumerate(own) if rank < 2 or each.is_telling(len(rows))]
        found[rows] = mentions.of(rows, keys).any(axis=1)
    return found


class Shortlists:
    """Each topic's possible keywords, best first, with the documents that mention them.

    The last list is that of the documents which have no topic.
    """

    def __init__(
        self, documents: Collection, votes: Mentions, labels: Array, topics: int, length: int
    ) -> None:
        self.keywords = _shortlists(votes, labels, topics, length)
        everyone = [keyword for own in self.keywords for keyword in own]
        self.words, spellings = _spell(documents, {keyword.key for keyword in everyone})
        for keyword in everyone:
            keyword.term = commonest_spelling("", spellings[keyword.key])
            keyword.name = " ".join(self.words[keyword.key])
        # Votes come only from candidates, but a document that says "no wifi" mentions wifi too.
        finder = KeyFinder({keyword.key: keyword.name for keyword in everyone})
        self._keys, self._mentions = finder.keys, mention_counts(documents, finder).tocsc()
        for topic, own in enumerate(self.keywords):
            is_member = labels == (topic if topic < len(self.keywords) - 1 else NO_TOPIC)
            for keyword in own:
                rows = self.documents_with(keyword)
                keyword.documents = int(is_member[rows].sum())
                keyword.documents_outside = len(rows) - keyword.documents

    def documents_with(self, keyword: TopicKeyword) -> Array:
        place, bounds = self._keys.searchsorted(np.uint64(keyword.key)), self._mentions.indptr
        return self._mentions.indices[bounds[place] : bounds[place + 1]]

    def is_within(self, part: TopicKeyword, whole: TopicKeyword) -> bool:
        own, other = self.words[part.key], self.words[whole.key]
        short = "".join(own)
        return set(own) <= set(other) or (short in "".join(other) and bool(_HAN.search(short)))

    def overlap(self, one: TopicKeyword, other: TopicKeyword) -> bool:
        shares_a_word = not set(self.words[one.key]).isdisjoint(self.words[other.key])
        return shares_a_word or self.is_within(one, other) or self.is_within(other, one)

    def distinct(
        self, shortlist: list[TopicKeyword], k: int, phrase_share: float, chosen: Sequence[TopicKeyword] = ()
    ) -> list[TopicKeyword]:
        """Those chosen, and the best others that share no word, up to k.

        A word is widened to a phrase that holds it, if the phrase is in this share of its documents.
        """
        chosen = list(chosen)
        for keyword in shortlist:
            if len(chosen) >= k:
                break
            least = max(phrase_share * keyword.documents, 3)
            phrases = [
                p
                for p in shortlist
                if p is not keyword and p.documents >= least and self.is_within(keyword, p)
            ]
            for shown in (*sorted(phrases, key=lambda phrase: -phrase.documents)[:1], keyword):
                if not any(self.overlap(shown, other) for other in chosen):
                    chosen.append(replace(shown, score=keyword.score))
                    break
        return chosen[:k]


def _shortlists(mentions: Mentions, labels: Array, topics: int, length: int) -> list[list[TopicKeyword]]:
    """One list for each topic, and a last one for the documents that have none."""
    member = membership(np.where(labels < 0, topics, labels), topics + 1).T.tocsr()  # topics x documents
    mentioned = mentions.votes.sign()
    everywhere = np.bincount(mentioned.indices, minlength=mentioned.shape[1])
    votes, counts = member @ mentions.votes, member @ mentioned
    votes.sort_indices()
    counts.sort_indices()
    shortlists = []
    for topic, size in enumerate(np.maximum(np.diff(member.indptr), 1).tolist()):
        own = votes[topic]
        inside = counts[topic].data.astype(int)
        outside = everywhere[own.indices] - inside
        share, share_outside = inside / size, outside / max(len(labels) - size, 1)
        contrast = np.maximum(share - share_outside, 0) / (share + share_outside)
        # The root favours what many of the documents mention over what one or two dwell on.
        scores = own.data / size * contrast**2 * np.sqrt((inside - 0.9) / size)
        best = np.argsort(-scores, kind="stable")[:length]
        best = best[scores[best] > 0]
        columns = (scores, inside, outside, mentions.keys[own.indices])
        rows = zip(*(column[best].tolist() for column in columns), strict=True)
        shortlists.append([TopicKeyword("", *row) for row in rows])
    return shortlists


def _first_mentions(
    surface_forms: SurfaceForms, batch: Batch, wanted: Array
) -> dict[int, tuple[list[str], list[str]]]:
    """For each wanted key: its words in their normal forms, and how its first documents write it."""
    terms = batch.terms
    places = find_rare(wanted, terms.key)
    rows = np.flatnonzero(places >= 0)
    rows = rows[np.lexsort((terms.document[rows], places[rows]))]
    rows = rows[ranks_within(places[rows]) < _SPELLINGS]
    spellings = surface_forms.of_runs(batch, terms.first_token[rows], terms.size[rows], terms.key[rows])
    starts = run_starts(places[rows])
    firsts = rows[starts]
    names = batch.normal_forms_of_tokens(ranges(terms.first_token[firsts], terms.size[firsts])).tolist()
    return {
        key: (" ".join(names[first:last]).split(), spellings[start:end])  # "no wifi" is one token
        for key, (first, last), (start, end) in zip(
            terms.key[firsts].tolist(),
            pairwise(bounds_of(terms.size[firsts]).tolist()),
            pairwise([*starts.tolist(), len(rows)]),
            strict=True,
        )
    }


def _spell(documents: Collection, keys: set[int]) -> tuple[dict[int, list[str]], dict[int, Counter[str]]]:
    """Each term's words in their normal forms, and how its first mentions are written."""
    words: dict[int, list[str]] = {}
    spellings: dict[int, Counter[str]] = defaultdict(Counter)
    # Each batch is asked only for the terms that still lack mentions when its turn comes.
    lacking = set(keys)
    wanted = (np.array(sorted(lacking), np.uint64) for _ in repeat(None))
    for mentions in documents.each(partial(_first_mentions, documents.surface_forms), wanted):
        for key, (names, written) in mentions.items():
            words.setdefault(key, names)
            spellings[key].update(written[: _SPELLINGS - spellings[key].total()])
            if spellings[key].total() == _SPELLINGS:
                lacking.discard(key)
        if not lacking:
            break
    return words, spellings
