"""tfidf informativeness"""

import math
from pathlib import Path

import pytest
from pytest import approx
from samples import TEXTS, many_texts, write_rows

from tfidf_cli import Corpus

REAL = [
    "The hinge cracked after a week, and the lid no longer seals.",
    "Limescale clogs the spout filter unless you descale it monthly.",
    "壶盖的铰链一周就裂了，倒水时蒸汽会烫到手腕。",
    "底座接触不良，烧到一半经常自动断电。",
]
FILLER = [
    "Good.",
    "Very good, I like it, thank you so much, it is really very good and I would buy it again.",
    "The hinge cracked. " * 8,
    "很好很好很好很好很好很好很好很好很好很好",
    "假货假货假货假货假货！！！",
    "东西很好，非常喜欢，我觉得还是不错的，下次还会再来的。",
    "!!!",
]


def scores(texts, **options):
    return [found.score for found in Corpus(texts=texts, **options).informativeness()]


def test_filler_of_any_length_scores_below_every_real_row():
    found = scores(REAL + FILLER * 3)
    assert 0 <= max(found[len(REAL) :]) < min(found[: len(REAL)]) <= 1


def test_a_word_that_no_one_else_has_counts_one_and_a_repeat_counts_by_its_distance():
    once, twice = (scores([text])[0] for text in ("zxqvbn", "zxqvbn and the zxqvbn"))
    assert (once, twice) == approx((1 / 6, (2 - math.exp(-3 / 100)) / 9))


@pytest.mark.parametrize("text", [" ".join(TEXTS), REAL[0], REAL[2]])
def test_a_repeated_passage_adds_nothing(text):
    once, thrice = Corpus(texts=[text, "\n".join([text] * 3)]).informativeness()
    assert thrice.words == 3 * once.words
    assert thrice.score * (thrice.words + 5) == approx(once.score * (once.words + 5), rel=0.02)


def test_a_phrase_that_many_rows_use_scores_lower():
    others = many_texts(50)
    assert scores([REAL[0]] * 30 + others)[0] < scores([REAL[0], *others])[0] / 2


def test_with_statistics_a_row_scores_the_same_alone():
    statistics = Corpus(texts=many_texts(50)).statistics()
    assert scores(REAL + FILLER, stats=statistics) == [
        scores([t], stats=statistics)[0] for t in REAL + FILLER
    ]


def test_the_command(tfidf, tmp_path):
    write_rows(Path(tmp_path, "rows.jsonl"), [{"id": "a", "text": REAL[0], "stars": 2}])
    assert tfidf("informativeness", "rows.jsonl", "--keep-field", "stars", "-f", "jsonl").records == [
        {"id": "a", "score": scores(REAL[:1])[0], "words": 12, "stars": 2}
    ]
