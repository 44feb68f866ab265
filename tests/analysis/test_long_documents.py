"""A document that is analysed in sections gives the counts and places that it would give whole."""

import random

import numpy as np
import pytest

from tfidf_cli import Corpus
from tfidf_cli.analysis import candidates, long_documents
from tfidf_cli.analysis.analyzer import analyzer_for
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import Document, Layout

LINES = [
    "The heat pump warms the house.",
    "A boiler burns gas, and the radiators hum.",
    "熱泵的效率很高，锅炉烧的是天然气。",
    "Insulation keeps the warmth in 🙂.",
]


@pytest.fixture
def short_sections(monkeypatch):
    return lambda: monkeypatch.setattr(long_documents, "SECTION_CHARACTERS", 200)


def analysed(document):
    return analyzer_for(AnalysisSettings()).analyze([document])


def counts_in(batch):
    return sorted(
        zip(
            batch.spellings(batch.candidates.first_token, batch.candidates.size),
            batch.candidates.count.tolist(),
            strict=True,
        )
    )


@pytest.mark.parametrize("title", ["", "Heating"])
@pytest.mark.parametrize("seed", range(3))
def test_sections_give_the_same_tokens_and_words(short_sections, title, seed):
    body = "\n".join(random.Random(seed).choices(LINES, k=60))
    document = Document(title, body, layout=Layout(code=[(body.index("\n", 150) + 1, 120)]))
    whole = analysed(document)
    short_sections()
    joined = analysed(document)
    assert joined.records and not whole.records  # Only the long one has taken the other way.
    assert (joined.texts, joined.layouts[0].code) == (whole.texts, whole.layouts[0].code)
    for name in ("start", "length", "word_class", "drop_reason"):
        assert np.array_equal(joined.tokens.columns[name], whole.tokens.columns[name]), name
    every = np.arange(len(whole.tokens))
    assert joined.normal_forms_of_tokens(every).tolist() == whole.normal_forms_of_tokens(every).tolist()
    assert sorted(zip(joined.normal_forms.tolist(), joined.words.count, strict=True)) == sorted(
        zip(whole.normal_forms.tolist(), whole.words.count, strict=True)
    )
    assert joined.documents.length == whole.documents.length


def test_two_senses_stay_apart_when_each_leads_in_its_own_section(short_sections):
    short_sections()
    counts = dict(counts_in(analysed(Document("", "I saw an animal.\n" * 30 + "I saw an animation.\n" * 20))))
    assert (counts["animal"], counts["animation"]) == (30, 20)


def test_a_long_document_among_short_ones_is_ranked_and_searched(short_sections):
    texts = ["A kiln is hot.", "\n".join(LINES * 20 + ["The zeppelin has landed."]), "绿茶不发酵。"]
    expected = [
        {each.term: each.count for each in found.keywords} for found in Corpus(texts=texts).keywords(50)
    ]
    short_sections()
    corpus = Corpus(texts=texts)
    found = [{each.term: each.count for each in document.keywords} for document in corpus.keywords(50)]
    assert (found[0], found[1]["heat pump"], found[2]) == (expected[0], 20, expected[2])
    assert [hit.id for hit in corpus.search("zeppelin")] == ["1"]


def test_a_vast_document_drops_only_its_rare_phrases(monkeypatch):
    monkeypatch.setattr(candidates, "VAST_WORDS", 20)
    vast, short = (
        Document("", "The heat pump is on.\n" * 5 + "The gas boiler is off."),
        Document("", "The gas boiler is off."),
    )
    batch = analyzer_for(AnalysisSettings()).analyze([vast, short])
    phrases = [(term, count) for term, count in counts_in(batch) if " " in term]
    assert phrases == [("gas boiler", 1), ("heat pump", 5)]
