"""Tokens, word classes, keys and users' word lists."""

import random

import numpy as np
import pytest
from samples import POSTS, records_of

import tfidf_cli
from tfidf_cli import Corpus
from tfidf_cli.analysis.settings import AnalysisSettings
from tfidf_cli.analysis.tokenizing import substrings
from tfidf_cli.documents import Document
from tfidf_cli.lexicon.keys import keys_of, shifts_for
from tfidf_cli.statistics.frequencies import KeyTable


def tokens(text, **options):
    return next(Corpus(texts=[text], **options).tokens())[1]


def kept(text, **options):
    return [token.text for token in tokens(text, **options) if token.kept]


def counts(text, **options):
    return {keyword.term: keyword.count for keyword in tfidf_cli.keywords(text, 500, **options)}


@pytest.mark.parametrize(
    "name",
    ["F#", "C++17", "Vue.js", "ASP.NET", "GPT-3.5", "AT&T", "TCP/IP", "4K", "U.K.", "O'Reilly", "café"],
)
@pytest.mark.parametrize("sentence", ["We picked {} in the end.", "最后选了{}，很稳定。", "({}),"])
def test_a_name_stays_whole(name, sentence):
    assert name in kept(sentence.format(name))


@pytest.mark.parametrize(
    ("piece", "reason"),
    [
        ("https://example.org/a?b=1", "url"),
        ("potter@example.org", "url"),
        ("@potter", "url"),
        ("3.14", "number"),
        ("250ms", "number"),
        ("三十", "number"),
        ("their", "stop word"),
        ("slowly", "part of speech"),
        ("→", "punctuation"),
    ],
)
def test_a_dropped_token_says_why(piece, reason):
    assert {t.text: t.reason for t in tokens(f"Kiln, {piece} , glaze.")}[piece] == reason


@pytest.mark.parametrize(
    ("sentence", "word", "word_class"),
    [
        ("We design pumps.", "design", "verb"),
        ("The design is new.", "design", "noun"),
        ("The fridge works in the same way.", "works", "verb"),
        ("Public works are costly.", "works", "plural"),
        ("For sensor networks, power is scarce.", "networks", "plural"),
        ("She joined Shell in May.", "Shell", "name"),
        ("我们用Go写服务。", "Go", "latin"),
    ],
)
def test_context_settles_the_word_class(sentence, word, word_class):
    assert {t.text: t.word_class for t in tokens(sentence)}[word] == word_class


@pytest.mark.parametrize(
    ("text", "whole", "bare"),
    [
        ("这把伞不结实。", "不结实", "结实"),
        ("座椅不是很舒服。", "不是很舒服", "舒服"),
        ("右边没有声音。", "没有声音", "声音"),
        ("The tent is not waterproof.", "not waterproof", "waterproof"),
        ("The strap is not very sturdy.", "not very sturdy", "sturdy"),
        ("The watch is not water resistant.", "not water resistant", "water resistant"),
    ],
)
def test_a_negation_stays_with_its_word(text, whole, bare):
    found = counts(text)
    assert whole in found
    assert bare not in found


def test_not_only_negates_nothing_and_a_compound_outlives_a_negation():
    assert "sturdy" in counts("It is not only sturdy but cheap.")
    assert counts("没有向量数据库，就先装向量数据库。")["向量数据库"] == 2


def test_a_foreign_name_is_one_word():
    assert "亚当·斯密" in kept("这是亚当·斯密的观点。")


def test_spellings_of_one_term_are_counted_together():
    assert counts("A real-time clock. It is real time, truly real-time.")["real-time"] == 3
    assert counts("One GPU, two GPUs, the GPU.")["GPU"] == 3
    assert counts("雲端運算很貴。云端运算很快。雲端運算普及了。")["雲端運算"] == 3


@pytest.mark.parametrize(("stemmer", "same"), [("lemma", True), ("snowball", False), ("porter", False)])
def test_only_lemmas_join_irregular_forms(stemmer, same):
    terms = {t.text: t.term for t in tokens("They ran. We run.", stemmer=stemmer)}
    assert (terms["ran"] == terms["run"]) is same


def test_both_segmenters_cut_alike():
    text = "冷链物流降低了生鲜损耗，也提高了仓储效率。"
    assert kept(text, segmenter="jieba") == kept(text)
    assert "物流" in kept(text)


@pytest.mark.parametrize(
    "entry",
    ["Big Query ML", "big query ml 20", "BIG QUERY ML 20 nz", "Big Query ML\t20\tnz", "big query ml n"],
)
def test_a_dictionary_entry_matches_however_it_is_written(entry):
    assert "Big Query ML" in kept("我们试了Big Query ML的模型。", user_dict=[entry], pos="v")


def test_a_dictionary_entry_beats_the_segmenter_and_ranks_higher():
    text = "这家店的杨枝甘露和芋泥波波都卖得快，招牌蛋挞也不错。"
    assert "芋泥波波" not in kept(text)
    assert tfidf_cli.keywords(text, 1, user_dict=["芋泥波波 1"])[0].term == "芋泥波波"
    assert "芋泥波波" in kept(text, user_dict=["芋泥波波"], segmenter="jieba")


def test_stop_lists_add_replace_hold_phrases_and_let_words_in():
    text = "The kiln log is in the kiln shed. Can prices rose."
    assert kept(text, stopwords=["kiln log"]).count("kiln") == 1
    assert "Can" not in kept(text)
    assert "Can" in kept(text, stopwords=["!can"])
    replaced = kept(text, stopwords=["shed"], replace_stopwords=True)
    assert "the" in replaced
    assert "shed" not in replaced


@pytest.mark.parametrize("line", ["PostgreSQL, pg, postgres", "pg, postgres => PostgreSQL"])
def test_synonyms_count_and_show_as_one(line):
    found = counts("Our pg cluster is big. We like Postgres, and PG is free.", synonyms=[line])
    assert found["PostgreSQL"] == 3
    assert "PostgreSQL cluster" in found
    assert not any("pg" in term.lower().split() for term in found)


def test_a_vocabulary_limits_keywords_and_spells_them():
    text = "We tried machine-learning and 機器翻譯 on rust servers."
    tags = ["Machine Learning", "机器翻译", "Rust", "Python"]
    assert set(counts(text, vocabulary=tags)) == {"Machine Learning", "机器翻译", "Rust"}


def test_max_words_bounds_a_phrase():
    text = "The decision support system failed."
    assert "decision support system" in counts(text)
    assert max(len(term.split()) for term in counts(text, max_words=2)) == 2


def test_a_word_is_not_a_tag():
    with pytest.raises(tfidf_cli.TfidfError, match="jieba tags"):
        Corpus(pos="noun")


def test_keys_compose_and_distinct_names_have_distinct_keys():
    generator = random.Random(7)
    names = sorted({"".join(generator.choices("ab数据库", k=generator.randint(1, 9))) for _ in range(5000)})
    others = names[::-1]
    joined = keys_of([a + b for a, b in zip(names, others, strict=True)])
    assert (keys_of(names) * shifts_for(np.array(list(map(len, others)))) + keys_of(others) == joined).all()
    assert len(set(keys_of(names).tolist())) == len(names)


@pytest.mark.parametrize("size", [1, 2, 500])
def test_a_key_table_agrees_with_a_dict(size):
    generator = random.Random(size)
    table = {generator.getrandbits(generator.choice((8, 64))): value for value in range(1, size + 1)}
    wanted = [*table, 0, 2**64 - 1, *(generator.getrandbits(64) for _ in range(200))]
    keys = sorted(table)
    found = KeyTable(np.array(keys, np.uint64), np.array([table[key] for key in keys]))
    assert found.get(np.array(wanted, np.uint64)).tolist() == [table.get(key, 0) for key in wanted]


def test_a_record_depends_on_its_document_alone(monkeypatch):
    generator = random.Random(3)
    pieces = " ".join(POSTS.values()).split() + list("不没·(（)") + ["not", "no", "\n", "SVM", "是"]
    texts = [" ".join(generator.choices(pieces, k=generator.randint(0, 12))) for _ in range(150)]
    documents = [Document(generator.choice(("", "Kiln 窑")), text.strip()) for text in texts]
    together = records_of(documents, AnalysisSettings())
    monkeypatch.setattr(substrings, "_WINDOW", 200)
    assert [records_of([document], AnalysisSettings())[0] for document in documents] == together


def test_a_digit_has_one_rarity_whatever_was_read_before():
    chinese, english = Document("", "地铁 5 号线"), Document("", "Line 5 is closed")
    assert records_of([chinese], AnalysisSettings()) == records_of([chinese, english], AnalysisSettings())[:1]
