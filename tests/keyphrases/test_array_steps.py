"""The steps of ranking that work on whole arrays, each against a plain account of what it does."""

import random
import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
from pytest import approx
from samples import CHINESE_NOUNS, NOUNS, batch_of

from tfidf_cli import keywords
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tables import Mark
from tfidf_cli.documents import Document
from tfidf_cli.keyphrases import shortlist
from tfidf_cli.keyphrases.measuring.evidence import Evidence
from tfidf_cli.keyphrases.model.curves import levels_for
from tfidf_cli.keyphrases.model.weights import FITTED, FITTED_AS, default_weights
from tfidf_cli.keyphrases.overlaps import OVERLAPS, Overlap, Overlaps, _kinds_of_pairs
from tfidf_cli.keyphrases.selection import best_first, best_of
from tfidf_cli.keyphrases.variants import Variants
from tfidf_cli.lexicon.word_classes import WordClass
from tfidf_cli.statistics.frequencies import DocFreqCounter, Frequencies, term_keys

ENGLISH = [
    *NOUNS[:7],
    "of",
    "is",
    "the",
    "in",
    ",",
    ".",
    "Ingrid Halvorsen",
    "Halvorsen",
    "(KG)",
    "7",
    "\n\n",
]
CHINESE = [
    *CHINESE_NOUNS[:5],
    "数据",
    "的",
    "，",
    "。",
    "《森林的河流》",
    *(f"，{noun}，" for noun in NOUNS[:8]),
]


def batch_for(seed):
    chance, documents = random.Random(seed), []
    for size in chance.sample([0, 1, 8, 40, 70, 120, 0], 7):
        words, space = chance.choice([(ENGLISH, " "), (CHINESE, "")])
        title, body = (space.join(chance.choices(words, k=k)) for k in (chance.choice([0, 3]), size))
        documents.append(Document(" ".join(title.split()), body))
    return batch_of(documents, AnalysisSettings())


def counted(batch):
    counter, parts = DocFreqCounter(), [""] * len(batch)
    counter.add_keys(term_keys(batch, parts))
    return counter.finish().frequencies(batch, parts)


def evidence_of(batch):
    variants = Variants(batch)
    return Evidence(batch, counted(batch), variants, variants.heads)


@pytest.fixture(params=range(4))
def e(request):
    return evidence_of(batch_for(request.param))


def assert_facts_are_counted(e):
    found, kinds, marks = e.occurrences, e.batch.tokens.word_class, e.batch.tokens.marks
    spans = list(zip(found.candidate.tolist(), found.first.tolist(), found.last.tolist(), strict=True))
    after_of = Counter(place for place, first, _ in spans if kinds[first - 1] == WordClass.OF)
    ends_clause = Counter(place for place, _, last in spans if kinds[last + 1] <= WordClass.COMMA)
    for fact, counts in (("after_of", after_of), ("ends_clause", ends_clause)):
        assert found.count(fact).tolist() == [counts[place] for place in range(len(e))]
    words, most = e.batch.token_words, np.ones((2, len(e)), int)
    left = [(0, place, words[first - 1]) for place, first, _ in spans if marks[first - 1] & Mark.JOINS_NEXT]
    right = [(1, place, words[last + 1]) for place, _, last in spans if marks[last] & Mark.JOINS_NEXT]
    for (side, place, _), count in Counter(left + right).items():
        most[side, place] = max(most[side, place], count)
    assert found.beside_one_word().tolist() == most.tolist()


def test_facts_are_counted(e):
    assert_facts_are_counted(e)


@pytest.mark.parametrize("times", [255, 256, 65_536])
def test_no_counter_overflows(times):
    assert_facts_are_counted(
        evidence_of(batch_of([Document("", "It is of clay. " * times)], AnalysisSettings()))
    )


def test_a_part_is_any_run_of_another_candidate_s_words_or_characters(e):
    units = [
        re.findall(r"[^\x00-\x7f]|[!-~]+", name)
        for name in e.batch.normal_forms_of_runs(e.first_token, e.size)
    ]
    expected = {
        (part, whole)
        for (part, short), (whole, long) in product(enumerate(units), repeat=2)
        if e.document[part] == e.document[whole]
        and len(short) < min(len(long), 9)
        and any(long[start : start + len(short)] == short for start in range(len(long)))
    }
    assert set(zip(e.containment.inner.tolist(), e.containment.outer.tolist(), strict=True)) == expected


@pytest.mark.parametrize("k", [1, 3, 20, 10**30])
def test_the_best_are_those_that_a_sort_puts_first(e, k):
    values = [-2.0, -1.0, -0.0, 0.0, 1.0, 1 + 1e-15, 1 + 2e-15, 1e300]
    scores, table = np.random.default_rng(0).choice(values, len(e)), e.batch.candidates
    order = sorted(range(len(e)), key=lambda n: (-scores[n], table.earliest[e.rows[n]], -e.size[n]))
    expected = [n for own in range(len(e.batch)) for n in [n for n in order if e.document[n] == own][:k]]
    assert best_first(e.batch, e.rows, scores, k).tolist() == expected
    assert best_of(e.batch, e.rows, scores, k).tolist() == sorted(expected)


@pytest.mark.parametrize("of_shortlist", [True, False])
def test_a_factor_is_the_product_of_its_curves(e, of_shortlist):
    weights, e.prior = default_weights(), np.linspace(1, 9, len(e))
    for (name, factor), code in product(weights.factors(e, of_shortlist).items(), FITTED):
        curves = weights.languages[code].factors[name]
        levels = levels_for(e, curves)
        rows = FITTED_AS[e.batch.documents.language[e.document]] == FITTED.index(code)
        expected = sum((curve.table[curve.cells(levels)] for curve in curves), np.zeros(len(e)))
        assert np.log(factor[rows]) == approx(expected[rows], abs=0.003)


@pytest.mark.parametrize("kind", [Overlap.CROWDING, Overlap.FOREIGN])
def test_each_pick_lowers_what_it_crowds(e, kind):
    scores, multipliers = np.random.default_rng(0).random(len(e)), np.ones((len(e.batch), len(OVERLAPS)))
    multipliers[:, kind], expected = 0.9, np.ones(len(e))
    if kind == Overlap.CROWDING:
        traits, crowd = (
            [set(own.tolist()) for own in np.split(e.constituents.word, e.constituents.bounds[1:-1])],
            3,
        )
    else:
        in_chinese = FITTED_AS[e.batch.documents.language[e.document]] == FITTED.index("zh")
        traits, crowd = [{"Latin"} if own else set() for own in in_chinese & ~e.is_chinese], 5
    of_inner, _ = _kinds_of_pairs(e)
    spared = (
        set(e.containment.inner[of_inner == Overlap.SUBJECT].tolist()) if kind == Overlap.CROWDING else ()
    )
    for document in range(len(e.batch)):
        waiting, uses = np.flatnonzero(e.document == document).tolist(), Counter()
        for _ in range(min(19, len(waiting))):
            waiting.remove(pick := max(waiting, key=lambda row: scores[row] * expected[row]))
            uses.update(traits[pick])
            for row in set(waiting).difference(spared):
                expected[row] *= 0.9 if any(uses[own] >= crowd for own in traits[pick] & traits[row]) else 1
    assert Overlaps(e).factors(scores, 20, multipliers) == approx(expected)


@pytest.mark.parametrize("text", ["", "See /usr/kiln-glaze for the kiln glaze.", "数据库 数据 库的索引。"])
def test_one_document_has_the_frequencies_that_counting_gives(text):
    batch = batch_of([Document("", text)], AnalysisSettings())
    for name, values in vars(counted(batch)).items():
        assert getattr(Frequencies.of_one(batch), name).tolist() == values.tolist()


def test_a_long_text_shortlists_no_plain_mention_but_a_long_list_has_it(monkeypatch):
    monkeypatch.setattr(shortlist, "_CROWDED", len(NOUNS))
    row = {
        "title": "A sextant",
        "text": "It is a trowel, and that is all that there is to it, as it has been all along.\n\n"
        + ", ".join(NOUNS * 2)
        + ", and a ladle by Oslo.",
    }
    found = {k.term: k.explain.factors["shortlist"] for k in keywords(row, 100, explain=True)}
    assert found.keys() == {*NOUNS, "sextant", "trowel", "ladle", "Oslo"}
    assert [term for term, factor in found.items() if factor != 1] == ["ladle"]
    assert keywords(row, 10) == keywords(row, 100)[:10]
