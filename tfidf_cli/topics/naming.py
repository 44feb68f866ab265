"""The keywords that name each topic and tell it from the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.mentions import KeyFinder
from tfidf_cli.analysis.surface_forms import SurfaceForms
from tfidf_cli.arrays import Array, bounds_of, find_rare, ranks_within
from tfidf_cli.documents import HAN
from tfidf_cli.engine.collection import Collection
from tfidf_cli.keyphrases.extraction import BestCandidates
from tfidf_cli.keyphrases.ranking import Ranking
from tfidf_cli.lexicon.word_classes import ClassSet, WordClass
from tfidf_cli.statistics.formulas import idf_of, trust_in
from tfidf_cli.statistics.frequencies import Frequencies
from tfidf_cli.statistics.term_counts import commonest_spelling
from tfidf_cli.topics.informativeness import general_rarity
from tfidf_cli.topics.kmeans import membership

_KEYWORDS = 15  # of each document
# A verb or adjective is seldom a document's keyword, but may name a topic: "cancelled", "rude".
_MERE_MENTION = 0.35
_VAGUE = 0.4  # for a single character, or a word of these kinds, which says little out of context
_IS_VAGUE = ClassSet("adverb generic_noun zh_circumstance zh_generic_noun zh_generic_verb")
_RARE, _EVERYDAY = 6, 4.5  # rarities in general language, of 10; "gives" and "takes" are everyday verbs
_PHRASE_SHARE = 0.25  # of a term's documents, from which a phrase that holds it is shown in its place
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


def votes_of(ranking: Ranking, batch: Batch, frequencies: Frequencies) -> Array:
    """A VOTE for each word and phrase of each document: its tf x idf, lowered unless it is a keyword."""
    terms, df = batch.terms, frequencies.term_df(batch)
    total = frequencies.documents[terms.document]
    weights = (1 + np.log(np.maximum(terms.count, 1))) * idf_of("smooth", total, df)
    norms = np.sqrt(np.bincount(terms.document, weights**2 * terms.in_vectors(False), len(batch)))

    best = BestCandidates(batch, frequencies, ranking, _KEYWORDS)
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
    everyday = (batch.tokens.word_class[batch.example_tokens] == WordClass.VERB) & (
        batch.words.rarity < _EVERYDAY
    )
    weights[: len(rarity)][everyday] *= _VAGUE
    starts, ends = batch.offsets(terms.first_token, terms.size)
    weights[
        (ends - starts == 1) | (_IS_VAGUE.has(batch.tokens.word_class[terms.first_token]) & (terms.size == 1))
    ] *= _VAGUE

    kept = np.flatnonzero(terms.in_vectors(True) & ranking.weighting.allows(df, total))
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


def keywords_of(documents: Collection, mentions: Mentions, labels: Array, k: int) -> list[list[TopicKeyword]]:
    """Each topic's k best keywords. A negative label is no topic."""
    shortlists = _shortlists(mentions, labels, 6 * k + 30)
    words, spellings = _spell(documents, {keyword.key for found in shortlists for keyword in found})
    for found in shortlists:
        for keyword in found:
            keyword.term = commonest_spelling("", spellings[keyword.key])
            keyword.name = " ".join(words[keyword.key])
    chosen = [_without_overlap(found, words, k) for found in shortlists]
    _recount(documents, chosen, labels)
    return chosen


def _recount(documents: Collection, keywords: list[list[TopicKeyword]], labels: Array) -> None:
    """Votes come only from candidates, but a document that says "no wifi" mentions wifi too."""
    finder = KeyFinder({keyword.key: keyword.name for own in keywords for keyword in own})
    counts, first = np.zeros((len(keywords) + 1, len(finder.keys)), int), 0  # the last row is for no topic
    for size, rows, places in documents.each(partial(_mentioning, finder)):
        np.add.at(counts, (labels[first + rows], places), 1)
        first += size
    everywhere = counts.sum(axis=0)
    for topic, own in enumerate(keywords):
        for keyword in own:
            place = finder.keys.searchsorted(np.uint64(keyword.key))
            keyword.documents = int(counts[topic, place])
            keyword.documents_outside = int(everywhere[place]) - keyword.documents


def _mentioning(finder: KeyFinder, batch: Batch) -> tuple[int, Array, Array]:
    documents, places, _ = finder.counts(batch)
    return len(batch), documents, places


def _shortlists(mentions: Mentions, labels: Array, length: int) -> list[list[TopicKeyword]]:
    member = membership(labels + 1).T.tocsr()[1:]  # topics x documents
    mentioned = mentions.votes.sign()
    everywhere = np.bincount(mentioned.indices, minlength=mentioned.shape[1])
    votes, counts = member @ mentions.votes, member @ mentioned
    votes.sort_indices()
    counts.sort_indices()
    shortlists = []
    for topic, size in enumerate(np.diff(member.indptr).tolist()):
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
    wanted: Array, surface_forms: SurfaceForms, batch: Batch
) -> dict[int, tuple[list[str], list[str]]]:
    """For each wanted key: its words in their normal forms, and how its first documents write it."""
    terms = batch.terms
    places = find_rare(wanted, terms.key)
    rows = np.flatnonzero(places >= 0)
    rows = rows[np.lexsort((terms.document[rows], places[rows]))]
    rows = rows[ranks_within(places[rows]) < _SPELLINGS]
    columns = terms.first_token[rows], terms.size[rows], terms.key[rows]
    found: dict[int, tuple[list[str], list[str]]] = {}
    for spelling, first, size, key in zip(
        surface_forms.of_runs(batch, *columns), *(c.tolist() for c in columns), strict=True
    ):
        if key not in found:
            names = batch.normal_forms_of_tokens(np.arange(first, first + size)).tolist()
            found[key] = " ".join(names).split(), []  # "no wifi" is one token
        found[key][1].append(spelling)
    return found


def _spell(documents: Collection, keys: set[int]) -> tuple[dict[int, list[str]], dict[int, Counter[str]]]:
    """Each term's words in their normal forms, and how its first mentions are written."""
    words: dict[int, list[str]] = {}
    spellings: dict[int, Counter[str]] = defaultdict(Counter)
    for mentions in documents.each(
        partial(_first_mentions, np.array(sorted(keys), np.uint64), documents.surface_forms)
    ):
        for key, (names, written) in mentions.items():
            words.setdefault(key, names)
            spellings[key].update(written[: _SPELLINGS - spellings[key].total()])
        if all(key in spellings and spellings[key].total() == _SPELLINGS for key in keys):
            break
    return words, spellings


def _without_overlap(
    shortlist: list[TopicKeyword], words: dict[int, list[str]], k: int
) -> list[TopicKeyword]:
    """The best keywords that share no word, each widened to a phrase that it often stands in."""

    def within(part: TopicKeyword, whole: TopicKeyword) -> bool:
        short, long = "".join(words[part.key]), "".join(words[whole.key])
        return set(words[part.key]) <= set(words[whole.key]) or (short in long and bool(_HAN.search(short)))

    def overlap(one: TopicKeyword, other: TopicKeyword) -> bool:
        return bool(set(words[one.key]) & set(words[other.key])) or within(one, other) or within(other, one)

    chosen: list[TopicKeyword] = []
    for keyword in shortlist:
        least = max(_PHRASE_SHARE * keyword.documents, 3)
        phrases = [p for p in shortlist if p is not keyword and p.documents >= least and within(keyword, p)]
        for shown in (*sorted(phrases, key=lambda phrase: -phrase.documents)[:1], keyword):
            if not any(overlap(shown, other) for other in chosen):
                chosen.append(replace(shown, score=keyword.score))
                break
        if len(chosen) == k:
            break
    return chosen
