"""A record gives back every column, whichever records it is read with."""

import pickle
import random

import numpy as np
import pytest
from samples import TEXTS, batch_of, many_texts, records_of

from tfidf_cli.analysis.batch import Batch
from tfidf_cli.analysis.candidates import distinct_phrases
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.documents import Document

PIECES = [
    *(
        "The ",
        "studies ",
        "Happy ",
        "NASA's ",
        "k8s",
        "İstanbul ",
        "Straße ",
        "ﬁne ",
        "café ",
        "isn't ",
        "3.5",
    ),
    *("real-time ", "real time ", "數據庫", "数据", "库", "。", ", ", "\n", "     ", "😀", "𠀀", "x" * 300),
    "https://example.org/a ",
]
SETTINGS = [
    AnalysisSettings(),
    AnalysisSettings(stemmer="none", max_words=1),
    AnalysisSettings(synonyms=("a container orchestration system, k8s",), user_dict=("数据库",)),
    *(AnalysisSettings(preset=name) for name in ("sklearn", "lucene", "jieba")),
]


def documents():
    chance = random.Random(0)
    odd = ["".join(chance.choices(PIECES, k=chance.randrange(40))).strip() for _ in range(80)]
    texts = ["", "k8s", *TEXTS, "", "...", *odd, " ".join(many_texts(100)), "y" * 70_000 + " end", "k8s"]
    return [Document("A Title" * (n % 3 == 2), text, unread="页 2" * (n % 2)) for n, text in enumerate(texts)]


def assert_same(batch, expected):
    for table in ("documents", "words", "tokens"):
        for name, column in getattr(expected, table).columns.items():
            np.testing.assert_array_equal(getattr(getattr(batch, table), name), column, name, strict=True)
    assert batch.tokens.bounds.tolist() == expected.tokens.bounds.tolist()
    assert batch.words.bounds.tolist() == expected.words.bounds.tolist()
    assert batch.normal_forms.tolist() == expected.normal_forms.tolist()
    assert (batch.texts, batch.omissions) == (expected.texts, expected.omissions)


@pytest.mark.parametrize("settings", SETTINGS)
def test_nothing_is_lost(settings):
    analysed = batch_of(documents(), settings)
    plain, small = analysed.pack(), analysed.pack(is_compressed=True)
    assert_same(Batch(plain), analysed)
    assert_same(pickle.loads(pickle.dumps(Batch(small))), analysed)
    assert_same(Batch(small[::-3] + plain[:5]), batch_of(documents()[::-3] + documents()[:5], settings))
    assert analysed.omissions == [document.unread for document in documents()]


def test_more_documents_than_one_analysis_takes():
    few = [Document("", text) for text in ("A kiln.", "窑", "")]
    assert records_of(few * 1500) == records_of(few) * 1500


@pytest.mark.parametrize("settings", SETTINGS[:3])
def test_the_phrases_that_are_counted_are_those_among_the_candidates(settings):
    batch = batch_of(documents(), settings)
    candidates, is_phrase = batch.candidates, batch.candidates.word < 0
    counted = zip(
        *distinct_phrases(batch.documents, batch.tokens, batch.words, batch.token_words), strict=True
    )
    assert sorted(counted) == sorted(
        zip(candidates.document[is_phrase], candidates.key[is_phrase], strict=True)
    )
