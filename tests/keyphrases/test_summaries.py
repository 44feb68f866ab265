"""tfidf summarize, and where sentences end."""

import pytest
from samples import TEXTS, many_texts

from tfidf_cli import Corpus
from tfidf_cli.analysis.sentences import sentence_spans


def summary(text, k):
    return next(Corpus(texts=[text]).summaries(k)).sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Wu moved to the U.S. in May. |She paid 3.14 dollars! |Why?",
        "He left the U.S. |Then he came back.",
        "The U.S. Senate met. |J. R. Smith spoke, e.g. on Node.js and Fig. 2.",
        'She said "Stop." |He did not.',
        "It rose to 3.14. |Prices fell.",
        "A heading\n|A line.",
        "天晴了。|你去吗？|太好了！",
        "他说：“走吧。天要黑了。”|我们就走了。",
        "“好！”，他说。|圆周率约为3.14，不是3。",
        "我读了《你好吗？》这本书。|很好看。",
        "真的吗?|当然!|走吧",
    ],
)
def test_sentence_splitting(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in sentence_spans(text)] == [s.strip() for s in marked.split("|")]


@pytest.mark.parametrize("k", [1, 2, 100])
def test_sentences_are_word_for_word_in_order_and_not_repeated(k):
    corpus = Corpus(texts=[*TEXTS, *many_texts(20, sentences=12)])
    for found, document in zip(corpus.summaries(k), corpus.keywords(), strict=True):
        places = [document.text.index(sentence) for sentence in found.sentences]
        assert places == sorted(set(places))
        assert min(k, 3) <= len(places) <= k


def test_a_repeated_sentence_is_given_once():
    assert summary("The kiln fires the clay. " * 3 + "A bowl cools.", 3) == [
        "The kiln fires the clay.",
        "A bowl cools.",
    ]


def test_substance_beats_length_and_position():
    text = (
        "Well, it was what it was, and there is not all that much more that one could say about it, "
        "although some of us would like to go on and on about the kiln for as long as we possibly can. "
        "The wood kiln melts the ash glaze. Ash glaze needs a wood kiln, they say, and so it does."
    )
    assert summary(text, 1) == ["The wood kiln melts the ash glaze."]


def test_the_command(tfidf):
    done = tfidf("summarize", "-f", "jsonl", stdin="Kilns\n\nA kiln is hot. 绿茶很香。")
    assert done.records == [{"id": "-", "sentences": ["A kiln is hot.", "绿茶很香。"]}]
