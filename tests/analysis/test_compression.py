"""A compressed record gives back every column, whichever records it is read with."""

import random

import numpy as np
import pytest
from samples import TEXTS, many_texts, records_of

from tfidf_cli.analysis.analyzer import batch_of
from tfidf_cli.analysis.compression import compress, unread_part
from tfidf_cli.analysis.record_format import HEADER, TOKEN, WORD, Records
from tfidf_cli.analysis.records import Batch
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
    for part, dtype in (("header", HEADER), ("words", WORD), ("tokens", TOKEN)):
        found, wanted = getattr(batch, part), getattr(expected, part)
        assert np.array_equal(found.bounds, wanted.bounds)
        for column in dtype.names:
            np.testing.assert_array_equal(found[column], wanted[column], column, strict=True)
    assert (batch.names, batch.texts) == (expected.names, expected.texts)


@pytest.mark.parametrize("settings", SETTINGS)
def test_nothing_is_lost(settings):
    plain = records_of(documents(), settings)
    small = compress(Records(plain))
    assert_same(Batch(small), Records(plain))
    assert_same(batch_of(documents(), settings), Records(plain))
    assert batch_of(documents(), settings).compressed() == small
    assert_same(Batch(small[::-3] + plain[:5]), Records(plain[::-3] + plain[:5]))
    for one, record, document in zip(small, plain, documents(), strict=True):
        assert compress(Records([record])) == [one]
        assert_same(Batch([one]), Records([record]))
        assert unread_part(one) == unread_part(record) == document.unread


def test_more_documents_than_one_analysis_takes():
    plain = records_of([Document("", text) for text in TEXTS], SETTINGS[0])
    assert_same(Batch(compress(Records(plain)) * 1500), Records(plain * 1500))


@pytest.mark.parametrize("settings", SETTINGS[:3])
def test_the_phrases_that_are_counted_are_those_among_the_candidates(settings):
    batch = Batch(records_of(documents(), settings))
    table = Batch(records_of(documents(), settings)).candidates
    rows = table["word"] < 0
    counted = zip(*batch.distinct_phrases(), strict=True)
    assert sorted(counted) == sorted(zip(table.document[rows], table["key"][rows], strict=True))
